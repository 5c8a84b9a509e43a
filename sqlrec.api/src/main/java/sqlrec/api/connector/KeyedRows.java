package sqlrec.api.connector;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;

/** The answer to a lookup: the rows of each key in storage order, the keys in the order asked. */
public final class KeyedRows {
  private final Table rows;
  private final int[] ends;

  /** Takes the array over; {@code ends[k]} is the number of rows of keys 0 to k together. */
  public KeyedRows(Table rows, int[] ends) {
    this.rows = rows;
    this.ends = ends;
  }

  /**
   * Puts rows in the order of the keys. A row whose key is not exactly one of them is left out, as
   * when a store ignores case.
   */
  public static KeyedRows group(Column keys, Table rows, int keyColumn) {
    Map<@Nullable Object, Integer> positions = HashMap.newHashMap(keys.size());
    for (int key = 0; key < keys.size(); key++) {
      positions.put(keys.get(key), key);
    }
    int[] owners = new int[rows.rowCount()];
    int[] next = new int[keys.size()];
    for (int row = 0; row < owners.length; row++) {
      owners[row] = positions.getOrDefault(rows.column(keyColumn).get(row), -1);
      if (owners[row] >= 0) {
        next[owners[row]]++;
      }
    }
    int total = 0;
    for (int key = 0; key < next.length; key++) {
      int count = next[key];
      next[key] = total;
      total += count;
    }
    int[] order = new int[total];
    for (int row = 0; row < owners.length; row++) {
      if (owners[row] >= 0) {
        order[next[owners[row]]++] = row;
      }
    }
    return new KeyedRows(rows.select(order, total), next);
  }

  public Table rows() {
    return rows;
  }

  /** The first row of a key. */
  public int start(int key) {
    return key == 0 ? 0 : ends[key - 1];
  }

  /** One past the last row of a key. */
  public int end(int key) {
    return ends[key];
  }
}
