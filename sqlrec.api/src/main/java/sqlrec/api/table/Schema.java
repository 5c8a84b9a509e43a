package sqlrec.api.table;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;

/** The columns of a table, in order. */
public record Schema(List<Field> fields) {
  public Schema {
    fields = List.copyOf(fields);
  }

  public static Schema of(Field... fields) {
    return new Schema(List.of(fields));
  }

  public int size() {
    return fields.size();
  }

  public String name(int column) {
    return fields.get(column).name();
  }

  public DataType type(int column) {
    return fields.get(column).type();
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  /** The first column of that name, ignoring case, or -1. */
  public int indexOf(String name) {
    for (int i = 0; i < fields.size(); i++) {
      if (name(i).equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }

  /** Like {@link #indexOf}, but a missing column is an error that names it and the table. */
  public int require(String name, String tableName) {
    int index = indexOf(name);
    if (index < 0) {
      throw new SqlRecException(
          ErrorCode.NOT_FOUND,
          "no column `" + name + "` in `" + tableName + "`" + Spelling.hint(name, names()));
    }
    return index;
  }

  /** This schema with one more column at its end. */
  public Schema with(Field field) {
    List<Field> longer = new ArrayList<>(fields);
    longer.add(field);
    return new Schema(longer);
  }

  @Override
  public String toString() {
    return fields.stream().map(Field::toString).collect(Collectors.joining(", ", "(", ")"));
  }
}
