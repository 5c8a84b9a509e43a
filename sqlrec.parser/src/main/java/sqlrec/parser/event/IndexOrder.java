package sqlrec.parser.event;

import java.util.List;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;

/**
 * How an index arranges rows: by key, then by time, then as they arrived.
 *
 * @param keys positions in the schema, ascending; none makes one group of all rows
 * @param time the position of the time column, or -1 for none
 */
public record IndexOrder(List<Integer> keys, int time) {
  public IndexOrder {
    keys = keys.stream().distinct().sorted().toList();
  }

  /** Whether a column of this type can be a time column. */
  public static boolean isTime(DataType type) {
    return type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.BIGINT;
  }

  /** Whether a column of this type can be part of a key. */
  public static boolean isKey(DataType type) {
    return type.parts().isEmpty();
  }
}
