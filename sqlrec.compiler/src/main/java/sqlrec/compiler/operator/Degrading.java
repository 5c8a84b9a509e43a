package sqlrec.compiler.operator;

import sqlrec.api.SqlRecException;
import sqlrec.api.table.Schema;

/** Reads a store for a join that may go on without it: the rows end where the store fails. */
public record Degrading(Operator read) implements Operator {
  @Override
  public Schema schema() {
    return read.schema();
  }

  @Override
  public void stream(QueryRun run, Sink sink) {
    boolean[] isInSink = {false};
    try {
      read.stream(
          run,
          batch -> {
            isInSink[0] = true;
            boolean wantsMore = sink.accept(batch);
            isInSink[0] = false;
            return wantsMore;
          });
    } catch (SqlRecException failure) {
      if (isInSink[0] || !run.context().toleratesJoinFailure(failure)) {
        throw failure;
      }
    }
  }
}
