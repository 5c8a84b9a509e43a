package sqlrec.runtime.table;

import java.sql.Driver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.BulkLoad;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.FilteredScan;
import sqlrec.api.connector.KeyLookup;
import sqlrec.api.connector.QueuedWrites;
import sqlrec.api.connector.RowEstimate;
import sqlrec.api.connector.ShardAlgorithm;
import sqlrec.api.connector.SqlQuery;
import sqlrec.api.connector.SqlTable;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.connector.Writable;
import sqlrec.api.meter.Meters;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;
import sqlrec.compiler.query.Matches;
import sqlrec.compiler.query.NeighbourSource;
import sqlrec.compiler.query.TableAccess;
import sqlrec.parser.event.EventIndex;
import sqlrec.runtime.event.EventTable;
import sqlrec.runtime.isolation.Dependencies;
import sqlrec.runtime.isolation.Dependency;
import sqlrec.runtime.secret.Secrets;

/** A connector's table from opening to closing, with the engine's parts put around it. */
final class OpenTable implements TableHandle {
  private static final Logger LOG = LoggerFactory.getLogger(OpenTable.class);

  private final TableDefinition definition;
  private final Connector connector;
  private final DriverUse drivers;
  private final AlgorithmUse algorithms;
  private final @Nullable TableSize size;
  final Lineage lineage;
  private final StoredTable store;
  private final Secrets secrets;
  private final TableErrors errors;

  /** Apart, since a lock or a full disk can stop a store's writes alone. */
  private final Dependency storeReads;

  private final Dependency storeWrites;
  private final KeyReads reads;
  private final TableLookups lookups;
  private final TableScans scans;
  private final TableSearches searches;
  private final TableWrites writes;
  private final @Nullable EventTable events;

  private final AtomicBoolean closed = new AtomicBoolean();
  private final AtomicInteger users = new AtomicInteger(1);

  OpenTable(
      TableDefinition definition,
      Connector connector,
      List<Driver> installedDrivers,
      Map<String, ShardAlgorithm> installedAlgorithms,
      @Nullable OpenTable previous,
      Lineage lineage,
      Settings settings,
      Meters meters,
      Dependencies dependencies,
      Executor blockingWork) {
    this.lineage = lineage;
    this.definition = definition;
    this.connector = connector;
    this.drivers = new DriverUse(installedDrivers);
    this.algorithms = new AlgorithmUse(installedAlgorithms);
    TableLookups.Caching caching = TableLookups.Caching.of(definition);
    MemoryTable memory =
        previous != null && previous.store instanceof MemoryTable kept
            ? kept
            : new MemoryTable(definition, blockingWork);
    secrets = new Secrets(List.of(definition.options()), settings);
    store =
        openStore(
            connector,
            definition,
            secrets,
            new TableContext(memory, settings, lineage.handover(), drivers, algorithms));
    drivers.endOffer();
    algorithms.endOffer();
    size = store instanceof RowEstimate estimate ? new TableSize(estimate, settings) : null;
    TableMeters own = new TableMeters(meters, definition.displayName());
    boolean isLocal = store instanceof MemoryTable || store.hasNoOtherWriter();
    Function<String, Dependency> watch =
        kind ->
            isLocal
                ? new Dependency.Local()
                : dependencies.watch(kind, definition.displayName(), meters);
    storeReads = watch.apply("reads");
    errors = new TableErrors(definition, secrets);
    try {
      events =
          EventTable.of(definition, store, lineage.indexes(), storeReads, errors::named, settings);
      searches =
          new TableSearches(definition, store, storeReads, lineage.vectorCopies(), settings, own);
    } catch (SqlRecException refusal) {
      storeReads.close();
      store.close();
      throw refusal;
    }
    storeWrites = watch.apply("writes");
    reads =
        new KeyReads(
            store,
            storeReads,
            lineage.expiries(),
            errors,
            previous == null ? null : previous.reads);
    lookups =
        new TableLookups(
            definition,
            store,
            caching,
            reads,
            storeReads,
            own,
            previous == null ? null : previous.lookups);
    scans = new TableScans(storeReads, errors, own);
    writes =
        new TableWrites(
            definition,
            store,
            storeWrites,
            lineage,
            lookups.caches,
            reads,
            searches,
            errors,
            events,
            own);
    if (store instanceof QueuedWrites queue) {
      queue.onLostRows(own.lostRows()::add);
    }
  }

  /** The connector alone is given the secrets that the options refer to. */
  private static StoredTable openStore(
      Connector connector, TableDefinition table, Secrets secrets, TableContext context) {
    try {
      return connector.open(
          new TableDefinition(
              table.database(),
              table.name(),
              table.schema(),
              table.keyColumn(),
              secrets.resolve(table.options())),
          context);
    } catch (RuntimeException refusal) {
      throw secrets.maskedIn(SqlRecException.from(refusal));
    }
  }

  @SuppressWarnings("ReferenceEquality") // A new version of a connector is a new object.
  boolean isOpenedBy(
      Connector candidate,
      List<Driver> installedDrivers,
      Map<String, ShardAlgorithm> installedAlgorithms) {
    return connector == candidate
        && algorithms.isSameAmong(installedAlgorithms)
        && drivers.isSameAmong(installedDrivers)
        && secrets.areCurrent();
  }

  @Override
  public List<Driver> drivers() {
    return drivers.taken();
  }

  @Override
  public List<ShardAlgorithm> shardAlgorithms() {
    return algorithms.taken();
  }

  OpenTable retain() {
    users.incrementAndGet();
    return this;
  }

  @Override
  public void release() {
    if (users.decrementAndGet() == 0) {
      close();
    }
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      lookups.close();
      if (events != null) {
        events.retire();
      }
      searches.close();
      storeReads.close();
      storeWrites.close();
      try {
        store.close();
      } catch (RuntimeException | Error e) {
        LOG.warn("table {} did not close cleanly", definition.displayName(), e);
      }
    }
  }

  @Override
  public CompletableFuture<?> tryRead() {
    return reads.readSample();
  }

  @Override
  public CompletableFuture<?> warmUp(TableHandle earlier, Duration limit) {
    return earlier instanceof OpenTable old
        ? lookups.warmUp(old.lookups, limit)
        : CompletableFuture.allOf();
  }

  @Override
  public long queuedRows() {
    return store instanceof QueuedWrites queue ? queue.queuedRows() : 0;
  }

  @Override
  public void drop() {
    try {
      store.drop();
    } catch (RuntimeException failure) {
      throw errors.named(failure).noting("; the table is dropped, but its rows remain");
    }
  }

  @Override
  public List<String> warnings() {
    Set<String> known = new TreeSet<>(connector.optionNames());
    known.addAll(searches.optionNames());
    known.addAll(events == null ? List.of() : List.of(EventIndex.OPTION_PREFIX + "*"));
    known.addAll(lookups.optionNames());
    known.add("connector");
    return new KnownOptions(known).warningsFor(definition);
  }

  @Override
  public void flush() {
    if (size != null) {
      size.forget();
    }
    lookups.flush();
    if (store instanceof MemoryTable memory) {
      memory.flush();
      lineage.vectorCopies().outdate();
    }
  }

  @Override
  public TableDefinition definition() {
    return definition;
  }

  @Override
  public void checkUsable() {
    // It opened.
  }

  @Override
  public boolean canLookUp() {
    return definition.keyColumn() >= 0 && store instanceof KeyLookup;
  }

  @Override
  public boolean canRead() {
    return store.isReadable();
  }

  @Override
  public boolean canWrite() {
    return store instanceof Writable;
  }

  @Override
  public CompletableFuture<Matches> lookup(Column keys) {
    return lookups.lookup(keys);
  }

  @Override
  public @Nullable Table resident() {
    return store instanceof MemoryTable memory ? scans.resident(memory) : null;
  }

  @Override
  public @Nullable NeighbourSource neighbours(int column) {
    return searches.of(column);
  }

  @Override
  public boolean isUnloaded() {
    return store instanceof MemoryTable memory && memory.isUnloaded();
  }

  @Override
  public void scanWithoutLoading(Consumer<Table> batches) {
    scans.run(
        store instanceof MemoryTable memory ? memory::scanWithoutLoading : this::scanStore,
        batches);
  }

  @Override
  public boolean takesWritesDuringScanOf(TableAccess source) {
    return !equals(source)
        && (!(source instanceof OpenTable open)
            || ((Writable) store).takesWritesDuringScanOf(open.store));
  }

  @Override
  public boolean canFilter() {
    return store instanceof FilteredScan;
  }

  @Override
  public void scan(Consumer<Table> batches) {
    scans.run(this::scanStore, batches);
  }

  private void scanStore(Consumer<Table> batches) {
    if (events != null && events.expires()) {
      events.scan(batches);
    } else {
      store.scan(batches);
    }
  }

  @Override
  public @Nullable EventTable events() {
    return events;
  }

  @Override
  public boolean canLoad() {
    return store instanceof BulkLoad;
  }

  @Override
  public void load(boolean replaces, Consumer<Consumer<Table>> source) {
    writes.load(replaces, source);
  }

  @Override
  public void scan(Filter filter, Consumer<Table> batches) {
    scans.run(counted -> ((FilteredScan) store).scan(filter, counted), batches);
  }

  @Override
  public @Nullable SqlTable sql() {
    return store instanceof SqlTable sql ? sql : null;
  }

  @Override
  public boolean query(SqlQuery.Request request, Consumer<Table> batches) {
    boolean[] isAnswered = {false};
    scans.run(counted -> isAnswered[0] = ((SqlTable) store).query(request, counted), batches);
    return isAnswered[0];
  }

  @Override
  public CompletableFuture<Optional<Table>> queryBriefly(SqlQuery.Request request) {
    return scans.briefly(() -> ((SqlTable) store).queryBriefly(request));
  }

  @Override
  public SqlTable.Route explain(Function<SqlTable, SqlTable.Route> question) {
    try {
      SqlTable.Route route = storeReads.scan(() -> question.apply((SqlTable) store));
      return new SqlTable.Route(
          route.isDeclined(), route.lines().stream().map(secrets::maskedIn).toList());
    } catch (RuntimeException failure) {
      return new SqlTable.Route(
          false, List.of("The statement is not known: " + errors.named(failure).reason()));
    }
  }

  @Override
  public boolean canEstimate() {
    return size != null;
  }

  @Override
  public OptionalLong estimateRows() {
    Table rows = store instanceof MemoryTable memory ? memory.resident() : null;
    if (rows != null) {
      return OptionalLong.of(rows.rowCount());
    }
    return size == null ? OptionalLong.empty() : size.get();
  }

  @Override
  public CompletableFuture<Void> insert(Table rows) {
    if (size != null) {
      size.forget();
    }
    return writes.insert(rows);
  }

  @Override
  public CompletableFuture<Void> delete(Table rows) {
    return writes.delete(rows);
  }

  @Override
  public CompletableFuture<Void> update(Table before, Table after) {
    return writes.update(before, after);
  }
}
