package sqlrec.compiler.operator.join;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Batches;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.order.RowOrder;

/**
 * {@code LAST JOIN}. It sorts the right input by key and order, and searches each left row's
 * matches from the last one back, so that a join as of a point in time costs a binary search.
 *
 * @param bounds on the first key of the order, which then ascends and is stored as a long
 */
public record LastMatchJoin(
    Operator left,
    Operator right,
    JoinKeys keys,
    RowOrder order,
    List<Bound> bounds,
    JoinSides.@Nullable Condition condition,
    JoinSides output)
    implements Operator {
  /** A column of the left input that the order's first key must stay above or below. */
  public record Bound(int column, boolean isUpper, boolean isInclusive) {}

  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public void stream(QueryRun run, Sink sink) {
    Table rows = right.collect(run);
    run.context().charge(rows.rowCount());
    run.memory().hold(order.bytesToSort(rows));
    JoinKeys.Built built =
        keys.build(rows.select(order.sort(rows, run.context()), rows.rowCount()), run.memory());
    Table matches = built.groups().rows();
    Column times =
        bounds.isEmpty() ? null : matches.column(order.keys().getFirst().column()).compact();
    Sink joining =
        batch -> {
          run.context().charge(batch.rowCount());
          int count = batch.rowCount();
          int[] picks = lastMatches(batch, built, times, run);
          return sink.accept(output.pair(batch, Batches.range(count), matches, picks, count));
        };
    left.stream(run, batch -> Batches.inSlices(batch, joining));
  }

  /** For each left row, its match or -1. */
  private int[] lastMatches(
      Table batch, JoinKeys.Built built, @Nullable Column times, QueryRun run) {
    int[] found = keys.probe(built, batch);
    int[] firsts = new int[batch.rowCount()];
    int[] lasts = new int[batch.rowCount()];
    for (int row = 0; row < lasts.length; row++) {
      int from = found[row] < 0 ? 0 : built.groups().start(found[row]);
      int to = found[row] < 0 ? 0 : built.groups().end(found[row]);
      if (times != null) {
        from = times.mayHaveNulls() ? firstAbove(times, from, to, Long.MIN_VALUE, true) : from;
        for (Bound bound : bounds) {
          Column limits = batch.column(bound.column());
          if (limits.isNull(row)) {
            to = from;
          } else if (bound.isUpper()) {
            to = firstAbove(times, from, to, limits.getLong(row), !bound.isInclusive());
          } else {
            from = firstAbove(times, from, to, limits.getLong(row), bound.isInclusive());
          }
        }
      }
      firsts[row] = from;
      lasts[row] = from < to ? to - 1 : -1;
    }
    return condition == null
        ? lasts
        : test(condition, batch, built.groups().rows(), firsts, lasts, run);
  }

  private static int firstAbove(Column times, int start, int end, long limit, boolean orEqual) {
    int from = start;
    int to = end;
    while (from < to) {
      int middle = (from + to) >>> 1;
      if (times.isNull(middle)
          || times.getLong(middle) < limit
          || (!orEqual && times.getLong(middle) == limit)) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    return from;
  }

  /** Tries each row's candidates from the last one back, twice as many in each round. */
  private static int[] test(
      JoinSides.Condition rest,
      Table batch,
      Table matches,
      int[] firsts,
      int[] next,
      QueryRun run) {
    int[] picks = new int[next.length];
    Arrays.fill(picks, -1);
    int[] open = IntStream.range(0, next.length).filter(row -> next[row] >= 0).toArray();
    for (int width = 1; open.length > 0; width *= 2) {
      width = Math.min(width, Math.max(1, Batches.LARGEST_UNSLICED / open.length));
      int[] lefts = new int[open.length * width];
      int[] rights = new int[lefts.length];
      int count = 0;
      for (int row : open) {
        for (int tried = 0; tried < width && next[row] >= firsts[row]; tried++) {
          lefts[count] = row;
          rights[count++] = next[row]--;
        }
      }
      run.context().charge(count);
      int[] passed = new int[count];
      int passedCount =
          rest.kernel()
              .filter(run, rest.input().pair(batch, lefts, matches, rights, count), passed);
      for (int i = 0; i < passedCount; i++) {
        picks[lefts[passed[i]]] = Math.max(picks[lefts[passed[i]]], rights[passed[i]]);
      }
      open =
          Arrays.stream(open).filter(row -> picks[row] < 0 && next[row] >= firsts[row]).toArray();
    }
    return picks;
  }
}
