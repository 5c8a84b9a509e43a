package sqlrec.compiler.event;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Table;
import sqlrec.compiler.query.Query;

/** Expressions that give a stored row's key and time. Those that are alike share one index. */
public final class ComputedKeys {
  private final Query query;
  private final List<Integer> keys;
  private final int time;
  private final List<Object> identity;
  private final String shown;

  /**
   * Wraps a plan.
   *
   * @param query makes the keys, and then any time, of the rows in slot 0
   * @param identity equal for expressions that are alike, and that call the same bundles' code
   */
  public ComputedKeys(Query query, int keyCount, List<Object> identity, String shown) {
    this.query = query;
    this.keys = IntStream.range(0, keyCount).boxed().toList();
    this.time = query.schema().size() > keyCount ? keyCount : -1;
    this.identity = List.of(keyCount, identity);
    this.shown = shown;
  }

  /**
   * Fills the places from {@code first} on. A row on which an expression fails is left out: a
   * request with such values fails by itself, and one bad event must not stop all others.
   */
  void place(Table rows, int first, Arrangement.Places places) {
    Table values;
    try {
      values = query.start(new NoRequest(rows)).result();
    } catch (RuntimeException badRow) {
      int half = rows.rowCount() / 2;
      if (half > 0) {
        place(rows.slice(0, half), first, places);
        place(rows.slice(half, rows.rowCount()), first + half, places);
      }
      return;
    }
    for (int row = 0; row < values.rowCount(); row++) {
      places.keys()[first + row] = Timelines.keyOf(values, keys, row);
      places.times()[first + row] = Timelines.timeOf(values, time, row);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ComputedKeys computed && identity.equals(computed.identity);
  }

  @Override
  public int hashCode() {
    return identity.hashCode();
  }

  /** The expressions, in SQL's notation. */
  @Override
  public String toString() {
    return shown;
  }
}
