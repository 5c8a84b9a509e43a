package sqlrec.compiler.operator.join;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.LatestBatch;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.Subquery;

/**
 * Runs its right input once for each left row, whose columns that input reads.
 *
 * @param bindings from each cell that the right input reads to the left column that fills it
 */
public record LateralJoin(
    Operator left,
    Operator right,
    Map<Integer, Integer> bindings,
    boolean keepsLeft,
    JoinSides output)
    implements Operator {
  /** What the run for one left row may leave held, since thousands make a batch. */
  private static final long UNMEASURED_BYTES = 1024;

  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public void stream(QueryRun run, Sink sink) {
    LatestBatch latest = new LatestBatch(run.memory());
    left.stream(
        run,
        batch -> {
          for (int row = 0; row < batch.rowCount(); ) {
            latest.begin();
            IntStream.Builder lefts = IntStream.builder();
            IntStream.Builder rights = IntStream.builder();
            List<Table> parts = new ArrayList<>();
            for (int count = 0; row < batch.rowCount() && count < BATCH_ROWS; row++) {
              Table part = rowsFor(run, batch, row);
              if (part.rowCount() > 0) {
                parts.add(part);
              }
              for (int i = 0; i < Math.max(part.rowCount(), keepsLeft ? 1 : 0); i++) {
                lefts.add(row);
                rights.add(part.rowCount() == 0 ? -1 : count++);
              }
            }
            int[] leftRows = lefts.build().toArray();
            run.memory().hold(Footprint.CELL * leftRows.length * (schema().size() + 1));
            latest.end();
            if (!sink.accept(
                output.pair(
                    batch,
                    leftRows,
                    Table.concat(right.schema(), parts),
                    rights.build().toArray(),
                    leftRows.length))) {
              return false;
            }
          }
          return true;
        });
  }

  private Table rowsFor(QueryRun run, Table batch, int row) {
    run.context().charge(Subquery.COST_IN_ROWS);
    bindings.forEach((cell, column) -> run.set(cell, batch.column(column).get(row)));
    long mark = run.memory().working();
    Table rows = right.collect(run);
    return run.memory().working() - mark > UNMEASURED_BYTES
        ? run.memory().settleExactly(mark, rows)
        : rows;
  }
}
