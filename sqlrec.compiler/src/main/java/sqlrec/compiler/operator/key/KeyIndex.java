package sqlrec.compiler.operator.key;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import sqlrec.api.table.Column;

/**
 * Numbers the distinct values of a key from 0, in the order first seen, with NULL equal to NULL. A
 * key of several columns is numbered column by column, each pair of numbers being numbered in turn.
 */
public final class KeyIndex {
  /** What a dictionary takes for each key, with its free places and room to grow. */
  public static final long ENTRY_BYTES = 48;

  private final List<ColumnDictionary> cells = new ArrayList<>(2);
  private final List<LongDictionary> pairs = new ArrayList<>(0);
  private int size;

  public int size() {
    return size;
  }

  /** About what its dictionaries take, without the objects that are their keys. */
  public long bytes() {
    long entries = 0;
    for (int c = 0; c < cells.size(); c++) {
      entries += cells.get(c).size() + (c == 0 ? 0L : pairs.get(c - 1).size());
    }
    return ENTRY_BYTES * entries;
  }

  /** Each row's number, new keys included. With no columns, all rows have the same key. */
  public int[] add(Column[] key, int rowCount) {
    for (int c = cells.size(); c < key.length; c++) {
      cells.add(new ColumnDictionary(key[c]));
      if (c > 0) {
        pairs.add(new LongDictionary(rowCount));
      }
    }
    int[] numbers = number(key, rowCount, true);
    size =
        key.length == 0
            ? Math.max(size, Math.min(rowCount, 1))
            : key.length == 1 ? cells.getFirst().size() : pairs.getLast().size();
    return numbers;
  }

  /** Each row's number, or -1 for a key that was never added. */
  public int[] find(Column[] key, int rowCount) {
    if (size == 0) {
      int[] none = new int[rowCount];
      Arrays.fill(none, -1);
      return none;
    }
    return number(key, rowCount, false);
  }

  /** The row on which each number from {@code from} up to {@code to} first occurs. */
  public static int[] firstRows(int[] numbers, int from, int to) {
    int[] rows = new int[to - from];
    for (int row = 0, next = from; next < to; row++) {
      // No number exceeds the next one, so the sign tells a new one without a branch.
      rows[next - from] = row;
      next += (next - 1 - numbers[row]) >>> 31;
    }
    return rows;
  }

  private int[] number(Column[] key, int rowCount, boolean adding) {
    if (key.length == 0) {
      return new int[rowCount];
    }
    int[] numbers = cells.getFirst().number(key[0], adding);
    for (int c = 1; c < key.length; c++) {
      numbers = combine(numbers, cells.get(c).number(key[c], adding), pairs.get(c - 1), adding);
    }
    return numbers;
  }

  /** Overwrites {@code second} with the numbers of the pairs. */
  private static int[] combine(int[] first, int[] second, LongDictionary known, boolean adding) {
    for (int row = 0; row < second.length; row++) {
      long pair = ((long) first[row] << 32) | Integer.toUnsignedLong(second[row]);
      second[row] = adding ? known.add(pair) : known.find(pair);
    }
    return second;
  }
}
