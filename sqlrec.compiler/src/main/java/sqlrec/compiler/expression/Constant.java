package sqlrec.compiler.expression;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.EnumSet;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Values;
import sqlrec.compiler.analysis.Types;

/** The value of an expression that is made of literals alone. */
public record Constant(@Nullable Object value) {
  /**
   * Null if the expression is not constant, or fails: that is left to happen when, and if, it runs.
   */
  public static @Nullable Constant of(RexNode node) {
    if (node instanceof RexLiteral literal) {
      return Types.find(literal.getType()) == null ? null : new Constant(valueOf(literal));
    }
    if (!(node instanceof RexCall call)
        || !call.isA(
            EnumSet.of(
                SqlKind.CAST,
                SqlKind.ARRAY_VALUE_CONSTRUCTOR,
                SqlKind.MAP_VALUE_CONSTRUCTOR,
                SqlKind.ROW))
        || CalciteCalls.involvesInterval(call)) {
      return null;
    }
    ScalarCall body = StandardCalls.of(call);
    @Nullable Object[] arguments = new Object[call.operandCount()];
    try {
      for (int i = 0; i < arguments.length; i++) {
        RexNode operand = call.getOperands().get(i);
        Constant argument = of(operand);
        if (argument == null || body == null) {
          return null;
        }
        arguments[i] =
            Casts.cast(argument.value(), Types.of(operand.getType()), body.parameterTypes().get(i));
      }
      return body == null ? null : new Constant(evaluate(body, arguments));
    } catch (SqlRecException later) {
      return null;
    }
  }

  @SuppressWarnings("NullAway") // Casts and constructors never read the context.
  private static @Nullable Object evaluate(ScalarCall call, @Nullable Object[] arguments) {
    return call.body().evaluate(null, arguments);
  }

  private static @Nullable Object valueOf(RexLiteral literal) {
    DataType type = Types.of(literal.getType());
    if (literal.isNull()) {
      return null;
    }
    if (SqlTypeUtil.isInterval(literal.getType())) {
      return Values.convert(literal.getValueAs(Long.class), type);
    }
    return switch (type.kind()) {
      case VARCHAR -> literal.getValueAs(String.class);
      case VARBINARY -> ByteBuffer.wrap(requireNonNull(literal.getValueAs(byte[].class)));
      case DATE, TIME -> literal.getValueAs(Integer.class);
      case TIMESTAMP -> literal.getValueAs(Long.class);
      case ARRAY, ROW, MAP ->
          throw new SqlRecException(
              ErrorCode.UNSUPPORTED, "literals of type " + type + " are not supported");
      default -> Casts.cast(literal.getValue(), DataType.NULL, type);
    };
  }
}
