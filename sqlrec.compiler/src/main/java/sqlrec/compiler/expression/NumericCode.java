package sqlrec.compiler.expression;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.analysis.Types;

/** Unboxed code for arithmetic, comparisons and casts between numbers. */
final class NumericCode {
  private static final Map<String, String> MATH =
      Map.of(
          "SQRT", "sqrt", "POWER", "pow", "EXP", "exp", "LN", "log", "LOG10", "log10", "SIN", "sin",
          "COS", "cos", "TAN", "tan");

  private final MethodBody body;

  NumericCode(MethodBody body) {
    this.body = body;
  }

  /** Whether {@link #apply} takes this call. */
  static boolean handles(RexCall call) {
    String name = call.getOperator().getName();
    return SqlTypeUtil.isNumeric(call.getType())
        && call.getOperands().stream()
            .allMatch(
                operand ->
                    SqlTypeUtil.isNumeric(operand.getType())
                        || SqlTypeUtil.isNull(operand.getType()))
        && (call.isA(
                EnumSet.of(
                    SqlKind.PLUS,
                    SqlKind.MINUS,
                    SqlKind.TIMES,
                    SqlKind.DIVIDE,
                    SqlKind.MOD,
                    SqlKind.MINUS_PREFIX,
                    SqlKind.FLOOR,
                    SqlKind.CEIL))
            || name.equals("ABS")
            || MATH.containsKey(name));
  }

  /** The type that an operand is brought to before the call. */
  static DataType operandType(RexCall call, DataType own) {
    DataType result = Types.of(call.getType());
    List<TypeKind> kinds =
        call.getOperands().stream().map(operand -> Types.of(operand.getType()).kind()).toList();
    if (result.kind().storage() == TypeKind.Storage.DOUBLE
        || kinds.contains(TypeKind.DOUBLE)
        || kinds.contains(TypeKind.FLOAT)) {
      return DataType.DOUBLE;
    }
    if (result.kind() == TypeKind.DECIMAL || kinds.contains(TypeKind.DECIMAL)) {
      return own.kind() == TypeKind.DECIMAL ? own : DataType.decimal(19, 0);
    }
    return DataType.BIGINT;
  }

  Value apply(RexCall call, List<Value> operands) {
    DataType type = Types.of(call.getType());
    String left = operands.getFirst().code();
    String right = operands.getLast().code();
    Value[] all = operands.toArray(Value[]::new);
    return switch (operands.getFirst().type().kind()) {
      case BIGINT -> cast(body.strict(DataType.BIGINT, onLongs(call, left, right), all), type);
      case DOUBLE -> cast(body.strict(DataType.DOUBLE, onDoubles(call, left, right), all), type);
      default -> {
        DataType exact = type.kind() == TypeKind.DECIMAL ? type : DataType.decimal(38, 0);
        String typeCode = body.constant(exact, DataType.class);
        yield cast(
            body.strict(
                exact,
                "Arithmetic.fit("
                    + onDecimals(
                        call,
                        "((BigDecimal) " + left + ")",
                        "((BigDecimal) " + right + ")",
                        typeCode)
                    + ", "
                    + typeCode
                    + ")",
                all),
            type);
      }
    };
  }

  private static String onLongs(RexCall call, String left, String right) {
    String both = "(" + left + ", " + right + ")";
    return switch (call.getKind()) {
      case PLUS -> "Arithmetic.add" + both;
      case MINUS -> "Arithmetic.subtract" + both;
      case TIMES -> "Arithmetic.multiply" + both;
      case DIVIDE -> "Arithmetic.divide" + both;
      case MOD -> "Arithmetic.remainder" + both;
      case MINUS_PREFIX -> "Arithmetic.subtract(0L, " + left + ")";
      case FLOOR, CEIL -> left;
      default -> "Arithmetic.absolute(" + left + ")";
    };
  }

  private static String onDoubles(RexCall call, String left, String right) {
    return switch (call.getKind()) {
      case PLUS -> left + " + " + right;
      case MINUS -> left + " - " + right;
      case TIMES -> left + " * " + right;
      case DIVIDE -> left + " / " + right;
      case MOD -> left + " % " + right;
      case MINUS_PREFIX -> "-" + left;
      case FLOOR -> "Math.floor(" + left + ")";
      case CEIL -> "Math.ceil(" + left + ")";
      default ->
          "Math."
              + MATH.getOrDefault(call.getOperator().getName(), "abs")
              + "("
              + (call.operandCount() == 1 ? left : left + ", " + right)
              + ")";
    };
  }

  private static String onDecimals(RexCall call, String left, String right, String type) {
    return switch (call.getKind()) {
      case PLUS -> left + ".add(" + right + ")";
      case MINUS -> left + ".subtract(" + right + ")";
      case TIMES -> left + ".multiply(" + right + ")";
      case DIVIDE -> "Arithmetic.divide(" + left + ", " + right + ", " + type + ")";
      case MOD -> "Arithmetic.remainder(" + left + ", " + right + ")";
      case MINUS_PREFIX -> left + ".negate()";
      case FLOOR -> left + ".setScale(0, java.math.RoundingMode.FLOOR)";
      case CEIL -> left + ".setScale(0, java.math.RoundingMode.CEILING)";
      default -> left + ".abs()";
    };
  }

  /** Compares two values of one type. */
  Value compare(SqlKind kind, Value left, Value right) {
    String symbol = kind == SqlKind.EQUALS ? "==" : kind == SqlKind.NOT_EQUALS ? "!=" : kind.sql;
    String both = "(" + left.code() + ", " + right.code() + ")";
    boolean equality = kind == SqlKind.EQUALS || kind == SqlKind.NOT_EQUALS;
    TypeKind type = left.type().kind();
    String test =
        switch (type.storage()) {
          case LONG ->
              type == TypeKind.BOOLEAN
                  ? "Boolean.compare" + both + " " + symbol + " 0"
                  : left.code() + " " + symbol + " " + right.code();
          case DOUBLE -> "CellOrder.compareDoubles" + both + " " + symbol + " 0";
          case OBJECT ->
              equality && (type == TypeKind.VARCHAR || type == TypeKind.MAP)
                  ? left.code() + ".equals(" + right.code() + ") " + symbol + " true"
                  : "CellOrder.compare" + both + " " + symbol + " 0";
        };
    return body.strict(DataType.BOOLEAN, test, left, right);
  }

  Value cast(Value value, DataType to) {
    TypeKind from = value.type().kind();
    if (value.type().equals(to)) {
      return value;
    }
    if (from == TypeKind.NULL) {
      return Value.nullOf(to);
    }
    if ((from.isInteger() || from == TypeKind.TIMESTAMP) && to.kind().isInteger()) {
      boolean widens = to.kind() == TypeKind.BIGINT || from.compareTo(to.kind()) < 0;
      int bits =
          to.kind() == TypeKind.INTEGER
              ? Integer.SIZE
              : to.kind() == TypeKind.SMALLINT ? Short.SIZE : Byte.SIZE;
      return widens
          ? new Value(value.code(), value.isNull(), to)
          : body.strict(to, "Arithmetic.fit(" + value.code() + ", " + bits + ")", value);
    }
    if ((from.isInteger() || from.storage() == TypeKind.Storage.DOUBLE)
        && to.kind().storage() == TypeKind.Storage.DOUBLE) {
      return body.strict(
          to,
          (to.kind() == TypeKind.FLOAT ? "Arithmetic.toFloat(" : "(double) (") + value.code() + ")",
          value);
    }
    return body.unboxed(
        "Casts.cast("
            + value.boxed()
            + ", "
            + body.constant(value.type(), DataType.class)
            + ", "
            + body.constant(to, DataType.class)
            + ")",
        to);
  }
}
