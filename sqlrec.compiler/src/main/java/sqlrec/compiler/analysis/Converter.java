package sqlrec.compiler.analysis;

import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's conversion to relational algebra, with everything switched off that would change the
 * order of rows, evaluate an expression twice, or give it other than the generated code's meaning.
 */
final class Converter extends SqlToRelConverter {
  private static final Config CONFIG =
      SqlToRelConverter.config()
          .withExpand(false)
          .withDecorrelationEnabled(false)
          .withTrimUnusedFields(false)
          .withInSubQueryThreshold(Integer.MAX_VALUE)
          .withRemoveSortInSubQuery(false)
          .withRelBuilderConfigTransform(
              builder ->
                  builder
                      .withSimplify(false)
                      .withSimplifyValues(false)
                      .withSimplifyLimit(false)
                      .withBloat(-1)
                      .withPruneInputOfAggregate(false)
                      .withAggregateUnique(true)
                      .withPushJoinCondition(false));

  Converter(Validator validator, NameResolver names, RelOptCluster cluster) {
    super(null, validator, names, cluster, Converter::convertlet, CONFIG);
  }

  /** A chain of unions is one n-way merge. */
  @Override
  protected RelNode convertSetOp(SqlCall call) {
    if (call.getKind() != SqlKind.UNION) {
      return super.convertSetOp(call);
    }
    boolean all = ((SqlSetOperator) call.getOperator()).isAll();
    Deque<SqlNode> branches = new ArrayDeque<>();
    SqlNode rest = call;
    while (rest instanceof SqlCall union
        && union.getKind() == SqlKind.UNION
        && (!all || ((SqlSetOperator) union.getOperator()).isAll())) {
      branches.addFirst(union.operand(1));
      rest = union.operand(0);
    }
    branches.addFirst(rest);
    return LogicalUnion.create(
        branches.stream()
            .map(branch -> convertQueryRecursive(branch, false, null).project())
            .toList(),
        all);
  }

  /** Keeps as plain calls what Calcite would expand into several copies of the operands. */
  private static @Nullable SqlRexConvertlet convertlet(SqlCall call) {
    return switch (call.getKind()) {
      case IF, NVL, GREATEST, LEAST -> Converter::plainCall;
      default ->
          call.getOperator() instanceof PackFunction
              ? Converter::plainCall
              : StandardConvertletTable.INSTANCE.get(call);
    };
  }

  private static RexNode plainCall(SqlRexContext context, SqlCall call) {
    return context
        .getRexBuilder()
        .makeCall(
            call.getParserPosition(),
            context.getValidator().getValidatedNodeType(call),
            call.getOperator(),
            call.getOperandList().stream().map(context::convertExpression).toList());
  }
}
