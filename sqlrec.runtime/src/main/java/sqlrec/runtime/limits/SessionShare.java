package sqlrec.runtime.limits;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;
import sqlrec.parser.statement.Statement;

/** What one session takes of the server: its place, and the memory of its cache tables. */
public final class SessionShare implements AutoCloseable {
  private final MemoryPool pool;
  private final Semaphore places;
  private final Map<String, String> variables;
  private final Map<String, Cached> cached = new HashMap<>();
  private long cachedBytes;
  private boolean isClosed;

  private record Cached(long bytes, RequestBudget budget) {}

  /** Takes over one of the places. The variables are the session's own, which it changes. */
  SessionShare(MemoryPool pool, Semaphore places, Map<String, String> variables) {
    this.pool = pool;
    this.places = places;
    this.variables = variables;
  }

  /** A budget for one statement, less what the cache tables hold. */
  public synchronized RequestBudget budget() {
    return pool.budgetOf(variables, cachedBytes);
  }

  /** SET is exempt from the variables, so that it can mend a malformed one. */
  public RequestBudget budgetFor(Statement statement) {
    if (!(statement instanceof Statement.SetVariable set)) {
      return budget();
    }
    String value = set.value();
    return pool.budgetOf(value == null ? Map.of() : Map.of(set.name(), value), 0);
  }

  /** Pays for a cache table in place of the one with that name, and gives the rows to keep. */
  public synchronized Table cache(String name, Table rows) {
    if (isClosed) {
      throw new SqlRecException(ErrorCode.CANCELLED, "the session is closed");
    }
    Table trimmed = rows.trimmed();
    long bytes = new DistinctFootprint().add(trimmed).bytes();
    Cached old = cached.get(name);
    long others = cachedBytes - (old == null ? 0 : old.bytes());
    RequestBudget budget = pool.budgetOf(variables, others);
    budget.takeForLong(bytes);
    cached.put(name, new Cached(bytes, budget));
    cachedBytes = others + bytes;
    if (old != null) {
      old.budget().close();
    }
    return trimmed;
  }

  @Override
  public synchronized void close() {
    if (!isClosed) {
      isClosed = true;
      cached.values().forEach(table -> table.budget().close());
      places.release();
    }
  }
}
