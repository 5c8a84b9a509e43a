package sqlrec.compiler.operator;

import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.query.TableAccess;

/** Reads a whole stored table. */
public record StoredScan(TableAccess table, Narrowing output) implements Operator {
  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public void stream(QueryRun run, Sink sink) {
    Table resident = table.resident();
    if (resident != null) {
      sink.accept(output.apply(resident));
      return;
    }
    run.context().beforeBlocking();
    try {
      table.scan(
          batch -> {
            run.context().charge(batch.rowCount());
            if (!sink.accept(output.apply(batch))) {
              throw new Enough();
            }
          });
    } catch (Enough stopped) {
      // The only way to end a connector's scan early.
    }
  }

  private static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1;

    Enough() {
      super(null, null, false, false);
    }
  }
}
