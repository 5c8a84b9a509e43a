package sqlrec.api.connector;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import sqlrec.api.table.Table;

/** A table in a SQL database, or in several shards, to which the engine sends parts of queries. */
@ConsumerType
public interface SqlTable extends FilteredScan {
  /** The same object for as long as the table is open. It reaches nothing. */
  Site site();

  /**
   * Runs a query on each shard that it needs, as {@link StoredTable#scan} does. The request's first
   * table is this one, and the others have the same {@link Site#databases}.
   *
   * @return false if the database cannot give the engine's own answer, so that the engine must
   *     compute it. No batch has been handed over then.
   */
  boolean query(SqlQuery.Request request, Consumer<Table> batches);

  /**
   * Gives all rows of a query that is small and quick, with no thread waiting for them. It is tried
   * before {@link #query}, on network threads, so it must never block. The future ends within a
   * fraction of a second, and is empty for whatever is left to {@link #query}, failures included.
   */
  default CompletableFuture<Optional<Table>> queryBriefly(SqlQuery.Request request) {
    return CompletableFuture.completedFuture(Optional.empty());
  }

  /** What {@link #query} would send, and where. It may block. */
  Route explain(SqlQuery.Request request);

  /** The same for a {@link KeyLookup}. With no keys, they are known only when it runs. */
  Route explainLookup(List<Object> keys);

  /** The SQL that a database speaks. Later releases add constants. */
  enum Language {
    POSTGRESQL,
    MYSQL,
    H2,
    /** It gets only the query {@code {table 0}}, of {@link SqlQuery.Form#STORED} columns. */
    OTHER
  }

  /**
   * Where a table is.
   *
   * @param databases equal for tables whose shards are, number by number, in the same database
   * @param sharding null for a table that is in one place
   */
  record Site(Language language, Object databases, @Nullable Sharding sharding) {}

  /** Tables with equal {@code rule}s and databases have equal keys in the same shard. */
  record Sharding(int keyColumn, Object rule) {}

  /** Lines for {@code EXPLAIN}: the statements, or if it is declined the reason. */
  record Route(boolean isDeclined, List<String> lines) {}
}
