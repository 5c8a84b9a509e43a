package sqlrec.runtime.event;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.event.EventLog;
import sqlrec.api.table.Table;
import sqlrec.compiler.event.Arrangement;
import sqlrec.compiler.event.Timeline;
import sqlrec.parser.event.IndexOrder;
import sqlrec.parser.event.Ttl;

/** Tells which of a table's rows have expired, and removes them. Its methods may block. */
final class Expiry {
  private static final int ROWS_PER_READ = 2000;
  private static final int ROWS_PER_REMOVAL = 10_000;

  private final EventLog log;
  private final Map<Arrangement, LiveIndex> indexes;
  private final Function<Arrangement, LiveIndex> opening;
  private volatile @Nullable Quiet quiet;

  /** What the last pass over the log found: no row that it left expires before {@code until}. */
  private record Quiet(MaxAge age, EventLog.Head head, long until) {}

  /** {@code opening} gives one of the indexes, and makes it if need be. */
  Expiry(
      EventLog log, Map<Arrangement, LiveIndex> indexes, Function<Arrangement, LiveIndex> opening) {
    this.log = log;
    this.indexes = indexes;
    this.opening = opening;
  }

  /** The rows that have not expired, as they arrived. */
  void scan(Retention retention, Consumer<Table> batches) {
    long now = System.currentTimeMillis();
    MaxAge age = MaxAge.of(retention);
    long[] expired = age != null ? new long[0] : apart(() -> unkept(retention, now));
    forEachPage(
        0,
        page -> {
          int[] live =
              IntStream.range(0, page.serials().length)
                  .filter(
                      row ->
                          age != null
                              ? age.endOf(page.rows(), row) >= now
                              : Arrays.binarySearch(expired, page.serials()[row]) < 0)
                  .toArray();
          if (live.length > 0) {
            batches.accept(page.rows().select(live, live.length));
          }
        });
  }

  void sweep(Retention retention) {
    long now = System.currentTimeMillis();
    MaxAge age = MaxAge.of(retention);
    long[] expired = age != null ? tooOld(age, now) : unkept(retention, now);
    for (int start = 0; start < expired.length; start += ROWS_PER_REMOVAL) {
      log.remove(
          Arrays.copyOfRange(expired, start, Math.min(start + ROWS_PER_REMOVAL, expired.length)));
      // Or a long sweep would outrun the journal.
      indexes.values().stream()
          .filter(LiveIndex::isFilled)
          .forEach(index -> index.catchUp(log).join());
    }
  }

  /** From an index if one is at hand, and otherwise from the log, which takes no memory. */
  private long[] tooOld(MaxAge age, long now) {
    for (Map.Entry<Arrangement, LiveIndex> index : indexes.entrySet()) {
      IndexOrder order = index.getKey().order();
      // One with computed keys may lack rows.
      if (index.getKey().computed() == null
          && order.time() == age.timeColumn()
          && index.getValue().isFilled()) {
        return unkept(new Retention(Map.of(order, new Ttl(age.millis(), 0, false))), now);
      }
    }
    EventLog.Head head = log.head().join();
    Quiet last = quiet;
    boolean onlyGrew =
        last != null
            && last.age().equals(age)
            && now <= last.until()
            && head.covers(last.head())
            && head.lastEdit() == last.head().lastEdit();
    AtomicLong until = new AtomicLong(last != null && onlyGrew ? last.until() : Long.MAX_VALUE);
    LongStream.Builder expired = LongStream.builder();
    forEachPage(
        last != null && onlyGrew ? last.head().lastSerial() : 0,
        page -> {
          for (int row = 0; row < page.serials().length; row++) {
            long end = age.endOf(page.rows(), row);
            until.accumulateAndGet(end, Math::min);
            if (end < now) {
              expired.add(page.serials()[row]);
            }
          }
        });
    quiet = new Quiet(age, head, until.get());
    return expired.build().toArray();
  }

  /** The ascending serials of the rows that no index keeps. */
  private long[] unkept(Retention retention, long now) {
    if (retention.isForever()) {
      return new long[0];
    }
    long[] common = null;
    for (IndexOrder order : retention.ttls().keySet()) {
      LongStream.Builder unkept = LongStream.builder();
      for (Timeline timeline : opening.apply(Arrangement.of(order)).catchUp(log).join().all()) {
        timeline.readSerials(retention.unkept(order, timeline, now), unkept);
      }
      long[] earlier = common;
      common =
          unkept
              .build()
              .filter(serial -> earlier == null || Arrays.binarySearch(earlier, serial) >= 0)
              .sorted()
              .toArray();
    }
    return requireNonNull(common);
  }

  private void forEachPage(long afterSerial, Consumer<EventLog.Events> pages) {
    for (long last = afterSerial; ; ) {
      long after = last;
      EventLog.Events page = apart(() -> log.after(after, ROWS_PER_READ));
      if (page.serials().length == 0) {
        return;
      }
      pages.accept(page);
      last = page.serials()[page.serials().length - 1];
    }
  }

  /** Cancelling a scan interrupts its thread, which a log need not survive. */
  private static <T> T apart(Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(work, Thread::startVirtualThread).get();
    } catch (ExecutionException e) {
      throw SqlRecException.from(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SqlRecException(ErrorCode.CANCELLED, "the scan was cancelled", e);
    }
  }
}
