package sqlrec.compiler.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** Calcite's validator, with the rewrites that keep it from wrong answers. */
final class Validator extends SqlValidatorImpl {
  private static final SqlConformance CONFORMANCE =
      new SqlDelegatingConformance(SqlConformanceEnum.LENIENT) {
        @Override
        public boolean shouldConvertRaggedUnionTypesToVarying() {
          return true;
        }
      };

  Validator(OperatorTable operators, NameResolver names, RelDataTypeFactory types) {
    super(
        operators,
        names,
        types,
        SqlValidator.Config.DEFAULT
            .withConformance(CONFORMANCE)
            .withIdentifierExpansion(true)
            .withDefaultNullCollation(NullCollation.HIGH));
  }

  @Override
  protected @Nullable SqlNode performUnconditionalRewrites(
      @Nullable SqlNode node, boolean underFrom) {
    if (node instanceof SqlCall over
        && over.getKind() == SqlKind.OVER
        && over.operand(0) instanceof SqlCall filter
        && filter.getKind() == SqlKind.FILTER) {
      over.setOperand(0, foldFilter(filter.operand(0), filter.operand(1)));
    }
    return super.performUnconditionalRewrites(node, underFrom);
  }

  /** Calcite drops a window aggregate's FILTER, so it becomes a CASE around the first argument. */
  private static SqlNode foldFilter(SqlCall aggregate, SqlNode condition) {
    SqlParserPos place = aggregate.getParserPosition();
    if (!Set.of(
            "COUNT",
            "SUM",
            "AVG",
            "MIN",
            "MAX",
            "LISTAGG",
            "STDDEV",
            "STDDEV_POP",
            "STDDEV_SAMP",
            "VARIANCE",
            "VAR_POP",
            "VAR_SAMP")
        .contains(aggregate.getOperator().getName().toUpperCase(Locale.ROOT))) {
      throw new PackFunction.Misplaced(
          new SqlRecException(
              ErrorCode.UNSUPPORTED,
              "FILTER is not supported on " + aggregate.getOperator().getName() + " with OVER"),
          place);
    }
    List<SqlNode> operands = new ArrayList<>(aggregate.getOperandList());
    SqlNode argument =
        operands.isEmpty() || (operands.getFirst() instanceof SqlIdentifier name && name.isStar())
            ? SqlLiteral.createExactNumeric("1", place)
            : operands.getFirst();
    SqlNode guarded =
        new SqlCase(
            place,
            null,
            SqlNodeList.of(condition),
            SqlNodeList.of(argument),
            SqlLiteral.createNull(place));
    if (!operands.isEmpty()) {
      operands.removeFirst();
    }
    operands.addFirst(guarded);
    return aggregate.getOperator().createCall(aggregate.getFunctionQuantifier(), place, operands);
  }
}
