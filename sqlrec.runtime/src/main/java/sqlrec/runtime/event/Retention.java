package sqlrec.runtime.event;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;
import sqlrec.compiler.event.Arrangement;
import sqlrec.compiler.event.Timeline;
import sqlrec.parser.event.EventIndex;
import sqlrec.parser.event.IndexOrder;
import sqlrec.parser.event.Ttl;

/** The TTL of each of a table's indexes. A row lives as long as any of them keeps it. */
public record Retention(Map<IndexOrder, Ttl> ttls) {
  public static final Retention FOREVER = new Retention(Map.of());

  public static Retention of(List<EventIndex> indexes) {
    return new Retention(
        indexes.stream()
            .collect(Collectors.toMap(EventIndex::order, EventIndex::ttl, Ttl::widenedTo)));
  }

  public boolean isForever() {
    return ttls.isEmpty() || ttls.containsValue(Ttl.FOREVER);
  }

  /** Whether only the indexes can tell which rows have expired. */
  boolean needsIndexes() {
    return !isForever() && MaxAge.of(this) == null;
  }

  /** Also keeps what one more index needs. It never keeps less than before. */
  public Retention widenedTo(IndexOrder order, Ttl needed) {
    if (isForever()) {
      return this;
    }
    Map<IndexOrder, Ttl> wider = new HashMap<>(ttls);
    wider.merge(order, needed, Ttl::widenedTo);
    return new Retention(wider);
  }

  /** How many of a key's oldest rows one index does not keep. */
  int unkept(IndexOrder order, Timeline timeline, long now) {
    Ttl ttl = requireNonNull(ttls.get(order));
    int byAge = timeline.countBefore(now - ttl.millis());
    int byRank = (int) Math.max(0, timeline.size() - ttl.rows());
    if (ttl.millis() == 0 || ttl.rows() == 0) {
      return ttl.rows() == 0 ? byAge : byRank;
    }
    return ttl.needsBoth() ? Math.max(byAge, byRank) : Math.min(byAge, byRank);
  }

  /** How many of a key's oldest rows no index keeps, as far as one timeline tells. */
  int surelyExpired(Arrangement arrangement, Timeline timeline, long now) {
    if (isForever()) {
      return 0;
    }
    IndexOrder order = arrangement.order();
    int count = timeline.size();
    for (Map.Entry<IndexOrder, Ttl> index : ttls.entrySet()) {
      if (arrangement.computed() == null && index.getKey().equals(order)) {
        count = Math.min(count, unkept(order, timeline, now));
      } else if (index.getKey().time() == order.time() && needsAge(index.getValue())) {
        count = Math.min(count, timeline.countBefore(now - index.getValue().millis()));
      } else {
        return 0;
      }
    }
    return count;
  }

  /** Refuses a row that would expire at once for want of a time. */
  void requireTimes(Table rows) {
    if (isForever() || !ttls.values().stream().allMatch(Retention::needsAge)) {
      return;
    }
    int[] times = ttls.keySet().stream().mapToInt(IndexOrder::time).toArray();
    for (int row = 0; row < rows.rowCount(); row++) {
      boolean hasTime = false;
      for (int time : times) {
        hasTime |= !rows.column(time).isNull(row);
      }
      if (!hasTime) {
        throw new SqlRecException(
            ErrorCode.BAD_VALUE,
            "time column `%s` is NULL in row %d, and the TTL needs it"
                .formatted(rows.schema().name(times[0]), row + 1));
      }
    }
  }

  private static boolean needsAge(Ttl ttl) {
    return ttl.millis() > 0 && (ttl.rows() == 0 || ttl.needsBoth());
  }
}
