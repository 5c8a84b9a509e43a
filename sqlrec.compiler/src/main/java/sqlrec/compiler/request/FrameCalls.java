package sqlrec.compiler.request;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.analysis.feature.FeatureWindows;
import sqlrec.compiler.event.Timeline;
import sqlrec.compiler.event.Timelines;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.order.RowOrder;
import sqlrec.compiler.summary.FeatureAggregate;
import sqlrec.compiler.summary.Summary;
import sqlrec.parser.feature.FeatureFrame;

/** The calls of a window that have one frame, and so read the same stored rows. */
public final class FrameCalls {
  private static final FeatureFrame ALL_PEERS =
      FeatureFrame.between(false, FeatureFrame.UNBOUNDED, 0);

  private final Reading reading;
  private final List<FeatureAggregate> aggregates;
  private final List<Integer> outputs;

  private final IdentityHashMap<History, Buckets> buckets = new IdentityHashMap<>();

  /**
   * Which rows a call reads, and how.
   *
   * @param interleaves whether the rows of several tables must be added in the order of time
   * @param isAmongPeers for a stored row's standard {@code RANGE}, which holds all rows of its time
   *     in their order, and so the row itself
   */
  public record Reading(
      FeatureFrame frame,
      FeatureWindows.Timeless timeless,
      boolean interleaves,
      boolean isAmongPeers) {
    /** In standard SQL, the {@code RANGE} of a row with no time is all such rows. */
    FeatureFrame frameAt(long time) {
      return timeless != FeatureWindows.Timeless.LEFT_OUT
              && time == Timeline.NO_TIME
              && !frame.countsRows()
          ? ALL_PEERS
          : frame;
    }
  }

  /**
   * Prepares the calls.
   *
   * @param outputs the place of each call among those of all windows
   * @param bucketed the window's tables if it is a long window, and otherwise none
   */
  public FrameCalls(
      Reading reading,
      List<FeatureAggregate> aggregates,
      List<Integer> outputs,
      List<History> bucketed) {
    this.reading = reading;
    this.aggregates = aggregates;
    this.outputs = outputs;

    bucketed.forEach(history -> buckets.put(history, new Buckets(history)));
  }

  /**
   * Writes each call's value for request rows that share their key and time.
   *
   * @param whole that key's rows in each table
   * @param place how many rows of the last table stand before the asking ones
   */
  void evaluate(
      Table operands,
      int timeColumn,
      List<Integer> rows,
      Stretch[] whole,
      int place,
      @Nullable Object[][] values,
      QueryRun run) {
    long mark = run.memory().working();
    long time = Timelines.timeOf(operands, timeColumn, rows.getFirst());
    boolean addsRow = reading.frameAt(time).holdsCurrentRow() && !reading.isAmongPeers();
    Summary[] stored =
        summarize(
            FrameSearch.find(
                whole,
                reading.isAmongPeers() ? FrameSearch.AFTER_ALL : place,
                reading,
                time,
                timeColumn,
                run),
            operands.schema(),
            timeColumn,
            run);
    for (int i = 0; i < rows.size(); i++) {
      Summary[] own = stored;
      if (addsRow && i < rows.size() - 1) {
        own = fresh();
        merge(own, stored);
        run.context().charge((int) (bytes(own) / Footprint.CELL / Footprint.CELL));
      }
      for (int call = 0; call < own.length; call++) {
        if (addsRow) {
          own[call].add(operands, rows.get(i));
        }
        values[outputs.get(call)][rows.get(i)] = own[call].result();
      }
    }
    run.memory().release(run.memory().working() - mark);
  }

  private Summary[] summarize(Stretch[] stretches, Schema schema, int timeColumn, QueryRun run) {
    Summary[] summaries = fresh();
    if (reading.interleaves()) {
      Table rows =
          Table.concat(
              schema, Stream.of(stretches).map(stretch -> stretch.collect(schema, run)).toList());
      RowOrder byTime = new RowOrder(List.of(new RowOrder.Key(timeColumn, false, true)));
      add(summaries, rows.select(byTime.sort(rows, run.context()), rows.rowCount()), run);
      return summaries;
    }
    for (Stretch stretch : stretches) {
      Buckets kept = buckets.get(stretch.history());
      if (kept == null) {
        stretch.read(run, rows -> add(summaries, rows, run));
      } else {
        stretch.timeline().summarize(stretch.from(), stretch.to(), kept, summaries, run);
      }
    }
    return summaries;
  }

  private Summary[] fresh() {
    Summary[] summaries = new Summary[aggregates.size()];
    Arrays.setAll(summaries, call -> aggregates.get(call).newSummary());
    return summaries;
  }

  private static void add(Summary[] summaries, Table rows, QueryRun run) {
    long before = bytes(summaries);
    for (Summary summary : summaries) {
      summary.add(rows, 0, rows.rowCount());
    }
    run.memory().hold(bytes(summaries) - before);
  }

  private static void merge(Summary[] into, Summary[] later) {
    for (int call = 0; call < into.length; call++) {
      into[call].merge(later[call]);
    }
  }

  private static long bytes(Summary[] summaries) {
    long bytes = 0;
    for (Summary summary : summaries) {
      bytes += summary.bytes();
    }
    return bytes;
  }

  /** The summaries of these calls that one table's index keeps in its buckets. */
  private final class Buckets implements Timeline.Summarizer<Summary[], QueryRun> {
    private final History history;

    Buckets(History history) {
      this.history = history;
    }

    @Override
    public Summary[] empty() {
      return fresh();
    }

    @Override
    public void addRows(Summary[] into, Table rows, int start, int end, QueryRun run) {
      long mark = run.memory().working();
      Table operands = history.compute(rows, start, end, run);
      run.memory().release(run.memory().working() - mark);
      add(into, operands, run);
    }

    @Override
    public void merge(Summary[] into, Summary[] later) {
      FrameCalls.merge(into, later);
    }
  }
}
