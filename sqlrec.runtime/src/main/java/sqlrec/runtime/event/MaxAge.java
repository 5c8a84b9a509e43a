package sqlrec.runtime.event;

import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Table;
import sqlrec.compiler.event.Timelines;
import sqlrec.parser.event.IndexOrder;
import sqlrec.parser.event.Ttl;

/**
 * A retention that one time column decides, so that a row tells by itself whether it has expired.
 */
record MaxAge(int timeColumn, long millis) {
  /** Null for any other retention. */
  static @Nullable MaxAge of(Retention retention) {
    Set<Integer> columns =
        retention.ttls().keySet().stream().map(IndexOrder::time).collect(Collectors.toSet());
    if (retention.isForever()
        || columns.size() > 1
        || retention.ttls().values().stream().anyMatch(ttl -> ttl.rows() > 0)) {
      return null;
    }
    return new MaxAge(
        columns.iterator().next(),
        retention.ttls().values().stream().mapToLong(Ttl::millis).max().orElseThrow());
  }

  /** The last moment at which a row lives. */
  long endOf(Table rows, int row) {
    return Math.min(Timelines.timeOf(rows, timeColumn, row), Long.MAX_VALUE - millis) + millis;
  }
}
