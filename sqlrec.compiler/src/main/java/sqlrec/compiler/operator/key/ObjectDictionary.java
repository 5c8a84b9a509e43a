package sqlrec.compiler.operator.key;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;

/** Numbers distinct objects from 0, in the order first seen. NULL is one of them. */
final class ObjectDictionary {
  private static final int REMEMBERED = 64;

  private final Map<@Nullable Object, Integer> numbers = new HashMap<>();

  /** A column of few values mostly repeats the same objects, which are found here by identity. */
  private final @Nullable Object[] recent = new Object[REMEMBERED];

  private final int[] recentNumbers = new int[REMEMBERED];

  int size() {
    return numbers.size();
  }

  /** A cell not seen before gets the next number if {@code adding}, otherwise -1. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  void number(Column column, boolean adding, int[] result) {
    for (int row = 0; row < result.length; row++) {
      Object cell = column.getObject(row);
      if (!(cell instanceof String text)) {
        result[row] = numberOf(cell, adding);
        continue;
      }
      int place = LongDictionary.firstPlace(text.hashCode(), REMEMBERED);
      int number = recent[place] == cell ? recentNumbers[place] : -1;
      if (number < 0) {
        number = numberOf(cell, adding);
        recent[place] = cell;
        recentNumbers[place] = number;
      }
      result[row] = number;
    }
  }

  private int numberOf(@Nullable Object cell, boolean adding) {
    Integer known = adding ? numbers.putIfAbsent(cell, numbers.size()) : numbers.get(cell);
    return known != null ? known : adding ? numbers.size() - 1 : -1;
  }
}
