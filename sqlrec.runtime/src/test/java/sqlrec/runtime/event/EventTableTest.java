package sqlrec.runtime.event;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sqlrec.api.Settings;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.event.EventLog;
import sqlrec.api.event.EventStore;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.compiler.event.Arrangement;
import sqlrec.parser.event.IndexOrder;
import sqlrec.parser.event.Ttl;
import sqlrec.runtime.isolation.Dependency;

/** Indexes and expiry on a log that changes at chosen moments. */
@Timeout(60)
class EventTableTest {
  private static final Schema SCHEMA = Schema.of(new Field("ts", DataType.BIGINT));
  private static final Arrangement BY_TIME = Arrangement.of(new IndexOrder(List.of(), 0));
  private static final long FAR_AHEAD = 99_000_000_000_000L;

  private final ShortPagedLog log = new ShortPagedLog();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final EventTable table =
      requireNonNull(
          EventTable.of(
              new TableDefinition("default", "t", SCHEMA, -1, Map.of()),
              log,
              new KeptIndexes(),
              new Dependency.Local(),
              failure -> failure,
              Settings.of(Map.of())));

  @AfterEach
  void stop() {
    table.retire();
    timer.shutdownNow();
  }

  @Test
  void anOverwriteWhileAnIndexFillsExpiresNoLoadedRow() {
    log.append(101, 102, 103, 104);
    log.afterNextPage = () -> log.overwrite(1, 2, 3);
    log.mayRemove.complete(true);
    assume(new Ttl(0, 3, false), Long.MAX_VALUE);

    table.edit(CompletableFuture::allOf).join();

    assertThat(log.times()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aRequestThatWaitedThroughAnOverwriteSeesOnlyTheLoadedRows() {
    log.append(101, 102, 103, 104);
    log.afterNextPage = () -> log.overwrite(1, 2, 3);
    LiveIndex index = new LiveIndex(BY_TIME, SCHEMA, new IndexMemory(Long.MAX_VALUE));
    List<Long> serials = new ArrayList<>();

    index.catchUp(log).join().all().forEach(rows -> rows.readSerials(rows.size(), serials::add));

    assertThat(serials).containsExactly(5L, 6L, 7L);
  }

  @Test
  void anIndexThatDidNotFitIsFilledOnceASweepHasMadeRoom() throws Exception {
    log.append(LongStream.range(0, 1000).toArray());
    log.append(FAR_AHEAD);
    log.rowsPerPage = 2000;
    assume(new Ttl(1000, 0, false), 5000);
    assertThatThrownBy(() -> table.timelines(BY_TIME).join())
        .hasMessageContaining("EVENT_INDEX_HEAP_PERCENT");

    log.mayRemove.complete(true);
    log.removed.get();
    while (table.timelines(BY_TIME).handle((_, failure) -> failure != null).get()) {
      Thread.onSpinWait();
    }

    assertThat(log.times()).containsExactly(FAR_AHEAD);
    assertThat(table.problem(BY_TIME)).isEmpty();
  }

  private void assume(Ttl ttl, long bytes) {
    IndexMemory memory = new IndexMemory(bytes);
    memory.count(List.of(table));
    table.assume(
        new EventTable.Duties(new Retention(Map.of(BY_TIME.order(), ttl)), Set.of(BY_TIME), memory),
        timer);
  }

  private static final class ShortPagedLog implements StoredTable, EventStore, EventLog {
    final CompletableFuture<Boolean> mayRemove = new CompletableFuture<>();
    final CompletableFuture<Boolean> removed = new CompletableFuture<>();
    volatile Runnable afterNextPage = () -> {};
    volatile int rowsPerPage = 2;
    private final NavigableMap<Long, Long> times = new TreeMap<>();
    private final List<Long> journal = new ArrayList<>();
    private long epoch;
    private long lastSerial;

    synchronized void append(long... added) {
      for (long time : added) {
        times.put(++lastSerial, time);
      }
    }

    synchronized void overwrite(long... loaded) {
      epoch++;
      times.clear();
      append(loaded);
    }

    synchronized List<Long> times() {
      return List.copyOf(times.values());
    }

    @Override
    public EventLog eventLog() {
      return this;
    }

    @Override
    public void scan(Consumer<Table> batches) {
      throw new AssertionError("an event table is read through its log");
    }

    @Override
    public synchronized CompletableFuture<Head> head() {
      return CompletableFuture.completedFuture(new Head(epoch, lastSerial, journal.size()));
    }

    @Override
    public synchronized Events after(long serial, int most) {
      Events page =
          find(
              times.tailMap(serial, false).keySet().stream()
                  .limit(Math.min(most, rowsPerPage))
                  .mapToLong(Long::longValue)
                  .toArray());
      afterNextPage.run();
      afterNextPage = () -> {};
      return page;
    }

    @Override
    public synchronized Events find(long[] serials) {
      long[] found = Arrays.stream(serials).filter(times::containsKey).toArray();
      TableBuilder rows = new TableBuilder(SCHEMA, found.length);
      Arrays.stream(found).forEach(serial -> rows.addRow(times.get(serial)));
      return new Events(found, rows.build());
    }

    @Override
    public synchronized long[] edited(long afterEdit, long lastEdit) {
      return journal.subList((int) afterEdit, (int) lastEdit).stream()
          .mapToLong(Long::longValue)
          .toArray();
    }

    @Override
    public void remove(long[] serials) {
      mayRemove.join();
      synchronized (this) {
        for (long serial : serials) {
          if (times.remove(serial) != null) {
            journal.add(serial);
          }
        }
      }
      removed.complete(true);
    }
  }
}
