package sqlrec.compiler.operator.order;

import sqlrec.api.connector.SqlQuery;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;

/** An {@code ORDER BY} clause between rows of different batches, as a merge needs it. */
public record MergeOrder(RowOrder order) implements SqlQuery.RowOrder {
  @Override
  public int compare(Table left, int leftRow, Table right, int rightRow) {
    for (int i = 0; i < order.keys().size(); i++) {
      RowOrder.Key key = order.keys().get(i);
      Column one = left.column(key.column());
      Column other = right.column(key.column());
      int nulls = Boolean.compare(one.isNull(leftRow), other.isNull(rightRow));
      if (nulls != 0) {
        return key.nullsFirst() ? -nulls : nulls;
      }
      int rank = one.isNull(leftRow) ? 0 : compare(one, leftRow, other, rightRow);
      if (rank != 0) {
        return key.descending() ? -rank : rank;
      }
    }
    return 0;
  }

  private static int compare(Column left, int leftRow, Column right, int rightRow) {
    return switch (left.type().kind().storage()) {
      case LONG -> Long.compare(left.getLong(leftRow), right.getLong(rightRow));
      case DOUBLE -> CellOrder.compareDoubles(left.getDouble(leftRow), right.getDouble(rightRow));
      case OBJECT -> CellOrder.compare(left.getObject(leftRow), right.getObject(rightRow));
    };
  }
}
