package sqlrec.compiler.window;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.key.KeyIndex;

/**
 * Deals rows into chunks of whole partitions, each small enough for a processor's cache unless one
 * partition is not. A chunk keeps the order of its rows. So moving a column there or back follows a
 * few hundred streams, where sorting all rows at once would miss the cache on every cell.
 */
final class Chunks {
  static final int LEAST_ROWS = 1 << 15;

  /** For each distinct key, in each of its columns. */
  private static final long KEY_BYTES = 64;

  /** Each row's partition as a number, which sorts faster than its key. Dealt already. */
  final Column partitions;

  /** The first row of each chunk, and then the number of rows. */
  private final int[] starts;

  /** For each chunk, how many of its rows are history alone. They come first. */
  private final int[] unionRows;

  /** Where each row goes. */
  private final int[] targets;

  /** For each instance, its place among the instances of all chunks. */
  private final int[] instancePlaces;

  /** The operands begin with the keys. The rows from {@code firstInstance} on get results. */
  Chunks(Table operands, int keyCount, int firstInstance, QueryRun run) {
    int size = operands.rowCount();
    run.memory().hold((2 * Footprint.CELL + 3L * Integer.BYTES) * size);
    long[] numbers = new long[size];
    int[] chunkOf = new int[number(operands, keyCount, numbers, run)];
    for (long number : numbers) {
      chunkOf[(int) number]++;
    }
    int[] ends = new int[size / LEAST_ROWS + 2];
    int count = 0;
    for (int key = 0, rows = 0; key < chunkOf.length; key++) {
      count += count == 0 || rows - ends[count - 1] >= LEAST_ROWS ? 1 : 0;
      rows += chunkOf[key];
      ends[count] = rows;
      chunkOf[key] = count - 1;
    }
    starts = Arrays.copyOf(ends, count + 1);
    unionRows = new int[count];
    targets = new int[size];
    for (int row = 0; row < size; row++) {
      int chunk = chunkOf[(int) numbers[row]];
      targets[row] = ends[chunk]++;
      unionRows[chunk] += row < firstInstance ? 1 : 0;
    }
    int[] unionRowsSoFar = unionRows.clone();
    for (int chunk = 1; chunk < count; chunk++) {
      unionRowsSoFar[chunk] += unionRowsSoFar[chunk - 1];
    }
    instancePlaces = new int[size - firstInstance];
    for (int row = firstInstance; row < size; row++) {
      instancePlaces[row - firstInstance] =
          targets[row] - unionRowsSoFar[chunkOf[(int) numbers[row]]];
    }
    partitions = deal(Column.ofLongs(DataType.BIGINT, numbers, null, size));
  }

  /** Numbers the keys, and gives how many there are. */
  private static int number(Table operands, int keyCount, long[] numbers, QueryRun run) {
    KeyIndex index = new KeyIndex();
    Column[] keys = new Column[keyCount];
    for (int from = 0; from < numbers.length; from += Operator.BATCH_ROWS) {
      Table batch = operands.slice(from, from + Operator.BATCH_ROWS);
      Arrays.setAll(keys, batch::column);
      int known = index.size();
      int[] some = index.add(keys, batch.rowCount());
      for (int row = 0; row < batch.rowCount(); row++) {
        numbers[from + row] = some[row];
      }
      run.context().charge(batch.rowCount());
      run.memory().hold(KEY_BYTES * keyCount * (index.size() - known));
    }
    return index.size();
  }

  int count() {
    return unionRows.length;
  }

  /** The rows of a chunk, in a column that was dealt. */
  int[] rows(int chunk) {
    return IntStream.range(starts[chunk], starts[chunk + 1]).toArray();
  }

  int unionRows(int chunk) {
    return unionRows[chunk];
  }

  /** A column chunk by chunk. */
  Column deal(Column column) {
    if (count() < 2) {
      return column;
    }
    int size = targets.length;
    return switch (column.type().kind().storage()) {
      case LONG -> {
        long[] values = new long[size];
        for (int row = 0; row < size; row++) {
          values[targets[row]] = column.getLong(row);
        }
        yield Column.ofLongs(column.type(), values, dealNulls(column), size);
      }
      case DOUBLE -> {
        double[] values = new double[size];
        for (int row = 0; row < size; row++) {
          values[targets[row]] = column.getDouble(row);
        }
        yield Column.ofDoubles(column.type(), values, dealNulls(column), size);
      }
      case OBJECT -> {
        @Nullable Object[] values = new Object[size];
        for (int row = 0; row < size; row++) {
          values[targets[row]] = column.getObject(row);
        }
        yield Column.ofObjects(column.type(), values, size);
      }
    };
  }

  /** The instances' results in their first order, from the results of each chunk in turn. */
  Column gather(Column results) {
    return count() < 2 ? results : results.select(instancePlaces, instancePlaces.length);
  }

  private long @Nullable [] dealNulls(Column column) {
    if (!column.mayHaveNulls()) {
      return null;
    }
    long[] nulls = new long[(targets.length + 63) >>> 6];
    for (int row = 0; row < targets.length; row++) {
      nulls[targets[row] >>> 6] |= column.isNull(row) ? 1L << targets[row] : 0;
    }
    return nulls;
  }
}
