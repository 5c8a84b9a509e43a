package sqlrec.compiler.operator.order;

import java.util.List;
import sqlrec.api.Cancellation;
import sqlrec.compiler.operator.Batches;

/**
 * A stable sort of rows by keys that are longs. It deals rows into about as many buckets as there
 * are rows, so it needs few comparisons, whose outcomes a processor cannot predict. It leaves alone
 * the buckets beyond a limit, and reads a later key only where the earlier ones tie.
 */
final class BucketSort {
  private static final int MOST_INSERTED = 20;
  private static final int MOST_BUCKET_BITS = 12;

  private final List<long[]> keys;
  private final int limit;
  private final Cancellation cancellation;
  private final int[] rows;
  private final int[] spareRows;

  /** Beside each of {@link #rows}, the key that it is being sorted by. */
  private final long[] values;

  private final long[] spareValues;

  private BucketSort(List<long[]> keys, int size, int limit, Cancellation cancellation) {
    this.keys = keys;
    this.limit = limit;
    this.cancellation = cancellation;
    this.rows = Batches.range(size);
    this.values = keys.getFirst();
    this.spareRows = new int[size];
    this.spareValues = new long[size];
  }

  /** All row numbers, of which the first {@code limit} are in order. Overwrites the first key. */
  static int[] sort(List<long[]> keys, int size, int limit, Cancellation cancellation) {
    BucketSort sorting = new BucketSort(keys, size, limit, cancellation);
    sorting.sortBy(0, 0, size);
    return sorting.rows;
  }

  private void sortBy(int key, int start, int end) {
    sortValues(start, end);
    if (key + 1 == keys.size()) {
      return;
    }
    long[] nextKey = keys.get(key + 1);
    for (int from = start, to = start; from < Math.min(end, limit); from = to) {
      while (to < end && values[to] == values[from]) {
        to++;
      }
      if (to - from > 1) {
        for (int i = from; i < to; i++) {
          values[i] = nextKey[rows[i]];
        }
        sortBy(key + 1, from, to);
      }
    }
  }

  private void sortValues(int start, int end) {
    if (end - start <= MOST_INSERTED) {
      insert(start, end);
      return;
    }
    cancellation.checkCancelled();
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int i = start; i < end; i++) {
      least = Math.min(least, values[i]);
      most = Math.max(most, values[i]);
    }
    int bucketBits = Math.min(bitsOf(end - start) + 1, MOST_BUCKET_BITS);
    int shift = Math.max(0, bitsOf(most - least) - bucketBits);
    int[] ends = new int[(int) ((most - least) >>> shift) + 1];
    int fullest = deal(start, end, least, shift, ends);
    if (shift == 0) {
      return;
    }
    if (fullest <= MOST_INSERTED) {
      insert(start, end <= limit ? end : ends[(int) ((values[limit - 1] - least) >>> shift)]);
      return;
    }
    for (int bucket = 0, from = start; from < Math.min(end, limit); from = ends[bucket++]) {
      if (ends[bucket] - from > 1) {
        sortValues(from, ends[bucket]);
      }
    }
  }

  /** Moves rows to their buckets, notes where each ends, and gives the size of the fullest. */
  private int deal(int start, int end, long least, int shift, int[] ends) {
    System.arraycopy(values, start, spareValues, start, end - start);
    System.arraycopy(rows, start, spareRows, start, end - start);
    for (int i = start; i < end; i++) {
      ends[(int) ((spareValues[i] - least) >>> shift)]++;
    }
    int fullest = 0;
    for (int bucket = 0, place = start; bucket < ends.length; bucket++) {
      int count = ends[bucket];
      fullest = Math.max(fullest, count);
      ends[bucket] = place;
      place += count;
    }
    for (int i = start; i < end; i++) {
      int place = ends[(int) ((spareValues[i] - least) >>> shift)]++;
      values[place] = spareValues[i];
      rows[place] = spareRows[i];
    }
    return fullest;
  }

  private void insert(int start, int end) {
    for (int i = start + 1; i < end; i++) {
      long value = values[i];
      if (values[i - 1] > value) {
        int row = rows[i];
        int place = i;
        do {
          values[place] = values[place - 1];
          rows[place] = rows[place - 1];
        } while (--place > start && values[place - 1] > value);
        values[place] = value;
        rows[place] = row;
      }
    }
  }

  static int bitsOf(long unsigned) {
    return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
  }
}
