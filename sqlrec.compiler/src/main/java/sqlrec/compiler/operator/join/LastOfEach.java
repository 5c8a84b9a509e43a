package sqlrec.compiler.operator.join;

import sqlrec.api.table.Column;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.order.RowOrder;

/** Sorts its input, and keeps the last row for each value of the first key, which is a number. */
public record LastOfEach(Operator input, RowOrder order, Narrowing output)
    implements Operator.Whole {
  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public Table collect(QueryRun run) {
    Table rows = input.collect(run);
    run.context().charge(rows.rowCount());
    run.memory().hold(order.bytesToSort(rows));
    int[] sorted = order.sort(rows, run.context());
    Column numbers = rows.column(order.keys().getFirst().column());
    int count = 0;
    for (int i = 0; i < sorted.length; i++) {
      if (i + 1 == sorted.length || numbers.getLong(sorted[i]) != numbers.getLong(sorted[i + 1])) {
        sorted[count++] = sorted[i];
      }
    }
    return output.apply(rows).select(sorted, count);
  }
}
