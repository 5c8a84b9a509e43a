package sqlrec.compiler.operator;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.SqlQuery;
import sqlrec.api.table.Table;
import sqlrec.compiler.query.TableAccess;

/** Tries a store's query without leaving the loop. The run starts again once the rows are in. */
public final class BriefAttempt {
  private final int cell;

  /** Set once a run has asked for other rows the second time, as it does with a random key. */
  private volatile boolean isInVain;

  private record Sent(
      SqlQuery.Request request, CompletableFuture<Optional<Table>> rows, boolean isCounted) {}

  public BriefAttempt(int cell) {
    this.cell = cell;
  }

  /** Null if the query has to block for its rows. */
  @Nullable Table rows(QueryRun run, TableAccess table, SqlQuery.Request request) {
    Sent sent = (Sent) run.get(cell);
    if (sent == null) {
      if (isInVain || !run.context().isOnLoop()) {
        return null;
      }
      sent = new Sent(request, table.queryBriefly(request), false);
      run.set(cell, sent);
      if (!sent.rows().isDone()) {
        run.context().startAgainAfter(sent.rows());
      }
    }
    Table rows = sent.rows().getNow(Optional.empty()).orElse(null);
    if (rows != null && !sent.request().equals(request)) {
      isInVain = true;
      return null;
    }
    if (rows != null && !sent.isCounted()) {
      run.set(cell, new Sent(request, sent.rows(), true));
      run.context().noteSearch();
    }
    return rows;
  }
}
