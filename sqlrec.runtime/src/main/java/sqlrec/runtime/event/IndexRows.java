package sqlrec.runtime.event;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import sqlrec.api.event.EventLog;
import sqlrec.compiler.event.Arrangement;
import sqlrec.compiler.event.Timeline;

/** An index's rows as of some point in a table's log. One thread changes it, and any may read. */
final class IndexRows {
  private final Arrangement arrangement;
  private final Map<Object, Timeline> timelines = new ConcurrentHashMap<>();
  private volatile EventLog.Head position;
  private volatile long bytes;

  /** With no row yet, so that the edits up to now do not concern it. */
  IndexRows(Arrangement arrangement, EventLog.Head now) {
    this.arrangement = arrangement;
    this.position = new EventLog.Head(now.epoch(), 0, now.lastEdit());
  }

  EventLog.Head position() {
    return position;
  }

  long bytes() {
    return bytes;
  }

  Timeline of(Object key) {
    return timelines.getOrDefault(key, Timeline.empty());
  }

  Collection<Timeline> all() {
    return timelines.values();
  }

  /** Removes rows by their ascending serials and adds others, each key in one step. */
  void apply(long[] leaving, EventLog.Events arriving, EventLog.Head reached) {
    Map<Object, Timeline> changed = new HashMap<>();
    if (leaving.length > 0) {
      timelines.forEach(
          (key, timeline) -> {
            Timeline rest = timeline.without(leaving);
            if (rest.size() < timeline.size()) {
              changed.put(key, rest);
            }
          });
    }
    Map<Object, IntStream.Builder> groups = new HashMap<>();
    Arrangement.Places places = arrangement.place(arriving.rows());
    for (int row = 0; row < arriving.rows().rowCount(); row++) {
      Object key = places.keys()[row];
      if (key != null) {
        groups.computeIfAbsent(key, _ -> IntStream.builder()).add(row);
      }
    }
    groups.forEach(
        (key, rows) ->
            changed.put(
                key,
                with(
                    changed.getOrDefault(key, of(key)),
                    arriving,
                    places.times(),
                    rows.build().toArray())));
    long total = bytes;
    for (Map.Entry<Object, Timeline> change : changed.entrySet()) {
      Timeline now = change.getValue();
      Timeline old =
          now.size() == 0 ? timelines.remove(change.getKey()) : timelines.put(change.getKey(), now);
      total += now.bytes() - (old == null ? 0 : old.bytes());
    }
    bytes = total;
    position = reached;
  }

  private static Timeline with(
      Timeline timeline, EventLog.Events events, long[] allTimes, int[] rows) {
    int[] sorted = byTime(allTimes, rows);
    long[] times = new long[sorted.length];
    long[] serials = new long[sorted.length];
    for (int i = 0; i < sorted.length; i++) {
      times[i] = allTimes[sorted[i]];
      serials[i] = events.serials()[sorted[i]];
    }
    return timeline.with(events.rows().select(sorted, sorted.length), times, serials);
  }

  /** The sort is stable, and most rows arrive in order. */
  private static int[] byTime(long[] times, int[] rows) {
    for (int i = 1; i < rows.length; i++) {
      if (times[rows[i]] < times[rows[i - 1]]) {
        return IntStream.of(rows)
            .boxed()
            .sorted(Comparator.comparingLong(row -> times[row]))
            .mapToInt(row -> row)
            .toArray();
      }
    }
    return rows;
  }
}
