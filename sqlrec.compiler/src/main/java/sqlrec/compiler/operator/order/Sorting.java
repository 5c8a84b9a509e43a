package sqlrec.compiler.operator.order;

import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.HeldBatches;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;

/** Sorts, and with a {@code limit} holds only a bounded number of rows beyond it: a top-n. */
public record Sorting(Operator input, RowOrder order, long limit, Narrowing output)
    implements Operator.Whole {
  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public Table collect(QueryRun run) {
    long mark = run.memory().working();
    HeldBatches held = new HeldBatches(run.memory());
    input.stream(
        run,
        batch -> {
          if (held.rowCount() / 2 > Math.max(limit, BATCH_ROWS)) {
            Table rows = held.concat(input.schema());
            held.clear();
            held.add(best(run, rows, rows));
          }

          return held.add(batch);
        });
    Table rows = held.concat(input.schema());
    return run.memory().settle(mark, best(run, rows, output.apply(rows)));
  }

  private Table best(QueryRun run, Table rows, Table columns) {
    run.context().charge(rows.rowCount());
    int count = (int) Math.min(limit, rows.rowCount());
    long work = order.bytesToSort(rows);
    run.memory().hold(work);
    int[] sorted = order.sort(rows, count, run.context());
    run.memory().release(work);
    return columns.select(sorted, count);
  }
}
