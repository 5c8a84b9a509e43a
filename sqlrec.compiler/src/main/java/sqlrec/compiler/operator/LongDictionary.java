package sqlrec.compiler.operator;

/** Numbers distinct longs from 0, in the order first seen. Open addressing, with nothing boxed. */
final class LongDictionary {
  private long[] keys;

  /** An entry's number plus one, so that 0 is a free place. */
  private int[] numbers;

  private int size;

  LongDictionary(int expected) {
    int capacity = capacityFor(expected);
    keys = new long[capacity];
    numbers = new int[capacity];
  }

  static int capacityFor(int expected) {
    return Integer.highestOneBit(Math.clamp(expected, 2, Operator.BATCH_ROWS) * 4 - 1);
  }

  int size() {
    return size;
  }

  /** Takes the next number for something that is not a long, such as NULL. */
  int reserve() {
    return size++;
  }

  int add(long key) {
    int place = placeOf(key);
    if (numbers[place] != 0) {
      return numbers[place] - 1;
    }
    keys[place] = key;
    numbers[place] = ++size;
    if (size * 2 > keys.length) {
      grow();
    }
    return size - 1;
  }

  /** The key's number, or -1. */
  int find(long key) {
    return numbers[placeOf(key)] - 1;
  }

  private int placeOf(long key) {
    int mask = keys.length - 1;
    int place = (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
    while (numbers[place] != 0 && keys[place] != key) {
      place = (place + 1) & mask;
    }
    return place;
  }

  private void grow() {
    long[] oldKeys = keys;
    int[] oldNumbers = numbers;
    keys = new long[oldKeys.length * 2];
    numbers = new int[keys.length];
    for (int i = 0; i < oldKeys.length; i++) {
      if (oldNumbers[i] != 0) {
        int place = placeOf(oldKeys[i]);
        keys[place] = oldKeys[i];
        numbers[place] = oldNumbers[i];
      }
    }
  }
}
