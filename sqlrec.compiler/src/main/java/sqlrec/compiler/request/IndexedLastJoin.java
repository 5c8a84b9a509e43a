package sqlrec.compiler.request;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Kernel;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.order.RowOrder;

/**
 * {@code LAST JOIN} through an index. Each left row's candidates are tried from the newest back, or
 * if the index is not in the join's order, all at once.
 *
 * @param left its first {@code leftWidth} columns are the join's, and the rest are keys and bounds
 * @param right gives the join's right columns, and then the keys of {@code order}
 * @param order empty if the index is in the join's order
 * @param condition on a left row beside a right one
 */
public record IndexedLastJoin(
    Operator left,
    int leftWidth,
    History right,
    List<Bound> bounds,
    RowOrder order,
    @Nullable Kernel condition,
    Schema pairs,
    Narrowing output)
    implements Operator.Whole {
  private static final int MOST_CANDIDATES_AT_ONCE = 4096;

  /** A left column that a match's time cannot be above, or else below. */
  public record Bound(int column, boolean isUpper) {}

  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public Table collect(QueryRun run) {
    Table rows = left.collect(run);
    run.context().charge(rows.rowCount());
    run.memory().hold(Footprint.CELL * rows.rowCount() * (pairs.size() - leftWidth));
    ColumnBuilder[] matches = new ColumnBuilder[pairs.size() - leftWidth];
    Arrays.setAll(matches, i -> new ColumnBuilder(pairs.type(leftWidth + i), rows.rowCount()));
    for (int row = 0; row < rows.rowCount(); row++) {
      long mark = run.memory().working();
      if (!hasKeysAndBounds(rows, row) || !addMatch(rows, row, matches, run)) {
        Stream.of(matches).forEach(ColumnBuilder::addNull);
      }
      run.memory().release(run.memory().working() - mark);
    }
    Column[] columns = new Column[pairs.size()];
    Arrays.setAll(columns, i -> i < leftWidth ? rows.column(i) : matches[i - leftWidth].build());
    return output.apply(new Table(pairs, columns, rows.rowCount()));
  }

  private boolean hasKeysAndBounds(Table rows, int row) {
    for (int column = leftWidth; column < rows.schema().size(); column++) {
      if (rows.column(column).isNull(row)) {
        return false;
      }
    }
    return true;
  }

  private boolean addMatch(Table rows, int row, ColumnBuilder[] matches, QueryRun run) {
    Stretch rest = right.find(rows, row, run);
    for (Bound bound : bounds) {
      long limit = rows.column(bound.column()).getLong(row);
      rest =
          bound.isUpper()
              ? rest.timed().between(Long.MIN_VALUE, limit)
              : rest.between(limit, Long.MAX_VALUE);
    }
    for (int width = order.keys().isEmpty() ? 1 : rest.size();
        rest.size() > 0;
        width = Math.min(4 * width, MOST_CANDIDATES_AT_ONCE)) {
      Stretch newest = rest.places(rest.to() - width, rest.to());
      Table passed = passing(rows, row, newest.collect(right.plan().schema(), run), run);
      if (passed.rowCount() > 0) {
        int last = order.sort(passed, run.context())[passed.rowCount() - 1];
        for (int column = 0; column < matches.length; column++) {
          matches[column].addFrom(passed.column(column), last);
        }
        return true;
      }
      rest = rest.places(0, newest.from());
    }
    return false;
  }

  private Table passing(Table rows, int row, Table candidates, QueryRun run) {
    if (condition == null) {
      return candidates;
    }
    int[] picks = new int[candidates.rowCount()];
    Arrays.fill(picks, row);
    Table repeated = rows.select(picks, picks.length);
    Column[] columns = new Column[pairs.size()];
    Arrays.setAll(
        columns, i -> i < leftWidth ? repeated.column(i) : candidates.column(i - leftWidth));
    int[] passed = new int[picks.length];
    return candidates.select(
        passed, condition.filter(run, new Table(pairs, columns, picks.length), passed));
  }
}
