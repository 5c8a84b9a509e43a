package sqlrec.udf.table;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Values;

/**
 * Numbers distinct values from 0, in the order first seen, comparing them as text. NULL equals only
 * NULL. Integers have the same text exactly when they are equal, so they are never converted.
 */
public final class KeyIndex {
  public static final int ABSENT = -1;

  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** Null when all keys are integers. */
  private final @Nullable Map<String, Integer> texts;

  /** Open addressing, at most a quarter full so that most misses take one probe. */
  private long[] keys;

  /** The number of the key in each slot, plus one; 0 marks a free slot. */
  private int[] numbers;

  private int nullNumber = ABSENT;
  private int size;

  /** An index for values of two types, which may be the same. */
  public KeyIndex(DataType one, DataType other, int expectedSize) {
    boolean integers = one.kind().isInteger() && other.kind().isInteger();
    int slots = integers ? Integer.highestOneBit(Math.clamp(expectedSize, 4, 1 << 16) - 1) * 8 : 0;
    texts = integers ? null : HashMap.newHashMap(expectedSize);
    keys = new long[slots];
    numbers = new int[slots];
  }

  public int size() {
    return size;
  }

  /** The cell's number, which is the former {@link #size} if its value is new. */
  public int add(Column column, int row) {
    if (column.isNull(row)) {
      if (nullNumber == ABSENT) {
        nullNumber = size++;
      }
      return nullNumber;
    }
    return texts == null
        ? addInteger(column.getLong(row))
        : add(requireNonNull(column.get(row)), column.type());
  }

  /** Like {@link #add(Column, int)}, for a boxed value. */
  public int add(Object value, DataType type) {
    if (texts == null) {
      return addInteger(((Number) value).longValue());
    }
    Integer known = texts.putIfAbsent(text(value, type), size);
    return known == null ? size++ : known;
  }

  public boolean contains(Column column, int row) {
    return numberOf(column, row) != ABSENT;
  }

  /** The cell's number, or {@link #ABSENT} if its value was never added. */
  public int numberOf(Column column, int row) {
    if (column.isNull(row)) {
      return nullNumber;
    }
    return texts == null
        ? numbers[slotOf(column.getLong(row))] - 1
        : texts.getOrDefault(text(requireNonNull(column.get(row)), column.type()), ABSENT);
  }

  private static String text(Object value, DataType type) {
    return value instanceof String text ? text : Values.text(value, type);
  }

  private int addInteger(long key) {
    int slot = slotOf(key);
    if (numbers[slot] != 0) {
      return numbers[slot] - 1;
    }
    keys[slot] = key;
    numbers[slot] = ++size;
    if (size > keys.length / 4) {
      grow();
    }
    return size - 1;
  }

  /** The slot that holds the key, or else the free one that would. */
  private int slotOf(long key) {
    int mask = keys.length - 1;
    int slot = (int) ((key * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(mask));
    while (numbers[slot] != 0 && keys[slot] != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    long[] oldKeys = keys;
    int[] oldNumbers = numbers;
    keys = new long[oldKeys.length * 2];
    numbers = new int[keys.length];
    for (int i = 0; i < oldKeys.length; i++) {
      if (oldNumbers[i] != 0) {
        int slot = slotOf(oldKeys[i]);
        keys[slot] = oldKeys[i];
        numbers[slot] = oldNumbers[i];
      }
    }
  }
}
