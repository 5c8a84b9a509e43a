package sqlrec.sqltest;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import sqlrec.api.Settings;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.CatalogStore;
import sqlrec.api.connector.Connector;
import sqlrec.api.dialect.Translator;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Change;
import sqlrec.api.engine.DumpFile;
import sqlrec.api.engine.Engine;
import sqlrec.api.function.FunctionPack;
import sqlrec.api.inspect.Inspector;
import sqlrec.catalog.database.DatabaseCatalogStore;
import sqlrec.catalog.files.FileCatalogStore;
import sqlrec.connector.fs.FileSystemConnector;
import sqlrec.connector.redis.RedisConnector;
import sqlrec.dialect.hive.HiveDialect;
import sqlrec.dialect.mysql.MySqlDialect;
import sqlrec.dialect.postgresql.PostgresDialect;
import sqlrec.lib.netty.EventLoops;
import sqlrec.metrics.PrometheusMeters;
import sqlrec.parser.DefaultDialect;
import sqlrec.parser.flink.StockFlinkParser;
import sqlrec.runtime.Engines;
import sqlrec.runtime.service.ModelProviders;
import sqlrec.udf.RecommendationFunctions;
import sqlrec.udf.StandardFunctions;

/** An engine with the built-in connectors and functions, and an empty catalog in a folder. */
final class TestEngine implements AutoCloseable {
  /** Shared, because loading Flink's grammar takes a second. */
  static final DefaultDialect DIALECT = new DefaultDialect(new StockFlinkParser());

  private static final List<Translator> TRANSLATORS =
      List.of(new HiveDialect(), new MySqlDialect(), new PostgresDialect());

  private final PrometheusMeters meters = new PrometheusMeters();
  private final EventLoops loops = new EventLoops();
  private final Engine engine;

  TestEngine(Path folder, Connector... moreConnectors) {
    this(folder, Map.of(), ModelProviders.NONE, moreConnectors);
  }

  TestEngine(
      Path folder,
      Map<String, String> moreSettings,
      ModelProviders models,
      Connector... moreConnectors) {
    this(
        folder,
        moreSettings,
        models,
        moreSettings.containsKey(Settings.SCHEMA_DIR.name())
            ? new FileCatalogStore()
            : new DatabaseCatalogStore(),
        moreConnectors);
  }

  TestEngine(
      Path folder,
      Map<String, String> moreSettings,
      ModelProviders models,
      CatalogStore store,
      Connector... moreConnectors) {
    List<Connector> connectors = new ArrayList<>(List.of(moreConnectors));
    connectors.addAll(List.of(new FileSystemConnector(), new RedisConnector(loops)));
    List<FunctionPack> packs = List.of(new StandardFunctions(), new RecommendationFunctions());
    Map<String, String> settings = new HashMap<>(moreSettings);
    // A loaded test machine may need longer than the default.
    settings.putIfAbsent(Settings.API_TIMEOUT.name(), "600000");
    settings.putIfAbsent(Settings.DEPENDENCY_TIMEOUT.name(), "600000");
    settings.put(Settings.DATA_DIR.name(), folder.toString());
    engine =
        new Engines(DIALECT, meters, connectors, packs, store, models, TRANSLATORS)
            .start(Settings.of(settings));
  }

  Client connect() {
    return connect(Map.of());
  }

  Client connect(Map<String, String> variables) {
    return new Client(engine.openSession(variables, Map.of()));
  }

  String metrics() {
    return meters.scrape();
  }

  Client connect(Caller caller) {
    return new Client(engine.openSession(caller, Map.of(), Map.of()));
  }

  List<Change> apply(String script) {
    return apply(Caller.LOCAL, script);
  }

  List<Change> apply(Caller caller, String script) {
    return engine.apply(caller, List.of(SqlText.of(script)), false);
  }

  Inspector inspect() {
    return engine.inspect(Caller.LOCAL);
  }

  List<DumpFile> dump() {
    return engine.dump(Caller.LOCAL);
  }

  /** The rows of an API that takes no input. */
  List<List<@Nullable Object>> call(String api) {
    try (ExecutorService loop = Executors.newSingleThreadExecutor()) {
      return call(api, Map.of(), loop);
    }
  }

  /** The same on a network thread, as REST calls it. */
  List<List<@Nullable Object>> callOnEventLoop(String api, Map<String, String> variables) {
    return call(api, variables, loops.group().iterator().next());
  }

  private List<List<@Nullable Object>> call(
      String api, Map<String, String> variables, Executor loop) {
    ApiRequest request = request(api);
    ApiRequest.Result result =
        CompletableFuture.supplyAsync(() -> request.run(List.of(), variables, Map.of(), loop), loop)
            .join()
            .join();
    return Client.rowsOf(requireNonNull(result.table()));
  }

  ApiRequest request(String api) {
    return engine.request(api);
  }

  @Override
  public void close() {
    engine.close();
    loops.close();
    meters.close();
  }
}
