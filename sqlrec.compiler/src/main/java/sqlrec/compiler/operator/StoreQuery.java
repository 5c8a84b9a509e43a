package sqlrec.compiler.operator;

import sqlrec.api.SqlRecException;
import sqlrec.api.connector.SqlQuery;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.query.TableAccess;

/**
 * Has a SQL database compute rows, of which it skips {@code offset} and gives at most {@code
 * fetch}. If the database declines, the engine's own plan gives the same rows.
 */
public record StoreQuery(
    StoreRequest request,
    Narrowing output,
    long offset,
    long fetch,
    BriefAttempt brief,
    Operator own)
    implements Operator {
  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public void stream(QueryRun run, Sink sink) {
    SqlQuery.Request bound;
    try {
      bound = request.boundIn(run);
    } catch (SqlRecException badValue) {
      // The engine's plan raises it, if a row ever gets that far.
      own.stream(run, sink);
      return;
    }
    Sent sent = new Sent(request.tables().getFirst(), bound, output, brief);
    new Limit(sent, offset, fetch).stream(run, sink);
    if (sent.isDeclined) {
      own.stream(run, sink);
    }
  }

  /** One run of the statement. */
  private static final class Sent implements Operator {
    private final TableAccess table;
    private final SqlQuery.Request request;
    private final Narrowing output;
    private final BriefAttempt brief;
    private boolean isDeclined;

    Sent(TableAccess table, SqlQuery.Request request, Narrowing output, BriefAttempt brief) {
      this.brief = brief;
      this.table = table;
      this.request = request;
      this.output = output;
    }

    @Override
    public Schema schema() {
      return output.schema();
    }

    @Override
    public void stream(QueryRun run, Sink sink) {
      Table all = brief.rows(run, table, request);
      if (all != null) {
        if (all.rowCount() > 0) {
          StoredScan.feed(run, output, sink, batches -> batches.accept(all));
        }
        return;
      }
      run.context().beforeBlocking();
      run.context().noteSearch();
      StoredScan.feed(run, output, sink, batches -> isDeclined = !table.query(request, batches));
    }
  }
}
