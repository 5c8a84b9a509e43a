package sqlrec.compiler.window;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.order.RowOrder;
import sqlrec.compiler.summary.FeatureAggregate;
import sqlrec.parser.feature.FeatureFrame;

/**
 * The rows of a feature window, by key and then by time. The <em>instances</em> are the rows that
 * get a result. An index counts the history in that order, and then any instances that are not in
 * it. A row with no time is a partition of its own.
 */
final class TimeOrder {
  /** For each row: what sorting takes, what it keeps, and what one call needs. */
  static final long ROW_BYTES = 80;

  private static final RowOrder ORDER =
      new RowOrder(List.of(new RowOrder.Key(0, false, false), new RowOrder.Key(1, false, false)));

  private final boolean holdsInstances;

  /** By index. */
  private final int[] rows;

  private final long[] times;

  /** For each instance in order: its index, and the indexes of its history. */
  private final int[] selves;

  private final int[] historyStarts;
  private final int[] historyEnds;

  /** For each instance as it came, its place in order. */
  private final int[] places;

  /** The frame that was last asked for, and for each instance its first index and its end. */
  private @Nullable FeatureFrame framed;

  private final int[] starts;
  private final int[] ends;

  /** The keys are numbers. Rows that tie keep their order. */
  TimeOrder(Column keys, Column time, int firstInstance, boolean holdsInstances, QueryRun run) {
    this.holdsInstances = holdsInstances;
    int size = keys.size();
    int instances = size - firstInstance;
    Table sortedBy =
        new Table(
            Schema.of(new Field("key", keys.type()), new Field("time", time.type())),
            new Column[] {keys, time},
            size);
    int[] order = ORDER.sort(sortedBy, run.context());
    rows = holdsInstances ? order : new int[size];
    selves = new int[instances];
    historyStarts = new int[instances];
    historyEnds = holdsInstances ? selves : new int[instances];
    places = new int[instances];
    starts = new int[instances];
    ends = new int[instances];
    long key = -1;
    for (int i = 0, start = 0, end = 0, place = 0; i < size; i++) {
      int row = order[i];
      if (keys.getLong(row) != key || time.isNull(row)) {
        key = keys.getLong(row);
        start = end;
      }
      boolean isHistory = holdsInstances || row < firstInstance;
      int index = isHistory ? end : firstInstance + place;
      rows[index] = row;
      if (row >= firstInstance) {
        historyStarts[place] = start;
        historyEnds[place] = end;
        selves[place] = index;
        places[row - firstInstance] = place++;
      }
      end += isHistory ? 1 : 0;
    }
    times = new long[size];
    for (int index = 0; index < size; index++) {
      times[index] = time.getLong(rows[index]);
    }
  }

  /** A copy of a column by index, so that a frame's rows lie side by side. */
  Column arrange(Column column) {
    return column.select(rows, rows.length).compact();
  }

  /** The call's value for each instance, in the order in which they came. */
  Column evaluate(FeatureFrame frame, FeatureAggregate aggregate, Table arranged, QueryRun run) {
    // Then the current row follows the rest of its frame directly, and needs no care of its own.
    boolean runsOn = frame.holdsCurrentRow() && holdsInstances && !frame.excludesCurrentTime();
    if (!frame.equals(framed)) {
      findBounds(frame, runsOn);
      framed = frame;
    }
    return aggregate
        .overFrames(arranged, starts, ends, frame.holdsCurrentRow() && !runsOn ? selves : null, run)
        .select(places, places.length);
  }

  private void findBounds(FeatureFrame frame, boolean runsOn) {
    long skipped = frame.skipped();
    long kept = frame.kept();
    for (int place = 0, from = 0, to = 0; place < selves.length; place++) {
      long earliest = frame.earliest(times[selves[place]]);
      long latest = frame.latest(times[selves[place]]);
      from = Math.max(from, historyStarts[place]);
      while (from < historyEnds[place] && times[from] < earliest) {
        from++;
      }
      to = Math.max(to, from);
      while (to < historyEnds[place] && times[to] <= latest) {
        to++;
      }
      int end = (int) Math.max(from, to - skipped);
      starts[place] = (int) Math.max(from, end - kept);
      ends[place] = runsOn ? end + 1 : end;
    }
  }
}
