package sqlrec.compiler.operator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import sqlrec.api.Cancellation;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;

/** An {@code ORDER BY} clause. Ties keep their input order. */
public record RowOrder(List<Key> keys) {
  /** One sort key. */
  public record Key(int column, boolean descending, boolean nullsFirst) {}

  /** The table's row numbers, in order. */
  public int[] sort(Table table, Cancellation cancellation) {
    int size = table.rowCount();
    List<long[]> ranks = new ArrayList<>(keys.size());
    for (Key key : keys) {
      addRanks(table.column(key.column()), key, ranks, cancellation);
    }
    int rowBits = bitsOf(size);
    int[] order = Batches.range(size);
    // Least significant key first, with as many keys in each pass as fit in a long beside the row.
    long[] packed = new long[size];
    int usedBits = rowBits;
    for (long[] rank : ranks.reversed()) {
      int bits = rebase(rank);
      if (bits + rowBits >= Long.SIZE) {
        bits = densify(rank);
      }
      if (usedBits + bits >= Long.SIZE) {
        order = sortPacked(packed, order, rowBits);
        usedBits = rowBits;
        cancellation.checkCancelled();
      }
      for (int i = 0; i < size; i++) {
        packed[i] |= rank[order[i]] << usedBits;
      }
      usedBits += bits;
    }
    return sortPacked(packed, order, rowBits);
  }

  /** Sorts by the packed keys and then by place, and leaves {@code packed} all zero. */
  private static int[] sortPacked(long[] packed, int[] order, int rowBits) {
    for (int i = 0; i < packed.length; i++) {
      packed[i] |= i;
    }
    Arrays.sort(packed);
    int[] sorted = new int[order.length];
    for (int i = 0; i < sorted.length; i++) {
      sorted[i] = order[(int) (packed[i] & ((1L << rowBits) - 1))];
      packed[i] = 0;
    }
    return sorted;
  }

  /**
   * Turns a key into longs that sort the same way: one for the place of NULLs, one for the value.
   */
  private static void addRanks(
      Column column, Key key, List<long[]> ranks, Cancellation cancellation) {
    long[] values = new long[column.size()];
    switch (column.type().kind().storage()) {
      case LONG -> Arrays.setAll(values, column::getLong);
      case DOUBLE ->
          Arrays.setAll(
              values,
              row -> {
                long bits = Double.doubleToLongBits(column.getDouble(row) + 0.0);
                return bits ^ ((bits >> 63) & Long.MAX_VALUE);
              });
      case OBJECT -> rankObjects(column, values);
    }
    cancellation.checkCancelled();
    if (key.descending()) {
      for (int row = 0; row < values.length; row++) {
        values[row] = ~values[row];
      }
    }
    if (column.mayHaveNulls()) {
      long[] nulls = new long[values.length];
      for (int row = 0; row < values.length; row++) {
        nulls[row] = column.isNull(row) == key.nullsFirst() ? 0 : 1;
        values[row] = column.isNull(row) ? 0 : values[row];
      }
      ranks.add(nulls);
    }
    ranks.add(values);
  }

  private static void rankObjects(Column column, long[] values) {
    ColumnDictionary dictionary = new ColumnDictionary(column);
    int[] numbers = dictionary.number(column, true);
    Integer[] distinct =
        Arrays.stream(KeyIndex.firstRows(numbers, 0, dictionary.size()))
            .boxed()
            .toArray(Integer[]::new);
    Arrays.sort(
        distinct,
        (left, right) -> CellOrder.compare(column.getObject(left), column.getObject(right)));
    int[] rankOfNumber = new int[distinct.length];
    for (int rank = 0; rank < distinct.length; rank++) {
      rankOfNumber[numbers[distinct[rank]]] = rank;
    }
    Arrays.setAll(values, row -> rankOfNumber[numbers[row]]);
  }

  /**
   * Gives the bits that the values need above their least, and subtracts it unless that overflows.
   */
  private static int rebase(long[] values) {
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (long value : values) {
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
    int bits = bitsOf(most - least);
    for (int i = 0; i < values.length && bits < Long.SIZE; i++) {
      values[i] -= least;
    }
    return bits;
  }

  /** Replaces each value by a place among the sorted values, and gives the bits that those need. */
  private static int densify(long[] values) {
    long[] sorted = values.clone();
    Arrays.sort(sorted);
    Arrays.setAll(values, i -> Arrays.binarySearch(sorted, values[i]));
    return bitsOf(values.length);
  }

  private static int bitsOf(long unsigned) {
    return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
  }
}
