package sqlrec.runtime.generation;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.dialect.Translators;
import sqlrec.api.function.Arguments;
import sqlrec.api.function.ScalarFunction;
import sqlrec.api.function.TableCall;
import sqlrec.api.function.TableFunction;
import sqlrec.api.meter.Meters;
import sqlrec.api.table.Table;
import sqlrec.compiler.Environment;
import sqlrec.compiler.program.CallSite;
import sqlrec.compiler.program.Callee;
import sqlrec.compiler.program.Program;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.extension.Extensions;
import sqlrec.runtime.service.OpenService;
import sqlrec.runtime.table.TableHandle;

/**
 * An immutable snapshot of the catalog, the extensions and the programs compiled against them. It
 * is built beside the live one, and takes over from it every table and program that a change leaves
 * alone.
 */
public final class Generation implements Environment {
  private final long startNanos = System.nanoTime();
  private final long number;
  private final Extensions extensions;
  private final Workers workers;
  private final Functions functions;
  private final Services services;
  private final Map<Definition.Key, TableHandle> tables = new HashMap<>();
  private final Programs programs = new Programs(this);
  private final Apis apis = new Apis(this);

  /**
   * For each API that a change made elsewhere has broken, the last generation in which it worked.
   */
  private final Map<String, Generation> standIns = new HashMap<>();

  private final Map<Definition.Key, List<SqlRecException>> failures = new LinkedHashMap<>();
  private final Cache<DynamicCall, Callee> dynamicCallees =
      Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

  /** One for being live, and one for each request that runs on it. */
  private final AtomicInteger leases = new AtomicInteger(1);

  private final Set<Running> running = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> retired = new CompletableFuture<>();

  /** Changed only by {@link #adopt}. */
  private Definitions definitions;

  private record DynamicCall(CallSite site, String name) {}

  /**
   * Builds a generation. {@code compiled} are programs of changed functions, made against {@code
   * previous}.
   */
  public Generation(
      Definitions definitions,
      Extensions extensions,
      Workers workers,
      @Nullable Generation previous,
      List<Program> compiled) {
    this.number = previous == null ? 1 : previous.number + 1;
    this.services =
        new Services(definitions, extensions, workers, previous == null ? null : previous.services);
    failures.putAll(services.failures());
    this.functions = new Functions(extensions, services);
    this.definitions = definitions;
    this.extensions = extensions;
    this.workers = workers;
    definitions
        .all(Entry.StoredTable.class)
        .forEach(table -> open(table, previous == null ? null : previous.tables.get(table.key())));
    definitions.all(Entry.JavaClass.class).forEach(function -> load(function, previous));
    if (previous != null) {
      programs.offer(previous.programs.unchangedIn(definitions));
      programs.offer(compiled);
    }
    definitions.all(Entry.SqlFunction.class).forEach(programs::compile);
    definitions.all(Entry.Api.class).forEach(api -> publish(api, previous));
    programs.endOffer();
    // A stand-in would keep a replaced bundle loaded.
    if (previous != null && previous.extensions.equals(extensions)) {
      definitions.all(Entry.Api.class).forEach(api -> keepIfBroken(api.name(), previous));
    }
  }

  /** Counts from 1, since the engine started. */
  public long number() {
    return number;
  }

  /** The requests on this generation, which add and remove themselves. */
  public Set<Running> running() {
    return running;
  }

  /** Since its building began. */
  long ageNanos() {
    return System.nanoTime() - startNanos;
  }

  Functions functions() {
    return functions;
  }

  Services services() {
    return services;
  }

  /** A service that works. */
  public OpenService service(String name) {
    return services.get(name);
  }

  public Definitions definitions() {
    return definitions;
  }

  public Extensions extensions() {
    return extensions;
  }

  public Workers workers() {
    return workers;
  }

  /** Why each object that cannot be used cannot, with its position. */
  public Map<Definition.Key, List<SqlRecException>> failures() {
    return failures;
  }

  /** With no metastore, an unsupported table is only one whose connector's bundle is missing. */
  public boolean leavesToFlink(Definition.Key key) {
    List<SqlRecException> errors = failures.get(key);
    return key.kind() == Definition.Kind.TABLE
        && errors != null
        && errors.getFirst().code() == ErrorCode.UNSUPPORTED
        && !workers.settings().get(Settings.HIVE_METASTORE_URI).isEmpty();
  }

  public Collection<TableHandle> tables() {
    return tables.values();
  }

  /** The tables among some definitions. */
  List<TableHandle> tables(List<Definition.Key> keys) {
    return keys.stream().filter(tables::containsKey).map(tables::get).toList();
  }

  /** The program of an API that works, or null. */
  public @Nullable Program api(String name) {
    Publication found = apis.find(name);
    return found == null ? null : found.program();
  }

  public Apis apis() {
    return apis;
  }

  /** Takes, before it is live, the APIs as they are stored: with the versions that it makes. */
  void adopt(List<Entry.Api> stamped) {
    definitions = definitions.with(stamped, List.of());
    stamped.forEach(api -> apis.adopt(api.name(), requireNonNull(api.state().version())));
  }

  /**
   * The generation that runs an API: this one, an earlier one that lasts at least as long, or null.
   */
  public @Nullable Generation serving(String api) {
    return apis.find(api) != null ? this : standIns.get(api);
  }

  /** The function that a call's variable names, prepared once per call site. */
  public Callee dynamicCallee(CallSite site, String name) {
    return dynamicCallees.get(
        new DynamicCall(site, name), _ -> site.resolve(name, apis.environmentOf(site)));
  }

  /** Takes a lease, unless this generation is retired. */
  public boolean tryRetain() {
    return leases.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  /**
   * Ends a lease. After the last, what only this generation used is closed, off the caller's
   * thread.
   */
  public void release() {
    if (leases.decrementAndGet() == 0) {
      workers
          .blocking()
          .execute(
              () -> {
                tables.values().forEach(TableHandle::release);
                functions.release();
                services.release();
                standIns.values().forEach(Generation::release);
                retired.complete(null);
              });
    }
  }

  public CompletableFuture<Void> retired() {
    return retired;
  }

  @Override
  public Collection<String> databases() {
    return definitions.names(Definition.Kind.DATABASE, "");
  }

  @Override
  public Collection<String> tableNames(String database) {
    return tables.values().stream()
        .map(TableHandle::definition)
        .filter(table -> table.database().equalsIgnoreCase(database))
        .map(TableDefinition::name)
        .sorted()
        .toList();
  }

  @Override
  public @Nullable ScalarFunction scalarFunction(String name) {
    int dot = name.indexOf('.');
    if (dot > 0) {
      requireLoaded(name.substring(0, dot), name.substring(dot + 1));
    }
    return scalarFunctions().get(name);
  }

  @Override
  public @Nullable TableFunction tableFunction(String name) {
    requireLoaded(Definitions.DEFAULT_DATABASE, name);
    return tableFunctions().get(name);
  }

  @Override
  public @Nullable TableHandle table(String database, String name) {
    return tables.get(Entry.tableKey(database, name));
  }

  @Override
  public Map<String, ScalarFunction> scalarFunctions() {
    return functions.scalars();
  }

  @Override
  public Map<String, TableFunction> tableFunctions() {
    return functions.tables();
  }

  @Override
  public Translators dialects() {
    return extensions.translators();
  }

  @Override
  public Collection<String> sqlFunctionNames() {
    return definitions.names(Definition.Kind.SQL_FUNCTION, "");
  }

  @Override
  public @Nullable Program sqlFunction(String name) {
    return definitions.find(Entry.key(Definition.Kind.SQL_FUNCTION, name))
            instanceof Entry.SqlFunction function
        ? programs.require(function)
        : null;
  }

  @Override
  public Meters meters() {
    return extensions.meters();
  }

  @Override
  public @Nullable Table probe(TableCall call, Arguments arguments) {
    return workers
        .startLimit()
        .<@Nullable Table>call(() -> call.body().run(new BlankContext(meters()), arguments));
  }

  /** A Java function that cannot be loaded is reported as such, and not as an unknown name. */
  private void requireLoaded(String database, String name) {
    List<SqlRecException> errors =
        failures.get(Entry.key(Definition.Kind.JAVA_FUNCTION, database, name));
    if (errors != null && !functions.isBuiltIn(name)) {
      throw new SqlRecException(ErrorCode.INVALID, errors.getFirst().reason());
    }
  }

  private void open(Entry.StoredTable table, @Nullable TableHandle previous) {
    TableHandle handle =
        TableHandle.open(
            table.definition(),
            extensions.connectors(),
            extensions.drivers(),
            extensions.shardAlgorithms(),
            previous,
            workers.settings(),
            meters(),
            workers.dependencies(),
            workers.blocking());
    tables.put(table.key(), handle);
    try {
      handle.checkUsable();
    } catch (SqlRecException refusal) {
      failures.put(table.key(), List.of(refusal.at(table.position())));
    }
  }

  private void load(Entry.JavaClass function, @Nullable Generation previous) {
    try {
      functions.load(function, previous == null ? null : previous.functions, workers.startLimit());
    } catch (SqlRecException failure) {
      failures.put(
          function.key(),
          List.of(failure.within(Entry.describe(function.key())).at(function.position())));
    }
  }

  private void keepIfBroken(String api, Generation previous) {
    Generation good = apis.find(api) != null ? null : previous.serving(api);
    if (good != null && good.tryRetain()) {
      standIns.put(api, good);
    }
  }

  private void publish(Entry.Api api, @Nullable Generation previous) {
    try {
      apis.publish(api, previous == null ? null : previous.apis);
    } catch (SqlRecException failure) {
      failures.put(
          api.key(), List.of(failure.within(Entry.describe(api.key())).at(api.position())));
    }
  }
}
