package sqlrec.compiler.expression;

import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;

/**
 * A value in generated code: a {@code boolean}, {@code long}, {@code double} or {@code Object}.
 *
 * @param code a variable or a literal, so that it can be repeated
 * @param isNull likewise; when it is true, {@code code} is arbitrary
 */
record Value(String code, String isNull, DataType type) {
  static final String NEVER = "false";

  static String javaType(DataType type) {
    return switch (type.kind().storage()) {
      case LONG -> type.kind() == TypeKind.BOOLEAN ? "boolean" : "long";
      case DOUBLE -> "double";
      case OBJECT -> "Object";
    };
  }

  static String zero(DataType type) {
    return switch (type.kind().storage()) {
      case LONG -> type.kind() == TypeKind.BOOLEAN ? "false" : "0L";
      case DOUBLE -> "0.0";
      case OBJECT -> "((Object) null)";
    };
  }

  static Value nullOf(DataType type) {
    return new Value(zero(type), "true", type);
  }

  /** Unboxes a cell that is not null. */
  static String unbox(String cell, DataType type) {
    return switch (type.kind().storage()) {
      case LONG ->
          type.kind() == TypeKind.BOOLEAN
              ? "((Boolean) " + cell + ").booleanValue()"
              : "((Number) " + cell + ").longValue()";
      case DOUBLE -> "((Number) " + cell + ").doubleValue()";
      case OBJECT -> cell;
    };
  }

  /** The value as a cell, or null. */
  String boxed() {
    String cell =
        switch (type.kind()) {
          case BOOLEAN -> "Boolean.valueOf(" + code + ")";
          case TINYINT -> "Byte.valueOf((byte) " + code + ")";
          case SMALLINT -> "Short.valueOf((short) " + code + ")";
          case INTEGER, DATE, TIME -> "Integer.valueOf((int) " + code + ")";
          case BIGINT, TIMESTAMP -> "Long.valueOf(" + code + ")";
          case FLOAT -> "Float.valueOf((float) " + code + ")";
          case DOUBLE -> "Double.valueOf(" + code + ")";
          default -> code;
        };
    return isNull.equals(NEVER)
        ? "((Object) " + cell + ")"
        : "(" + isNull + " ? (Object) null : (Object) " + cell + ")";
  }

  String isTrue() {
    return isNull.equals(NEVER) ? code : "(!" + isNull + " && " + code + ")";
  }
}
