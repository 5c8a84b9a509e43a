package sqlrec.compiler.plan;

import java.util.OptionalLong;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexNode;
import sqlrec.compiler.analysis.Source;
import sqlrec.compiler.query.TableAccess;

/** Guesses how many rows a part of a plan gives, from the sizes that the stores report. */
final class RowCounts {
  /** A table whose size nobody knows. */
  private static final double UNKNOWN = 1000;

  private static final double ROWS_IN_GROUP = 10;
  private static final double PASSING_EQUALITY = 0.01;
  private static final double PASSING_OTHER_TEST = 0.3;

  private RowCounts() {}

  static double of(RelNode rel) {
    TableAccess table = Pushdown.storedTable(rel);
    if (table != null) {
      OptionalLong rows = table.estimateRows();
      return rows.isPresent() ? (double) rows.getAsLong() : UNKNOWN;
    }
    return switch (rel) {
      case Filter filter when StoreSelect.isKeyLookup(filter) ->
          RelOptUtil.disjunctions(filter.getCondition()).size();
      case Filter filter -> of(filter.getInput()) * passing(filter.getCondition());
      case TableScan scan when cachedRows(scan) >= 0 -> cachedRows(scan);
      case LogicalValues values -> values.getTuples().size();
      case Sort sort when sort.fetch != null ->
          Math.min((double) Planner.count(sort.fetch), of(sort.getInput()));
      case Aggregate aggregate ->
          aggregate.getGroupCount() == 0 ? 1 : of(aggregate.getInput()) / ROWS_IN_GROUP;
      case Join join -> ofJoin(join);
      default ->
          rel.getInputs().isEmpty()
              ? UNKNOWN
              : rel.getInputs().stream().mapToDouble(RowCounts::of).sum();
    };
  }

  /** Each row of the larger table is taken to refer to one of the other, which may be left out. */
  private static double ofJoin(Join join) {
    double left = of(join.getLeft());
    double right = of(join.getRight());
    double keys =
        Math.max(1, Math.min(unfiltered(join.getLeft(), left), unfiltered(join.getRight(), right)));
    double matches = Math.min(left * right / keys, Math.max(left, right));
    TableAccess table = Pushdown.storedTable(join.getRight());
    boolean isOnRightKey = table != null && JoinChoice.isOnKey(join, table);
    double rows = isOnRightKey ? left : matches;
    return join.getJoinType().generatesNullsOnRight() ? Math.max(rows, left) : rows;
  }

  /** The size of the table that so many rows are picked from. */
  private static double unfiltered(RelNode rel, double rows) {
    if (rel instanceof Filter || rel instanceof Project) {
      return unfiltered(rel.getInput(0), rows);
    }
    return rel.getInputs().isEmpty() ? of(rel) : rows;
  }

  private static double passing(RexNode condition) {
    return switch (condition.getKind()) {
      case AND ->
          RelOptUtil.conjunctions(condition).stream()
              .mapToDouble(RowCounts::passing)
              .reduce(1, (a, b) -> a * b);
      case OR ->
          Math.min(
              1, RelOptUtil.disjunctions(condition).stream().mapToDouble(RowCounts::passing).sum());
      case EQUALS, IS_NULL -> PASSING_EQUALITY;
      case NOT_EQUALS, IS_NOT_NULL -> 1;
      default -> PASSING_OTHER_TEST;
    };
  }

  /** Negative unless the scan is of a cache table whose size is known. */
  private static long cachedRows(TableScan scan) {
    Source source = Source.of(scan);
    return source == null ? -1 : source.rowCount();
  }
}
