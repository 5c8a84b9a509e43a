package sqlrec.connector.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.BlockingTable;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.connector.RowChanges;
import sqlrec.api.connector.RowEstimate;
import sqlrec.api.connector.SharedClients;
import sqlrec.api.connector.SqlQuery;
import sqlrec.api.connector.SqlTable;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.engine.Site;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;

/** One table in one database. */
final class JdbcTable extends BlockingTable implements SqlTable, RowEstimate {
  private static final int KEYS_PER_QUERY = 1000;

  private final String schemaName;
  private final String name;
  private final PoolOptions options;
  private final SharedClients<PoolOptions, Pool>.Share pool;
  private final Site site;
  private final ResultLengths lengths = new ResultLengths();
  private final BriefReads brief = new BriefReads();

  /** Read on first use, and again after a failure in case the table was altered. */
  private volatile @Nullable RemoteTable described;

  @FunctionalInterface
  private interface Work<T> {
    T on(Connection connection, RemoteTable table) throws SQLException;
  }

  @FunctionalInterface
  private interface Change {
    void make(Writes writes) throws SQLException;
  }

  JdbcTable(
      TableDefinition definition,
      String schemaName,
      String name,
      PoolOptions options,
      SharedClients<PoolOptions, Pool>.Share pool) {
    super(definition);
    this.schemaName = schemaName;
    this.name = name;
    this.options = options;
    this.pool = pool;
    this.site =
        new Site(options.flavor().language(), List.of(options.url(), options.properties()), null);
  }

  @Override
  public Site site() {
    return site;
  }

  /**
   * A scan keeps a connection, which may be the pool's only one. In a database that is not known,
   * it may also meet later writes, or lock them out, as SQLite's does for the whole file.
   */
  @Override
  public boolean takesWritesDuringScanOf(StoredTable source) {
    if (source instanceof ShardedTable sharded) {
      return sharded.shards().stream().allMatch(shard -> takesWritesDuringScanOf(shard.table()));
    }
    if (!(source instanceof JdbcTable other) || !other.options.url().equals(options.url())) {
      return true;
    }
    return options.flavor() != Flavor.STANDARD
        && !(other.pool.equals(pool) && options.limits().getOrDefault("size", 0) == 1);
  }

  @Override
  public boolean usesRowCache() {
    return true;
  }

  @Override
  public void scan(Filter filter, Consumer<Table> batches) {
    takeTurn(false).read(rows -> scanInTurn(filter, rows), batches);
  }

  @Override
  public boolean query(SqlQuery.Request request, Consumer<Table> batches) {
    return Declined.unlessDeclined(
        all -> takeTurn(false).read(rows -> queryInTurn(request, rows), all), batches);
  }

  @Override
  public CompletableFuture<KeyedRows> lookup(Column keys) {
    return lookup(keys, super::lookup);
  }

  /** Down the caller's lane if it can, and otherwise in the way that is given. */
  CompletableFuture<KeyedRows> lookup(
      Column keys, Function<Column, CompletableFuture<KeyedRows>> inPool) {
    RemoteTable table = described;
    CompletableFuture<Optional<Table>> sent =
        table == null || !brief.mayTake(keys.size())
            ? null
            : brief.read(byKeys(table, keys, 0, keys.size()), rowsOf(table));
    return sent == null
        ? inPool.apply(keys)
        : sent.thenCompose(
            rows ->
                rows.isEmpty()
                    ? inPool.apply(keys)
                    : completedFuture(KeyedRows.group(keys, rows.get(), definition.keyColumn())));
  }

  @Override
  public CompletableFuture<Optional<Table>> queryBriefly(SqlQuery.Request request) {
    int values = request.values().size() + BriefReads.valuesIn(request.filters());
    SentQuery query = brief.mayTake(values) ? sentIfDescribed(request) : null;
    CompletableFuture<Optional<Table>> sent =
        query == null ? null : brief.read(query.query(), query.rows());
    return sent == null ? completedFuture(Optional.empty()) : sent;
  }

  @Override
  public Route explainLookup(List<Object> keys) {
    RemoteTable table = pool.client().read(describing((_, remote) -> remote));
    RemoteColumn key = table.columns().get(definition.keyColumn());
    String sql =
        keys.isEmpty() || keys.size() > KEYS_PER_QUERY
            ? table.select() + " WHERE " + key.sql() + " IN (...)"
            : Query.byKeys(table, key, keys).sql();
    return new Route(false, List.of(options + ": " + sql));
  }

  @Override
  public Route explain(SqlQuery.Request request) {
    try {
      String sql = pool.client().read(connection -> sent(request, connection).sql());
      return new Route(false, List.of(options + ": " + sql));
    } catch (Declined declined) {
      return new Route(true, List.of(options + ": " + declined.getMessage()));
    }
  }

  @Override
  public OptionalLong estimateRows() {
    return pool.client()
        .read(describing((connection, table) -> new TableSize(connection, table).estimate()));
  }

  ScanTurns.Turn takeTurn(boolean spansShards) {
    return pool.client().takeTurn(spansShards);
  }

  /** Why one of these values of a column cannot be a shard key here, if one cannot. */
  CompletableFuture<Optional<String>> objectionTo(int column, Column keys) {
    Function<RemoteTable, Optional<String>> test =
        table -> Optional.ofNullable(new ShardKeys(table.columns().get(column)).objection(keys));
    RemoteTable known = described;
    if (known != null && test.apply(known).isEmpty()) {
      return CompletableFuture.completedFuture(Optional.empty());
    }
    // The column may have been altered to suit the keys.
    described = null;
    return CompletableFuture.supplyAsync(
        () -> pool.client().read(describing((_, table) -> test.apply(table))),
        Thread::startVirtualThread);
  }

  /** Hands over each full batch, and returns the rest. */
  Table scanInTurn(Filter filter, Consumer<Table> batches) {
    return pool.client().stream(
        describing(
            (connection, table) -> {
              Query query = Query.where(table, new FilterSql(table).write(filter));
              return rowsOf(table).stream(connection, query, lengths, batches);
            }));
  }

  /** Likewise. The request's tables are all of this class. */
  Table queryInTurn(SqlQuery.Request request, Consumer<Table> batches) {
    return pool.client().stream(
        connection -> {
          try {
            return stream(connection, sent(request, connection), batches);
          } catch (SQLException e) {
            request.tables().forEach(table -> ((JdbcTable) table).described = null);
            if (Declined.isGround(e, options.flavor())) {
              throw new Declined(pool.client().failure("", e).reason());
            }
            throw e;
          }
        });
  }

  private Table stream(Connection connection, SentQuery sent, Consumer<Table> batches)
      throws SQLException {
    Query query = sent.query();
    long start = System.nanoTime();
    boolean[] isLong = {false};
    Table last =
        sent.rows().stream(connection, query, lengths, batches.andThen(_ -> isLong[0] = true));
    brief.note(pool.client(), query, start, isLong[0] ? ResultRows.BATCH_ROWS : last.rowCount());
    return last;
  }

  private static @Nullable SentQuery sentIfDescribed(SqlQuery.Request request) {
    List<RemoteTable> tables = new ArrayList<>(request.tables().size());
    for (SqlTable table : request.tables()) {
      RemoteTable known = ((JdbcTable) table).described;
      if (known == null) {
        return null;
      }
      tables.add(known);
    }
    try {
      return new SentQuery(request, tables);
    } catch (Declined _) {
      return null;
    }
  }

  private static SentQuery sent(SqlQuery.Request request, Connection connection)
      throws SQLException {
    List<RemoteTable> tables = new ArrayList<>(request.tables().size());
    for (SqlTable table : request.tables()) {
      tables.add(((JdbcTable) table).describing((_, remote) -> remote).on(connection));
    }
    return new SentQuery(request, tables);
  }

  @Override
  protected Table find(Column keys) {
    return pool.client().read(describing((connection, table) -> find(connection, table, keys)));
  }

  @Override
  protected void put(Table rows) {
    write(writes -> writes.insert(rows));
  }

  @Override
  protected void remove(Table rows) {
    requireKey("DELETE");
    write(writes -> writes.delete(rows));
  }

  @Override
  protected void replace(Table before, Table after) {
    requireKey("UPDATE");
    write(writes -> writes.update(new RowChanges(before, after)));
  }

  @Override
  protected void disconnect() {
    pool.close();
  }

  private Table find(Connection connection, RemoteTable table, Column keys) throws SQLException {
    int key = definition.keyColumn();
    int most = Math.min(KEYS_PER_QUERY, table.flavor().mostParameters());
    List<Table> parts = new ArrayList<>();
    for (int start = 0; start < keys.size(); start += most) {
      int end = Math.min(start + most, keys.size());
      Query query = byKeys(table, keys, start, end);
      long began = System.nanoTime();
      Table rows = rowsOf(table).find(connection, query);
      if (end - start == keys.size()) {
        brief.note(pool.client(), query, began, rows.rowCount());
        return rows;
      }
      // Where case is ignored, a row can also answer a key of another query.
      Column asked = keys.select(IntStream.range(start, end).toArray(), end - start);
      parts.add(KeyedRows.group(asked, rows, key).rows());
    }
    return Table.concat(definition.schema(), parts);
  }

  private Query byKeys(RemoteTable table, Column keys, int start, int end) {
    List<Object> cells = new ArrayList<>(end - start);
    for (int row = start; row < end; row++) {
      cells.add(requireNonNull(keys.get(row)));
    }
    return Query.byKeys(table, table.columns().get(definition.keyColumn()), cells);
  }

  private ResultRows rowsOf(RemoteTable table) {
    return new ResultRows(definition.schema(), table.columns(), table);
  }

  private void write(Change change) {
    pool.client()
        .write(
            describing(
                (connection, table) -> {
                  change.make(new Writes(connection, table, definition.keyColumn()));
                  return true;
                }));
  }

  private <T> Pool.Work<T> describing(Work<T> work) {
    return connection -> {
      try {
        RemoteTable table = described;
        if (table == null) {
          table =
              RemoteTable.describe(
                  connection, options.flavor(), schemaName, name, definition.schema());
          described = table;
        }
        return work.on(connection, table);
      } catch (SQLException e) {
        described = null;
        throw e;
      }
    };
  }
}
