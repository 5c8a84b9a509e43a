package sqlrec.compiler.request;

import static java.util.Objects.requireNonNull;

import java.util.List;
import sqlrec.api.table.Table;
import sqlrec.compiler.event.Arrangement;
import sqlrec.compiler.event.Timeline;
import sqlrec.compiler.event.Timelines;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;

/**
 * The stored rows behind a window or a join: where they are found, and what is computed from them.
 *
 * @param keyColumns for each key of the index, where its value is in the rows that ask
 * @param plan computes the wanted columns of the rows in {@code fedCell}, and keeps their order
 * @param filters whether the plan may leave rows out
 * @param ownRowCell where the request's row is, if it counts as stored here; otherwise -1
 * @param serialCell if the plan computes windows, it takes one row at a time, and finds its serial
 *     here; otherwise -1
 */
public record History(
    int indexCell,
    Arrangement arrangement,
    List<Integer> keyColumns,
    int fedCell,
    Operator plan,
    boolean filters,
    int ownRowCell,
    int serialCell) {
  /** The rows that have the key of an asking row. */
  Stretch find(Table asking, int row, QueryRun run) {
    Timelines index = (Timelines) requireNonNull(run.get(indexCell));
    Object key = Timelines.keyOf(asking, keyColumns, row);
    Timeline timeline = index.of(key);
    int expired = index.expired(timeline);
    if (ownRowCell >= 0 && run.get(ownRowCell) instanceof Table own) {
      Arrangement.Places place = arrangement.place(own);
      if (key.equals(place.keys()[0])) {
        expired += timeline.countThrough(place.times()[0]) < expired ? 1 : 0;
        timeline = timeline.with(own, place.times(), new long[] {Long.MAX_VALUE});
      }
    }
    return new Stretch(this, timeline, expired, timeline.size());
  }

  Table compute(Table stored, int start, int end, QueryRun run) {
    run.context().charge(end - start);
    run.set(fedCell, stored.slice(start, end));
    return plan.collect(run);
  }
}
