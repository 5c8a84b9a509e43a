package sqlrec.compiler.plan;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;
import sqlrec.compiler.analysis.Types;

/**
 * A condition that lists the primary keys of the rows that can pass it: {@code k = x}, {@code k IN
 * (x, y)} or {@code k IN (SELECT ...)}.
 *
 * @param values a relation with the keys as its one column
 * @param isExact whether every row with such a key passes
 */
record KeyCondition(RelNode values, boolean isExact) {
  static @Nullable KeyCondition of(RexNode conjunct, int keyColumn, RelOptCluster cluster) {
    RexBuilder builder = cluster.getRexBuilder();
    if (conjunct instanceof RexCall call
        && call.getOperator() instanceof SubqueryOperator subquery) {
      if (call.getKind() != SqlKind.SOME || call.operandCount() != 1) {
        return null;
      }
      Equality equality =
          new Equality(
              conjunct,
              builder.makeInputRef(subquery.query, 0),
              call.getOperands().getFirst(),
              false);
      return equality.isOn(keyColumn) && equality.isExact()
          ? new KeyCondition(Pushdown.optimize(subquery.query), true)
          : null;
    }
    List<Equality> alternatives = new ArrayList<>();
    for (RexNode alternative :
        RelOptUtil.disjunctions(RexUtil.expandSearch(builder, null, conjunct))) {
      Equality equality =
          Equality.of(
              alternative, side -> RelOptUtil.InputFinder.bits(side).isEmpty(), side -> true);
      if (equality == null || !equality.isOn(keyColumn)) {
        return null;
      }
      alternatives.add(equality);
    }
    RelDataType common =
        alternatives.isEmpty()
            ? null
            : cluster
                .getTypeFactory()
                .leastRestrictive(
                    alternatives.stream().map(equality -> equality.left().getType()).toList());
    if (common == null) {
      return null;
    }
    List<RelNode> rows =
        alternatives.stream()
            .map(
                equality ->
                    Rewrites.project(
                        LogicalValues.createOneRow(cluster),
                        List.of(Rewrites.as(equality.left(), Types.of(common), builder))))
            .toList();
    return new KeyCondition(
        rows.size() == 1 ? rows.getFirst() : LogicalUnion.create(rows, true),
        alternatives.stream().allMatch(Equality::isExact));
  }
}
