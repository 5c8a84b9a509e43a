package sqlrec.udf.table;

import sqlrec.api.table.Column;
import sqlrec.api.table.Table;

/**
 * The ids that an exposure filter drops. Whether an id is among them cannot be predicted, so the
 * test has no branch, except at the few slots that several ids wanted.
 */
final class SeenIntegers {
  private static final int MOST_IDS = 1 << 16;

  private final long[] slots;
  private final boolean[] overflowed;
  private final int shift;

  SeenIntegers(Column ids) {
    slots = new long[Integer.highestOneBit(Math.max(ids.size(), 1)) * 8];
    overflowed = new boolean[slots.length];
    shift = Long.numberOfLeadingZeros(slots.length - 1L);
    // Slot 0 is where the search for id 0 starts, so it must not look as if it held that.
    slots[0] = 1;
    boolean[] taken = new boolean[slots.length];
    for (int row = 0; row < ids.size(); row++) {
      long id = ids.getLong(row);
      int slot = firstSlot(id);
      for (; taken[slot] && slots[slot] != id; slot = next(slot)) {
        overflowed[slot] = true;
      }
      slots[slot] = id;
      taken[slot] = true;
    }
  }

  static boolean suits(Column ids) {
    return ids.type().kind().isInteger() && !ids.mayHaveNulls() && ids.size() <= MOST_IDS;
  }

  /** The rows whose id is not one of these. */
  Table dropFrom(Table input, Column ids) {
    int[] kept = new int[input.rowCount()];
    int count = 0;
    for (int row = 0; row < kept.length; row++) {
      long id = ids.getLong(row);
      int slot = firstSlot(id);
      while (overflowed[slot] && slots[slot] != id) {
        slot = next(slot);
      }
      long difference = slots[slot] ^ id;
      kept[count] = row;
      count += (int) ((difference | -difference) >>> 63);
    }
    return count == kept.length ? input : input.select(kept, count);
  }

  private int firstSlot(long id) {
    return (int) ((id * 0x9E3779B97F4A7C15L) >>> shift);
  }

  private int next(int slot) {
    return (slot + 1) & (slots.length - 1);
  }
}
