package sqlrec.compiler.query;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.SqlQuery;
import sqlrec.api.connector.SqlTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;
import sqlrec.compiler.event.EventSource;

/** A stored table as programs use it: with its row cache, metrics and name in errors. */
public interface TableAccess {
  TableDefinition definition();

  /** Throws the reason, if the table is defined and cannot be used. */
  void checkUsable();

  boolean canLookUp();

  boolean canWrite();

  /** Never blocks. The keys are distinct, not NULL, and of the key column's type. */
  CompletableFuture<Matches> lookup(Column keys);

  /** All rows if they are in memory now, otherwise null. */
  @Nullable Table resident();

  /** May block. */
  void scan(Consumer<Table> batches);

  /** Whether the table is held in memory once read, and has not been read yet. */
  default boolean isUnloaded() {
    return false;
  }

  /** Like {@link #scan(Consumer)}, but a large table that is unloaded stays so. */
  default void scanWithoutLoading(Consumer<Table> batches) {
    scan(batches);
  }

  /** Whether rows may be written here before a scan of the source has ended. */
  default boolean takesWritesDuringScanOf(TableAccess source) {
    return !equals(source);
  }

  /** Whether the store can leave out rows that fail a filter. */
  default boolean canFilter() {
    return false;
  }

  /** Gives at least the rows that pass. May block. */
  default void scan(Filter filter, Consumer<Table> batches) {
    scan(batches);
  }

  /**
   * Null unless it is in a SQL database. It is called through {@link #query} and {@link #explain}.
   */
  default @Nullable SqlTable sql() {
    return null;
  }

  /** As {@link SqlTable#query}. */
  default boolean query(SqlQuery.Request request, Consumer<Table> batches) {
    return false;
  }

  /** As {@link SqlTable#queryBriefly}, but it never fails. */
  default CompletableFuture<Optional<Table>> queryBriefly(SqlQuery.Request request) {
    return CompletableFuture.completedFuture(Optional.empty());
  }

  /** Asks {@link #sql} for a route, and masks its secrets in the answer. */
  default SqlTable.Route explain(Function<SqlTable, SqlTable.Route> question) {
    return new SqlTable.Route(true, List.of());
  }

  /** Whether it is in a store that tells its size, and scans in no order. */
  default boolean canEstimate() {
    return false;
  }

  /** About how many rows it has, if that can be known without reading them. May block. */
  default OptionalLong estimateRows() {
    return OptionalLong.empty();
  }

  /** Null unless the table can be searched by the vectors in this column. */
  default @Nullable NeighbourSource neighbours(int column) {
    return null;
  }

  /** Null unless the table can have indexes. */
  default @Nullable EventSource events() {
    return null;
  }

  CompletableFuture<Void> insert(Table rows);

  CompletableFuture<Void> delete(Table rows);

  CompletableFuture<Void> update(Table before, Table after);
}
