package sqlrec.compiler.request;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.event.Timeline;
import sqlrec.compiler.event.Timelines;
import sqlrec.compiler.operator.QueryRun;

/**
 * Neighbouring places of a timeline.
 *
 * @param history what computes the wanted columns, or null if the timeline has those already
 */
record Stretch(@Nullable History history, Timeline timeline, int from, int to) {
  int size() {
    return to - from;
  }

  Stretch places(long first, long end) {
    int start = Math.clamp(first, from, to);
    return new Stretch(history, timeline, start, Math.clamp(end, start, to));
  }

  /** Leaves out the rows that have no time. */
  Stretch timed() {
    return between(Timeline.NO_TIME + 1, Long.MAX_VALUE);
  }

  /** Those with a time in a closed range. */
  Stretch between(long earliest, long latest) {
    return places(timeline.countBefore(earliest), timeline.countThrough(latest));
  }

  /** Hands over the wanted columns, a bucket at a time. The sink must not keep them. */
  void read(QueryRun run, Consumer<Table> sink) {
    readStored(
        run,
        (rows, start, end) -> {
          long mark = run.memory().working();
          Table computed = compute(rows, start, end, run);
          run.memory().release(run.memory().working() - mark);
          sink.accept(computed);
        });
  }

  /** The wanted columns of all its rows, which the caller then holds. */
  Table collect(Schema schema, QueryRun run) {
    run.memory().checkRows(size());
    run.memory().hold(Footprint.CELL * schema.size() * size());
    List<Table> parts = new ArrayList<>();
    readStored(run, (rows, start, end) -> parts.add(compute(rows, start, end, run)));
    return Table.concat(schema, parts);
  }

  /** A stretch in which each place is a row that passes, and that has so many if there are. */
  Stretch newestPassing(long wanted, int timeColumn, QueryRun run) {
    if (history == null || !history.filters()) {
      return this;
    }
    Schema schema = history.plan().schema();
    Deque<Table> parts = new ArrayDeque<>();
    long found = 0;
    for (int end = to, width = 16;
        end > from && found < wanted;
        width = (int) Math.min(2L * width, 1 << 20)) {
      Stretch older = places(end - width, end);
      parts.addFirst(older.collect(schema, run));
      found += parts.getFirst().rowCount();
      end = older.from;
    }
    if (found == 0) {
      return places(to, to);
    }
    Table rows = Table.concat(schema, List.copyOf(parts));
    long[] times = new long[rows.rowCount()];
    Arrays.setAll(times, row -> Timelines.timeOf(rows, timeColumn, row));
    long[] serials = LongStream.rangeClosed(1, times.length).toArray();
    return new Stretch(null, Timeline.empty().with(rows, times, serials), 0, times.length);
  }

  private void readStored(QueryRun run, Timeline.RowSink sink) {
    if (history == null || history.serialCell() < 0) {
      timeline.read(from, to, sink);
      return;
    }
    for (int place = from; place < to; place++) {
      run.set(history.serialCell(), timeline.serialAt(place));
      timeline.read(place, place + 1, sink);
    }
  }

  private Table compute(Table rows, int start, int end, QueryRun run) {
    return history == null ? rows.slice(start, end) : history.compute(rows, start, end, run);
  }
}
