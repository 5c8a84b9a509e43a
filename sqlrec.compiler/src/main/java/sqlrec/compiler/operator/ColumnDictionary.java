package sqlrec.compiler.operator;

import java.util.HashMap;
import java.util.Map;
import sqlrec.api.table.Column;
import sqlrec.api.table.TypeKind;

/**
 * Numbers the distinct cells of one column from 0, in the order first seen. NULL is one of them.
 */
final class ColumnDictionary {
  private final LongDictionary numbers;
  private final Map<Object, Integer> objects = new HashMap<>();
  private int nullNumber = -1;

  ColumnDictionary(Column first) {
    numbers =
        new LongDictionary(
            first.type().kind().storage() == TypeKind.Storage.OBJECT ? 0 : first.size());
  }

  int size() {
    return numbers.size();
  }

  /**
   * Each row's number. A cell not seen before gets the next one if {@code adding}, otherwise -1.
   */
  int[] number(Column column, boolean adding) {
    int[] result = new int[column.size()];
    switch (column.type().kind().storage()) {
      case LONG -> {
        for (int row = 0; row < result.length; row++) {
          result[row] = column.isNull(row) ? ofNull(adding) : ofLong(column.getLong(row), adding);
        }
      }
      case DOUBLE -> {
        for (int row = 0; row < result.length; row++) {
          // Adding zero makes -0.0 the same key as 0.0.
          result[row] =
              column.isNull(row)
                  ? ofNull(adding)
                  : ofLong(Double.doubleToLongBits(column.getDouble(row) + 0.0), adding);
        }
      }
      case OBJECT -> {
        for (int row = 0; row < result.length; row++) {
          Object cell = column.getObject(row);
          result[row] = cell == null ? ofNull(adding) : ofObject(cell, adding);
        }
      }
    }
    return result;
  }

  private int ofLong(long cell, boolean adding) {
    return adding ? numbers.add(cell) : numbers.find(cell);
  }

  private int ofObject(Object cell, boolean adding) {
    Integer known = objects.get(cell);
    if (known != null || !adding) {
      return known == null ? -1 : known;
    }
    int number = numbers.reserve();
    objects.put(cell, number);
    return number;
  }

  private int ofNull(boolean adding) {
    if (nullNumber < 0 && adding) {
      nullNumber = numbers.reserve();
    }
    return nullNumber;
  }
}
