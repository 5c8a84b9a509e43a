package sqlrec.compiler.operator;

import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** Reads a cache table. */
public record SlotScan(int slot, Narrowing output) implements Operator.Whole {
  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public Table collect(QueryRun run) {
    return output.apply(run.context().slot(slot));
  }
}
