package sqlrec.compiler.operator;

import sqlrec.api.table.Schema;

/** Skips {@code offset} rows and passes on at most {@code fetch}. */
public record Limit(Operator input, long offset, long fetch) implements Operator {
  @Override
  public Schema schema() {
    return input.schema();
  }

  @Override
  public void stream(QueryRun run, Sink sink) {
    if (fetch == 0) {
      return;
    }
    long[] seen = {0};
    input.stream(
        run,
        batch -> {
          int start = Math.clamp(offset - seen[0], 0, batch.rowCount());
          int end = Math.clamp(offset + fetch - seen[0], 0, batch.rowCount());
          seen[0] += batch.rowCount();
          return (start == end || sink.accept(batch.slice(start, end))) && seen[0] < offset + fetch;
        });
  }
}
