package sqlrec.compiler.operator;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.SqlQuery;
import sqlrec.api.table.Table;
import sqlrec.compiler.query.TableAccess;

/** Tries a store's query without leaving the loop. The run starts again once the rows are in. */
public final class BriefAttempt {
  private static final int RUNS_AFTER_VAIN_ONE = 1000;

  private final int cell;

  /**
   * Runs that are not to try, since one asked for other rows the second time, as by a random key.
   */
  private final AtomicInteger resting = new AtomicInteger();

  private record Sent(
      SqlQuery.Request request, CompletableFuture<Optional<Table>> rows, boolean isCounted) {}

  public BriefAttempt(int cell) {
    this.cell = cell;
  }

  /** Null if the query has to block for its rows. */
  @Nullable Table rows(QueryRun run, TableAccess table, SqlQuery.Request request) {
    Sent sent = (Sent) run.get(cell);
    if (sent == null) {
      if (!run.context().isOnLoop() || (resting.get() > 0 && resting.decrementAndGet() >= 0)) {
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
      resting.set(RUNS_AFTER_VAIN_ONE);
      return null;
    }
    if (rows != null && !sent.isCounted()) {
      run.set(cell, new Sent(request, sent.rows(), true));
      run.context().noteSearch();
    }
    return rows;
  }
}
