package sqlrec.compiler.operator.join;

import java.util.function.UnaryOperator;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.HeldBatches;
import sqlrec.compiler.operator.MatchSource;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.key.KeyIndex;
import sqlrec.compiler.query.Matches;

/** Finds matches on columns that are not the primary key, in one pass over the stored table. */
public record ScanFetch(Operator left, Operator right, JoinKeys keys, boolean mayDegrade)
    implements MatchSource {
  @Override
  public Found find(QueryRun run) {
    Table rows = left.collect(run);
    run.context().charge(rows.rowCount());
    JoinKeys.Built built =
        keys.build(
            rows.rowCount() == 0 ? Table.empty(right.schema()) : read(run, rows), run.memory());
    return new Found(rows, keys.probe(built, rows), Matches.of(built.groups()));
  }

  private Table read(QueryRun run, Table leftRows) {
    run.memory().hold(KeyIndex.ENTRY_BYTES * leftRows.rowCount());
    UnaryOperator<Table> reducer = keys.reducerFor(leftRows);
    HeldBatches kept = new HeldBatches(run.memory());
    try {
      right.stream(
          run,
          batch -> {
            run.context().charge(batch.rowCount());
            return kept.add(reducer.apply(batch));
          });
      return kept.concat(right.schema());
    } catch (SqlRecException failure) {
      if (!mayDegrade || !run.context().toleratesJoinFailure(failure)) {
        throw failure;
      }
      return Table.empty(right.schema());
    }
  }
}
