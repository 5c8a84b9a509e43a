package sqlrec.compiler.analysis;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import sqlrec.api.SqlRecException;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.function.ScalarFunction;

/**
 * A function pack's scalar function as a Calcite operator. Its own {@code bind} checks the
 * arguments.
 */
public final class PackFunction extends SqlFunction {
  private final ScalarFunction function;

  PackFunction(String name, ScalarFunction function) {
    super(
        name,
        SqlKind.OTHER_FUNCTION,
        null,
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.USER_DEFINED_FUNCTION);
    this.function = function;
  }

  public ScalarFunction function() {
    return function;
  }

  /** Another pack's function of the same name may mean something else. */
  public boolean isBuiltIn(String name) {
    return getName().equals(name) && function.getClass().getName().startsWith("sqlrec.udf.");
  }

  /** Whether only a dialect's translations call it. */
  public boolean isOfDialect() {
    return function instanceof OwnFunction;
  }

  @Override
  public boolean isDeterministic() {
    return function.isDeterministic();
  }

  @Override
  public RelDataType inferReturnType(SqlOperatorBinding binding) {
    try {
      ScalarCall call = bind(binding.collectOperandTypes());
      StandardBody standard = StandardBody.of(call);
      return standard != null
          ? standard.type(binding.collectOperandTypes(), binding.getTypeFactory())
          : Types.toCalcite(call.resultType(), binding.getTypeFactory());
    } catch (SqlRecException refusal) {
      SqlRecException named = refusal.within(getName());
      throw binding instanceof SqlCallBinding call
          ? new Misplaced(named, call.getCall().getParserPosition())
          : named;
    }
  }

  /** The call itself, unless a dialect has bound it to one of our operators. */
  RexNode inline(RexCall call, RexBuilder builder) {
    StandardBody standard =
        isOfDialect() ? StandardBody.of(bind(RexUtil.types(call.getOperands()))) : null;
    return standard == null ? call : standard.inline(call.getOperands(), builder);
  }

  ScalarCall bind(List<RelDataType> operands) {
    return function.bind(operands.stream().map(Types::of).toList());
  }

  /** A refusal on its way through Calcite, with the place that the analyzer will translate. */
  static final class Misplaced extends RuntimeException {
    private static final long serialVersionUID = 1;

    final SqlParserPos place;

    Misplaced(SqlRecException refusal, SqlParserPos place) {
      super(refusal);
      this.place = place;
    }
  }
}
