package sqlrec.compiler.query;

import java.util.concurrent.CompletableFuture;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.FunctionContext;
import sqlrec.api.table.Table;

/** The statement that a query runs in. */
public interface QueryContext extends FunctionContext {
  Table slot(int slot);

  Budget budget();

  /** Takes over bytes of the budget that a query's result goes on holding. */
  void keep(long bytes);

  /**
   * Announces work on some rows. It throws if cancelled, or to move the query to another thread.
   */
  void charge(int rows);

  /**
   * Announces that the thread may block. It throws if the query must first move to another thread.
   */
  void beforeBlocking();

  /** Whether the query is on a thread that may not block. */
  default boolean isOnLoop() {
    return false;
  }

  /** Throws, to start the query again once a read has ended. Only for one that is on its loop. */
  default void startAgainAfter(CompletableFuture<?> read) {
    throw new IllegalStateException("the query is on no loop");
  }

  /** Whether a join may take this failure of a read by a non-key column as no match. */
  boolean toleratesJoinFailure(SqlRecException failure);

  /** Tells of a lookup in a stored table, for {@code EXPLAIN ANALYZE}. */
  default void noteLookup(int keys, CompletableFuture<Matches> matches) {}

  /** Tells of a scan or a vector search, likewise. */
  default void noteSearch() {}
}
