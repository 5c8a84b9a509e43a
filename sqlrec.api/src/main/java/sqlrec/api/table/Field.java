package sqlrec.api.table;

/** A column's name, as its author spelled it, and its type. */
public record Field(String name, DataType type) {
  /** The field as DDL spells it. */
  @Override
  public String toString() {
    return "`" + name.replace("`", "``") + "` " + type;
  }
}
