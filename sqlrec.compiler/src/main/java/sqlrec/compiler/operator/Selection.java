package sqlrec.compiler.operator;

import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** Keeps the rows for which a condition is true. */
public record Selection(Operator input, Kernel condition, Narrowing output) implements Operator {
  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public void stream(QueryRun run, Sink sink) {
    input.stream(
        run,
        batch -> {
          run.context().charge(batch.rowCount());
          int[] rows = new int[batch.rowCount()];
          int count = condition.filter(run, batch, rows);
          Table narrowed = output.apply(batch);
          return count == 0
              || sink.accept(count == rows.length ? narrowed : narrowed.select(rows, count));
        });
  }
}
