package sqlrec.compiler.operator.key;

import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.TypeKind;

/**
 * Numbers the distinct cells of one column from 0, in the order first seen. NULL is one of them.
 */
public final class ColumnDictionary {
  private final LongDictionary numbers;
  private final @Nullable ObjectDictionary objects;
  private int nullNumber = -1;

  public ColumnDictionary(Column first) {
    objects =
        first.type().kind().storage() == TypeKind.Storage.OBJECT ? new ObjectDictionary() : null;
    numbers = new LongDictionary(objects == null ? first.size() : 0);
  }

  public int size() {
    return objects == null ? numbers.size() : objects.size();
  }

  /**
   * Each row's number. A cell not seen before gets the next one if {@code adding}, otherwise -1.
   */
  public int[] number(Column column, boolean adding) {
    int[] result = new int[column.size()];
    boolean isLong = column.type().kind().storage() == TypeKind.Storage.LONG;
    if (objects != null) {
      objects.number(column, adding, result);
    } else if (isLong && adding && !column.mayHaveNulls()) {
      numbers.addAll(column, result);
    } else {
      for (int row = 0; row < result.length; row++) {
        if (column.isNull(row)) {
          result[row] = ofNull(adding);
          continue;
        }
        // Adding zero makes -0.0 the same key as 0.0.
        long cell =
            isLong ? column.getLong(row) : Double.doubleToLongBits(column.getDouble(row) + 0.0);
        result[row] = adding ? numbers.add(cell) : numbers.find(cell);
      }
    }
    return result;
  }

  private int ofNull(boolean adding) {
    if (nullNumber < 0 && adding) {
      nullNumber = numbers.reserve();
    }
    return nullNumber;
  }
}
