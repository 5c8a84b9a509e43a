package sqlrec.compiler.operator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;
import sqlrec.compiler.query.Matches;

/** Finds matches on columns that are not the primary key, in one pass over the stored table. */
public record ScanFetch(Operator left, Operator right, JoinKeys keys) implements MatchSource {
  @Override
  public Found find(QueryRun run) {
    Table rows = left.collect(run);
    run.context().charge(rows.rowCount());
    JoinKeys.Built built =
        keys.build(
            Table.concat(right.schema(), rows.rowCount() == 0 ? List.of() : read(run, rows)));
    return new Found(rows, keys.probe(built, rows), Matches.of(built.groups()));
  }

  private List<Table> read(QueryRun run, Table leftRows) {
    UnaryOperator<Table> reducer = keys.reducerFor(leftRows);
    List<Table> kept = new ArrayList<>();
    try {
      right.stream(
          run,
          batch -> {
            run.context().charge(batch.rowCount());
            return kept.add(reducer.apply(batch));
          });
      return kept;
    } catch (SqlRecException failure) {
      if (!run.context().toleratesJoinFailure(failure)) {
        throw failure;
      }
      return List.of();
    }
  }
}
