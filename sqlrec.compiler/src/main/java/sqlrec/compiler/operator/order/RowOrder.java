package sqlrec.compiler.operator.order;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import sqlrec.api.Cancellation;
import sqlrec.api.table.Column;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.operator.Batches;
import sqlrec.compiler.operator.key.ColumnDictionary;
import sqlrec.compiler.operator.key.KeyIndex;

/** An {@code ORDER BY} clause. Ties keep their input order. */
public record RowOrder(List<Key> keys) {
  /** One sort key. */
  public record Key(int column, boolean descending, boolean nullsFirst) {}

  /** About what sorting the table takes. */
  public long bytesToSort(Table table) {
    long perRow = 2 * Footprint.CELL;
    for (int i = 0; i < keys.size(); i++) {
      boolean isRanked =
          table.schema().type(keys.get(i).column()).kind().storage() == TypeKind.Storage.OBJECT;
      perRow += Footprint.CELL + (isRanked ? KeyIndex.ENTRY_BYTES : 0);
    }
    return perRow * table.rowCount();
  }

  /** The table's row numbers, in order. */
  public int[] sort(Table table, Cancellation cancellation) {
    return sort(table, table.rowCount(), cancellation);
  }

  /** The table's row numbers, of which only the first {@code limit} need be in order. */
  public int[] sort(Table table, int limit, Cancellation cancellation) {
    if (keys.isEmpty() || limit == 0 || table.rowCount() < 2) {
      return Batches.range(table.rowCount());
    }
    Words words = new Words();
    for (Key key : keys) {
      Column column = table.column(key.column());
      long[] ranks = ranks(column);
      if (column.mayHaveNulls()) {
        words.add(takeNulls(column, ranks), key.nullsFirst());
      }
      words.add(ranks, key.descending());
      cancellation.checkCancelled();
    }
    return BucketSort.sort(words.packed, table.rowCount(), limit, cancellation);
  }

  /** Sort keys, with as many in each long as fit. */
  private static final class Words {
    private final List<long[]> packed = new ArrayList<>(2);
    private int freeBits;

    /** Takes the array over. */
    void add(long[] ranks, boolean descending) {
      long least = Long.MAX_VALUE;
      long most = Long.MIN_VALUE;
      for (long rank : ranks) {
        least = Math.min(least, rank);
        most = Math.max(most, rank);
      }
      int bits = BucketSort.bitsOf(most - least);
      // Complementing reverses the order. A key that needs the sign bit stays where it is.
      long flip = descending ? -1 : 0;
      long origin = bits == Long.SIZE ? 0 : descending ? ~most : least;
      if (packed.isEmpty() || bits > freeBits) {
        for (int row = 0; row < ranks.length; row++) {
          ranks[row] = (ranks[row] ^ flip) - origin;
        }
        packed.add(ranks);
        freeBits = Math.max(0, Long.SIZE - 1 - bits);
      } else if (bits > 0) {
        long[] word = packed.getLast();
        for (int row = 0; row < ranks.length; row++) {
          word[row] = (word[row] << bits) | ((ranks[row] ^ flip) - origin);
        }
        freeBits -= bits;
      }
    }
  }

  /** Longs that sort as the cells do. That of a NULL is arbitrary. */
  private static long[] ranks(Column column) {
    long[] ranks = new long[column.size()];
    switch (column.type().kind().storage()) {
      case LONG -> {
        for (int row = 0; row < ranks.length; row++) {
          ranks[row] = column.getLong(row);
        }
      }
      case DOUBLE -> {
        for (int row = 0; row < ranks.length; row++) {
          long bits = Double.doubleToLongBits(column.getDouble(row) + 0.0);
          ranks[row] = bits ^ ((bits >> 63) & Long.MAX_VALUE);
        }
      }
      case OBJECT -> rankObjects(column, ranks);
    }
    return ranks;
  }

  /** Gives 1 for each NULL and 0 for the rest, and makes the ranks of all NULLs equal. */
  private static long[] takeNulls(Column column, long[] ranks) {
    long[] nulls = new long[ranks.length];
    for (int row = 0; row < ranks.length; row++) {
      if (column.isNull(row)) {
        nulls[row] = 1;
        ranks[row] = 0;
      }
    }
    return nulls;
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
}
