package sqlrec.compiler.operator.key;

import java.util.Arrays;
import sqlrec.api.table.Column;
import sqlrec.compiler.operator.Operator;

/** Numbers distinct longs from 0, in the order first seen. Open addressing, with nothing boxed. */
final class LongDictionary {
  /** A key's number plus one, so that 0 is a free place. */
  private int[] places;

  /** By number. */
  private long[] keys;

  private int size;

  LongDictionary(int expected) {
    keys = new long[Math.clamp(expected, 1, Operator.BATCH_ROWS)];
    places = new int[placesFor(keys.length)];
  }

  /** At most a third of the places are taken, since each collision is a mispredicted branch. */
  static int placesFor(int keyCount) {
    return (int) Math.min(Long.highestOneBit(keyCount * 3L) * 2, 1 << 30);
  }

  static int firstPlace(long key, int placeCount) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(placeCount - 1L));
  }

  int size() {
    return size;
  }

  /** Takes the next number for something that is not a long, such as NULL. */
  int reserve() {
    makeRoom();
    return size++;
  }

  int add(long key) {
    makeRoom();
    int place = placeOf(key, places, keys);
    if (places[place] == 0) {
      keys[size] = key;
      places[place] = ++size;
    }
    return places[place] - 1;
  }

  /** Like {@link #add} for each cell of a column of longs that has no NULL. */
  void addAll(Column column, int[] numbers) {
    for (int row = 0; row < numbers.length; ) {
      makeRoom();
      row = addRun(column, numbers, row, Math.min(numbers.length, row + keys.length - size));
    }
  }

  /** Has room for every row, so that the loop calls nothing and keeps its state in registers. */
  private int addRun(Column column, int[] numbers, int start, int end) {
    int[] taken = places;
    long[] known = keys;
    int count = size;
    for (int row = start; row < end; row++) {
      long key = column.getLong(row);
      int place = firstPlace(key, taken.length);
      // The key stands at the next number, so a free place and a match end the search alike.
      known[count] = key;
      int number = numberAt(taken[place], count);
      while (known[number] != key) {
        place = (place + 1) & (taken.length - 1);
        number = numberAt(taken[place], count);
      }
      taken[place] = number + 1;
      numbers[row] = number;
      count += (count - 1 - number) >>> 31;
    }
    size = count;
    return end;
  }

  /** The number in a place, or {@code next} if it is free, without a branch. */
  private static int numberAt(int held, int next) {
    return held - 1 + (((held - 1) >> 31) & (next + 1));
  }

  /** The key's number, or -1. */
  int find(long key) {
    return places[placeOf(key, places, keys)] - 1;
  }

  private static int placeOf(long key, int[] places, long[] keys) {
    int place = firstPlace(key, places.length);
    while (places[place] != 0 && keys[places[place] - 1] != key) {
      place = (place + 1) & (places.length - 1);
    }
    return place;
  }

  private void makeRoom() {
    if (size == keys.length) {
      grow();
    }
  }

  private void grow() {
    int[] old = places;
    keys = Arrays.copyOf(keys, Math.multiplyExact(size, 2));
    places = new int[placesFor(keys.length)];
    for (int held : old) {
      if (held != 0) {
        places[placeOf(keys[held - 1], places, keys)] = held;
      }
    }
  }
}
