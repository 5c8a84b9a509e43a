package sqlrec.compiler.expression;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.compiler.operator.order.CellOrder;

/** Compares rows field by field. The result is unknown where a NULL could decide it either way. */
final class RowComparison {
  private RowComparison() {}

  static ScalarCall call(SqlKind kind, DataType row) {
    return new ScalarCall(
        DataType.BOOLEAN,
        List.of(row, row),
        true,
        (context, rows) ->
            test(kind, (List<?>) requireNonNull(rows[0]), (List<?>) requireNonNull(rows[1])));
  }

  private static @Nullable Boolean test(SqlKind kind, List<?> left, List<?> right) {
    boolean equality = kind == SqlKind.EQUALS || kind == SqlKind.NOT_EQUALS;
    boolean sawNull = false;
    int order = 0;
    for (int i = 0; i < left.size() && order == 0 && (equality || !sawNull); i++) {
      if (left.get(i) == null || right.get(i) == null) {
        sawNull = true;
      } else {
        order = CellOrder.compare(left.get(i), right.get(i));
      }
    }
    if (order == 0 && sawNull) {
      return null;
    }
    return switch (kind) {
      case EQUALS -> order == 0;
      case NOT_EQUALS -> order != 0;
      case LESS_THAN -> order < 0;
      case LESS_THAN_OR_EQUAL -> order <= 0;
      case GREATER_THAN -> order > 0;
      default -> order >= 0;
    };
  }
}
