package sqlrec.compiler.operator.key;

import java.util.Arrays;
import sqlrec.api.table.Column;

/** Finds the rows on which a value first occurs in its group, over any number of batches. */
public final class DistinctInGroups {
  private final KeyIndex values = new KeyIndex();

  /** For each group, one bit for each of the first 64 values. */
  private long[] seen = {};

  /** The pairs of a group and a later value. */
  private final LongDictionary pairs = new LongDictionary(0);

  /** About what it takes, without the objects that are its values. */
  public long bytes() {
    return values.bytes() + KeyIndex.ENTRY_BYTES * pairs.size();
  }

  /** Writes those rows of a batch into {@code rows}, and gives their number. */
  public int firstRows(int[] groups, int groupCount, Column[] value, int[] rows) {
    if (groupCount > seen.length) {
      seen = Arrays.copyOf(seen, Math.max(groupCount, seen.length * 2));
    }
    int[] numbers = values.add(value, rows.length);
    int count = 0;
    for (int row = 0; row < rows.length; row++) {
      int group = groups[row];
      int number = numbers[row];
      rows[count] = row;
      if (number < Long.SIZE) {
        count += (int) (~seen[group] >>> number) & 1;
        seen[group] |= 1L << number;
      } else {
        int next = pairs.size();
        count += pairs.add(((long) group << 32) | number) == next ? 1 : 0;
      }
    }
    return count;
  }
}
