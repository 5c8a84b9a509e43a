package sqlrec.testkit;

import static org.junit.jupiter.api.Assertions.fail;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.FilteredScan;
import sqlrec.api.connector.KeyLookup;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.api.table.Values;

/** Tables as lists of rows, which tests can write down and compare. */
public final class Rows {
  private static final int MOST_SHOWN = 5;

  private Rows() {}

  public static List<@Nullable Object> row(@Nullable Object... cells) {
    return Arrays.asList(cells);
  }

  /** Cells are converted to their columns' types. */
  public static Table table(Schema schema, List<? extends List<? extends @Nullable Object>> rows) {
    TableBuilder table = new TableBuilder(schema, rows.size());
    for (List<? extends @Nullable Object> row : rows) {
      for (int column = 0; column < schema.size(); column++) {
        table.column(column).add(Values.convert(row.get(column), schema.type(column)));
      }
    }
    return table.build();
  }

  public static List<List<@Nullable Object>> of(Table table) {
    return IntStream.range(0, table.rowCount()).mapToObj(row -> row(table.row(row))).toList();
  }

  public static List<List<@Nullable Object>> scan(StoredTable table) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    table.scan(batch -> rows.addAll(of(batch)));
    return rows;
  }

  /** What the store gives for a filter, unchecked. */
  public static List<List<@Nullable Object>> scan(StoredTable table, Filter filter) {
    return scan(batches -> ((FilteredScan) table).scan(filter, batches));
  }

  /** The rows of each key. */
  public static List<List<List<@Nullable Object>>> lookup(
      StoredTable table, DataType keyType, List<?> keys) {
    ColumnBuilder column = new ColumnBuilder(keyType, keys.size());
    keys.forEach(key -> column.add(Values.convert(key, keyType)));
    KeyedRows found = ((KeyLookup) table).lookup(column.build()).join();
    List<List<@Nullable Object>> rows = of(found.rows());
    return IntStream.range(0, keys.size())
        .mapToObj(key -> rows.subList(found.start(key), found.end(key)))
        .toList();
  }

  /** Exactly the rows that pass a filter. */
  public static List<List<@Nullable Object>> passing(
      Filter filter, List<List<@Nullable Object>> rows) {
    List<List<@Nullable Object>> passed = new ArrayList<>();
    for (List<@Nullable Object> row : rows) {
      if (Filters.passes(filter, row)) {
        passed.add(row);
      }
    }
    return passed;
  }

  /** Order does not count, and repeats do. */
  static void assertSame(
      List<List<@Nullable Object>> expected, List<List<@Nullable Object>> actual, String what) {
    Map<List<@Nullable Object>, Integer> surplus = new HashMap<>();
    actual.forEach(row -> surplus.merge(row, 1, Integer::sum));
    expected.forEach(row -> surplus.merge(row, -1, Integer::sum));
    if (surplus.values().stream().anyMatch(count -> count != 0)) {
      fail(what + ": missing " + some(surplus, -1) + ", unexpected " + some(surplus, 1));
    }
  }

  private static List<List<@Nullable Object>> some(
      Map<List<@Nullable Object>, Integer> surplus, int sign) {
    return surplus.entrySet().stream()
        .filter(entry -> Integer.signum(entry.getValue()) == sign)
        .map(Map.Entry::getKey)
        .limit(MOST_SHOWN)
        .toList();
  }
}
