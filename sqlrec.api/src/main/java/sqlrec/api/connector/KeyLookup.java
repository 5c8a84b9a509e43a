package sqlrec.api.connector;

import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ConsumerType;
import sqlrec.api.table.Column;

/** A stored table that finds rows by primary key. */
@ConsumerType
public interface KeyLookup {
  /**
   * Starts one batched read. It runs on network threads, so it must never block, not even to
   * connect. The future may complete on any thread, and may be complete already.
   *
   * @param keys at least one, distinct, never NULL, of the key column's type
   */
  CompletableFuture<KeyedRows> lookup(Column keys);

  /**
   * Whether the engine keeps results in its row cache. If so, the table takes the options {@code
   * cache-ttl} and {@code max-cache-size}, which the engine reads.
   */
  default boolean usesRowCache() {
    return false;
  }
}
