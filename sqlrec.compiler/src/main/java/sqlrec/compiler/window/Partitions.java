package sqlrec.compiler.window;

import java.util.Arrays;
import java.util.stream.Stream;
import sqlrec.api.Cancellation;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.operator.order.CellOrder;
import sqlrec.compiler.operator.order.RowOrder;

/** A table sorted for one window. A place is a row's position in that order. */
final class Partitions {
  final Table rows;

  /** The input row at each place. */
  final int[] order;

  /** For each place, the first place of its partition and one past the last. */
  final int[] start;

  final int[] end;

  /** The same for the rows that tie with it. */
  final int[] peerStart;

  final int[] peerEnd;

  Partitions(Table input, RowOrder partitionBy, RowOrder orderBy, Cancellation cancellation) {
    RowOrder both =
        new RowOrder(Stream.concat(partitionBy.keys().stream(), orderBy.keys().stream()).toList());
    order = both.sort(input, cancellation);
    rows = input.select(order, order.length);
    start = new int[order.length];
    end = new int[order.length];
    peerStart = new int[order.length];
    peerEnd = new int[order.length];
    findRuns(partitionBy, start, end);
    findRuns(both, peerStart, peerEnd);
  }

  int size() {
    return order.length;
  }

  private void findRuns(RowOrder by, int[] starts, int[] ends) {
    Column[] keys = by.keys().stream().map(key -> rows.column(key.column())).toArray(Column[]::new);
    for (int from = 0, to = 1; from < size(); from = to++) {
      while (to < size() && ties(keys, from, to)) {
        to++;
      }
      Arrays.fill(starts, from, to, from);
      Arrays.fill(ends, from, to, to);
    }
  }

  private static boolean ties(Column[] keys, int one, int other) {
    for (Column key : keys) {
      boolean isEqual =
          (key.isNull(one) || key.isNull(other))
              ? key.isNull(one) == key.isNull(other)
              : key.type().kind().storage() == TypeKind.Storage.LONG
                  ? key.getLong(one) == key.getLong(other)
                  : CellOrder.compare(key.get(one), key.get(other)) == 0;
      if (!isEqual) {
        return false;
      }
    }
    return true;
  }
}
