package sqlrec.compiler.expression;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;

/**
 * The statements that compute one row, as they are written. Users' values never become source text.
 */
final class MethodBody {
  private final StringBuilder code = new StringBuilder();
  private final List<Object> constants;
  private final Set<Integer> columns = new TreeSet<>();
  private int variables;

  /** Adds to {@code constants}, which the generated class holds as {@code K}. */
  MethodBody(List<Object> constants) {
    this.constants = constants;
  }

  String code() {
    return code.toString();
  }

  /** The columns that the code reads, as variables {@code c0}, {@code c1} and so on. */
  Set<Integer> columns() {
    return columns;
  }

  void line(String statement) {
    code.append(statement).append('\n');
  }

  String declare(String javaType, String initial) {
    String name = "v" + variables++;
    line(javaType + " " + name + " = " + initial + ";");
    return name;
  }

  /** A variable that starts as NULL. */
  Value variable(DataType type) {
    return new Value(
        declare(Value.javaType(type), Value.zero(type)), declare("boolean", "true"), type);
  }

  void assign(Value variable, Value value) {
    line(
        variable.code()
            + " = "
            + value.code()
            + "; "
            + variable.isNull()
            + " = "
            + value.isNull()
            + ";");
  }

  String constant(Object value, Class<?> as) {
    constants.add(value);
    return "((" + as.getCanonicalName() + ") K[" + (constants.size() - 1) + "])";
  }

  Value literal(@Nullable Object cell, DataType type) {
    if (cell == null) {
      return Value.nullOf(type);
    }
    String text =
        switch (type.kind().storage()) {
          case LONG ->
              cell instanceof Boolean
                  ? cell.toString()
                  : "0x" + Long.toHexString(((Number) cell).longValue()) + "L";
          case DOUBLE ->
              "Double.longBitsToDouble(0x"
                  + Long.toHexString(Double.doubleToLongBits(((Number) cell).doubleValue()))
                  + "L)";
          case OBJECT -> constant(cell, Object.class);
        };
    return new Value(text, Value.NEVER, type);
  }

  Value column(int column, DataType type) {
    columns.add(column);
    String name = "c" + column;
    return switch (type.kind().storage()) {
      case OBJECT -> unboxed(name + ".getObject(row)", type);
      case DOUBLE ->
          new Value(
              declare("double", name + ".getDouble(row)"),
              declare("boolean", name + ".isNull(row)"),
              type);
      case LONG ->
          new Value(
              declare(
                  Value.javaType(type),
                  name + ".getLong(row)" + (type.kind() == TypeKind.BOOLEAN ? " != 0L" : "")),
              declare("boolean", name + ".isNull(row)"),
              type);
    };
  }

  /** The value of code that gives a cell or null. */
  Value unboxed(String cellCode, DataType type) {
    String cell = declare("Object", cellCode);
    String isNull = declare("boolean", cell + " == null");
    return new Value(
        type.kind().storage() == TypeKind.Storage.OBJECT
            ? cell
            : declare(
                Value.javaType(type),
                isNull + " ? " + Value.zero(type) + " : " + Value.unbox(cell, type)),
        isNull,
        type);
  }

  /** The value of code that runs only if no operand is NULL, and that is NULL otherwise. */
  Value strict(DataType type, String result, Value... operands) {
    String isNull = anyNull(List.of(operands));
    String javaType = Value.javaType(type);
    return new Value(
        declare(
            javaType,
            isNull.equals(Value.NEVER)
                ? result
                : isNull + " ? " + Value.zero(type) + " : (" + javaType + ") (" + result + ")"),
        isNull,
        type);
  }

  String anyNull(List<Value> operands) {
    List<String> checks =
        operands.stream().map(Value::isNull).filter(check -> !check.equals(Value.NEVER)).toList();
    return checks.isEmpty() ? Value.NEVER : declare("boolean", String.join(" || ", checks));
  }
}
