package sqlrec.testkit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.connector.Writable;
import sqlrec.api.event.EventLog;
import sqlrec.api.event.EventStore;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** What every store's {@link EventLog} must do. */
public final class EventLogChecks {
  public static final Schema COLUMNS =
      Schema.of(new Field("k", DataType.VARCHAR), new Field("ts", DataType.BIGINT));

  private static final int WRITERS = 4;
  private static final int WRITES = 25;

  private EventLogChecks() {}

  /** A table with no key, as an event table. */
  public static TableDefinition indexed(TableDefinition table) {
    Map<String, String> options = new LinkedHashMap<>(table.options());
    options.put("index.by_k.by", table.schema().name(0));
    options.put("index.by_k.ts", table.schema().name(1));
    return new TableDefinition(
        table.database(), table.name(), table.schema(), table.keyColumn(), options);
  }

  /** Both are the same empty table of {@link #COLUMNS}, as two engines would open it. */
  public static void run(StoredTable one, StoredTable other) {
    EventLog log = requireNonNull(((EventStore) other).eventLog());
    Writable writer = (Writable) one;
    List<@Nullable Object> odd = Rows.row("é '\"\\ 😀", null);
    writer
        .insert(table(List.of(Rows.row("b", 9L), odd, Rows.row("b", 9L), Rows.row("a", 1L))))
        .join();
    EventLog.Head before = log.head().join();
    long[] serials = log.after(0, 10).serials();
    assertEquals(List.of(odd, Rows.row("b", 9L)), Rows.of(log.after(serials[0], 2).rows()));
    assertEquals(serials[3], before.lastSerial());

    writer.update(table(List.of(Rows.row("b", 9L))), table(List.of(Rows.row("c", 2L)))).join();
    writer.delete(table(List.of(Rows.row("a", 1L)))).join();
    log.remove(new long[] {serials[1], serials[3]});
    EventLog.Head after = log.head().join();
    assertEquals(before.epoch(), after.epoch());
    assertArrayEquals(
        new long[] {serials[0], serials[1], serials[3]},
        LongStream.of(requireNonNull(log.edited(before.lastEdit(), after.lastEdit())))
            .sorted()
            .toArray());
    assertArrayEquals(new long[] {serials[0], serials[2]}, log.find(serials).serials());
    assertEquals(List.of(Rows.row("c", 2L), Rows.row("b", 9L)), Rows.scan(other));

    followConcurrentWriters(List.of(writer, (Writable) other), log, after.lastSerial());
  }

  /** A reader that goes on from its last serial misses no row, however the writes interleave. */
  private static void followConcurrentWriters(
      List<Writable> writers, EventLog log, long lastSerial) {
    CompletableFuture<?> writing =
        CompletableFuture.allOf(
            IntStream.range(0, WRITERS)
                .mapToObj(
                    number ->
                        CompletableFuture.runAsync(
                            () -> {
                              for (long time = 0; time < WRITES; time++) {
                                writers
                                    .get(number % 2)
                                    .insert(table(List.of(Rows.row("w" + number, time))))
                                    .join();
                              }
                            },
                            Thread::startVirtualThread))
                .toArray(CompletableFuture[]::new));
    int seen = 0;
    long last = lastSerial;
    for (boolean isOver = false; !isOver; ) {
      isOver = writing.isDone();
      for (long serial : log.after(last, WRITERS * WRITES).serials()) {
        last = serial;
        seen++;
      }
    }
    writing.join();
    assertEquals(WRITERS * WRITES, seen);
  }

  private static Table table(List<List<@Nullable Object>> rows) {
    return Rows.table(COLUMNS, rows);
  }
}
