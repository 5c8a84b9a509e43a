package sqlrec.compiler.operator;

import java.util.ArrayList;
import java.util.List;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** Sorts, and with a {@code limit} holds only a bounded number of rows beyond it: a top-n. */
public record Sorting(Operator input, RowOrder order, long limit, Narrowing output)
    implements Operator.Whole {
  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public Table collect(QueryRun run) {
    List<Table> held = new ArrayList<>(1);
    long[] heldRows = {0};
    input.stream(
        run,
        batch -> {
          if (heldRows[0] / 2 > Math.max(limit, BATCH_ROWS)) {
            Table rows = Table.concat(input.schema(), held);
            held.clear();
            held.add(best(run, rows, rows));
            heldRows[0] = limit;
          }
          heldRows[0] += batch.rowCount();
          return held.add(batch);
        });
    Table rows = Table.concat(input.schema(), held);
    return best(run, rows, output.apply(rows));
  }

  private Table best(QueryRun run, Table rows, Table columns) {
    run.context().charge(rows.rowCount());
    int count = (int) Math.min(limit, rows.rowCount());
    return columns.select(order.sort(rows, count, run.context()), count);
  }
}
