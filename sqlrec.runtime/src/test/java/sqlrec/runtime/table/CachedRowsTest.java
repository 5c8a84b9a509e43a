package sqlrec.runtime.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

class CachedRowsTest {
  private static final Schema NO_COLUMNS = Schema.of();
  private static final KeyedRows NO_ROWS = new KeyedRows(Table.empty(NO_COLUMNS), new int[1]);
  private static final long NEVER = Long.MAX_VALUE;

  @Test
  void withRoomToSpareItActsAsAMapWhoseEntriesExpire() {
    compareWithMap(CachedRowsTest::number);
    compareWithMap(key -> Column.repeat(DataType.DOUBLE, key / 2.0, 1));
    // "Aa" and "BB" have the same hash.
    compareWithMap(
        key -> Column.repeat(DataType.VARCHAR, (key % 2 == 0 ? "Aa" : "BB") + key / 2, 1));
  }

  @Test
  void aKeyThatIsReadOutlastsAnyNumberThatAreNot() {
    CachedRows cached = new CachedRows(10);
    CachedRows.Entry hot = entry(number(-1), NEVER);
    cached.put(hot, 0);
    for (int key = 0; key < 1000; key++) {
      assertThat(find(cached, number(-1), 0)).isSameAs(hot);
      cached.put(entry(number(key), NEVER), 0);
      assertThat(cached.size()).isLessThanOrEqualTo(10);
    }
    assertThat(find(cached, number(999), 0)).isNotNull();
    assertThat(find(cached, number(0), 0)).isNull();
  }

  @Test
  void expiredEntriesMakeWayForNewOnes() {
    CachedRows cached = new CachedRows(1000);
    for (int key = 0; key < 100; key++) {
      cached.put(entry(number(key), 5), 0);
    }
    cached.put(entry(number(100), 10), 5);
    assertThat(cached.size()).isEqualTo(1);
  }

  private static void compareWithMap(IntFunction<Column> keys) {
    Random random = new Random(3);
    CachedRows cached = new CachedRows(1000);
    Map<Integer, CachedRows.Entry> entries = new HashMap<>();
    Map<Integer, Long> expiries = new HashMap<>();
    for (long now = 0; now < 20_000; now++) {
      int key = random.nextInt(500);
      Column column = keys.apply(key);
      switch (random.nextInt(4)) {
        case 0 -> {
          expiries.put(key, now + 2000);
          entries.put(key, entry(column, now + 2000));
          cached.put(entries.get(key), now);
        }
        case 1 -> {
          expiries.remove(key);
          cached.remove(column, 0);
        }
        default ->
            assertThat(find(cached, column, now))
                .isSameAs(expiries.getOrDefault(key, 0L) > now ? entries.get(key) : null);
      }
    }
  }

  private static Column number(int key) {
    return Column.repeat(DataType.BIGINT, (long) key * key * key, 1);
  }

  private static CachedRows.Entry entry(Column key, long expiresAt) {
    return new CachedRows.Entry(key, 0, NO_ROWS, new RowBlock.Layout(NO_COLUMNS), expiresAt);
  }

  private static RowBlock find(CachedRows cached, Column key, long now) {
    RowBlock[] found = new RowBlock[1];
    assertThat(cached.findAll(key, now, found)).isEqualTo(found[0] == null ? 1 : 0);
    return found[0];
  }
}
