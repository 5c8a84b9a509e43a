package sqlrec.compiler.analysis;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;

/**
 * A call of a dialect's function that, for its types, is one of our operators or a cast.
 *
 * @param operator null for the first operand itself
 */
record StandardBody(@Nullable SqlOperator operator, List<DataType> parameters) {
  /** Null if the call has a body of its own. */
  static @Nullable StandardBody of(ScalarCall call) {
    if (!(call.body() instanceof OwnFunction.Standard(String symbol))) {
      return null;
    }
    SqlOperator operator =
        switch (symbol) {
          case "" -> null;
          case "+" -> SqlStdOperatorTable.PLUS;
          case "-" -> SqlStdOperatorTable.MINUS;
          case "*" -> SqlStdOperatorTable.MULTIPLY;
          case "/" -> SqlStdOperatorTable.DIVIDE;
          case "%" -> SqlStdOperatorTable.MOD;
          case "||" -> SqlStdOperatorTable.CONCAT;
          default -> throw new IllegalArgumentException("no standard operator " + symbol);
        };
    return new StandardBody(operator, call.parameterTypes());
  }

  RelDataType type(List<RelDataType> operands, RelDataTypeFactory types) {
    List<RelDataType> cast =
        IntStream.range(0, operands.size())
            .mapToObj(i -> parameterType(i, operands.get(i), types))
            .toList();
    return operator == null
        ? cast.getFirst()
        : requireNonNull(operator.inferReturnType(types, cast));
  }

  RexNode inline(List<RexNode> operands, RexBuilder builder) {
    List<RexNode> cast =
        IntStream.range(0, operands.size())
            .mapToObj(i -> cast(i, operands.get(i), builder))
            .toList();
    return operator == null ? cast.getFirst() : builder.makeCall(operator, cast);
  }

  private RexNode cast(int position, RexNode operand, RexBuilder builder) {
    RelDataType type = parameterType(position, operand.getType(), builder.getTypeFactory());
    return type.equals(operand.getType()) ? operand : builder.makeCast(type, operand);
  }

  private RelDataType parameterType(int position, RelDataType operand, RelDataTypeFactory types) {
    DataType wanted = parameters.get(position);
    return wanted.equals(Types.find(operand))
        ? operand
        : types.createTypeWithNullability(Types.toCalcite(wanted, types), operand.isNullable());
  }
}
