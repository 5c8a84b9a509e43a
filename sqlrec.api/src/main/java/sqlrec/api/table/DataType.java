package sqlrec.api.table;

import java.util.List;
import java.util.stream.Collectors;

/**
 * A SQL type. Every type admits NULL, and text has no length limit.
 *
 * @param precision digits of a DECIMAL, otherwise 0
 * @param scale digits after a DECIMAL's point, otherwise 0
 * @param parts an ARRAY's element, a MAP's key and value, or a ROW's fields
 */
public record DataType(TypeKind kind, int precision, int scale, List<Field> parts) {
  public static final DataType BOOLEAN = simple(TypeKind.BOOLEAN);
  public static final DataType TINYINT = simple(TypeKind.TINYINT);
  public static final DataType SMALLINT = simple(TypeKind.SMALLINT);
  public static final DataType INTEGER = simple(TypeKind.INTEGER);
  public static final DataType BIGINT = simple(TypeKind.BIGINT);
  public static final DataType FLOAT = simple(TypeKind.FLOAT);
  public static final DataType DOUBLE = simple(TypeKind.DOUBLE);
  public static final DataType VARCHAR = simple(TypeKind.VARCHAR);
  public static final DataType VARBINARY = simple(TypeKind.VARBINARY);
  public static final DataType DATE = simple(TypeKind.DATE);
  public static final DataType TIME = simple(TypeKind.TIME);
  public static final DataType TIMESTAMP = simple(TypeKind.TIMESTAMP);
  public static final DataType NULL = simple(TypeKind.NULL);

  public DataType {
    parts = List.copyOf(parts);
  }

  private static DataType simple(TypeKind kind) {
    return new DataType(kind, 0, 0, List.of());
  }

  public static DataType decimal(int precision, int scale) {
    return new DataType(TypeKind.DECIMAL, precision, scale, List.of());
  }

  public static DataType array(DataType element) {
    return new DataType(TypeKind.ARRAY, 0, 0, List.of(new Field("element", element)));
  }

  public static DataType map(DataType key, DataType value) {
    return new DataType(
        TypeKind.MAP, 0, 0, List.of(new Field("key", key), new Field("value", value)));
  }

  public static DataType row(List<Field> fields) {
    return new DataType(TypeKind.ROW, 0, 0, fields);
  }

  /** The type of an ARRAY's elements or of a MAP's values. */
  public DataType element() {
    return parts.getLast().type();
  }

  /** The type of a MAP's keys. */
  public DataType key() {
    return parts.getFirst().type();
  }

  /** The type as DDL spells it. */
  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "DECIMAL(" + precision + ", " + scale + ")";
      case ARRAY -> "ARRAY<" + element() + ">";
      case MAP -> "MAP<" + key() + ", " + element() + ">";
      case ROW ->
          parts.stream().map(Field::toString).collect(Collectors.joining(", ", "ROW<", ">"));
      default -> kind.name();
    };
  }
}
