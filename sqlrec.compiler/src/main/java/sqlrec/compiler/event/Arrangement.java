package sqlrec.compiler.event;

import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Table;
import sqlrec.parser.event.IndexOrder;

/**
 * How an index in memory finds each row's key and time.
 *
 * @param order the table's index that it stands for, whose TTL keeps its rows
 * @param computed null if the key and the time are the columns of {@code order}
 */
public record Arrangement(IndexOrder order, @Nullable ComputedKeys computed) {
  /**
   * Where some rows belong.
   *
   * @param keys as {@link Timelines#keyOf} makes them; null for a row that is left out
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Places(@Nullable Object[] keys, long[] times) {}

  public static Arrangement of(IndexOrder order) {
    return new Arrangement(order, null);
  }

  public Places place(Table rows) {
    Places places = new Places(new Object[rows.rowCount()], new long[rows.rowCount()]);
    if (computed != null) {
      computed.place(rows, 0, places);
      return places;
    }
    for (int row = 0; row < rows.rowCount(); row++) {
      places.keys()[row] = Timelines.keyOf(rows, order.keys(), row);
      places.times()[row] = Timelines.timeOf(rows, order.time(), row);
    }
    return places;
  }
}
