package sqlrec.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import sqlrec.api.Settings;
import sqlrec.api.SqlText;
import sqlrec.api.connector.Connector;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.Session;
import sqlrec.api.table.Table;
import sqlrec.catalog.files.FileCatalogStore;
import sqlrec.codec.disk.Folders;
import sqlrec.connector.fs.FileSystemConnector;
import sqlrec.metrics.PrometheusMeters;
import sqlrec.parser.DefaultDialect;
import sqlrec.parser.flink.StockFlinkParser;
import sqlrec.runtime.Engines;
import sqlrec.udf.RecommendationFunctions;
import sqlrec.udf.StandardFunctions;

/** An engine with the built-in functions and metrics on, whose loop is the calling thread. */
public final class EmbeddedEngine implements AutoCloseable {
  private final BlockingQueue<Runnable> loop = new LinkedBlockingQueue<>();
  private final PrometheusMeters meters = new PrometheusMeters();
  private final Path folder = Files.createTempDirectory("sqlrec");
  private final Engine engine;
  private final Session session;

  /** Starts with the definitions of a script. */
  EmbeddedEngine(String definitions) throws IOException {
    this(definitions, List.of(new FileSystemConnector()));
  }

  public EmbeddedEngine(String definitions, List<Connector> connectors) throws IOException {
    Files.writeString(folder.resolve("all.sql"), definitions);
    Engines engines =
        new Engines(
            new DefaultDialect(new StockFlinkParser()),
            meters,
            connectors,
            List.of(new StandardFunctions(), new RecommendationFunctions()),
            new FileCatalogStore());
    engine =
        engines.start(
            Settings.of(
                Map.of(
                    Settings.SCHEMA_DIR.name(),
                    folder.toString(),
                    Settings.DATA_DIR.name(),
                    folder.resolve("data").toString())));
    session = engine.openSession(Map.of(), Map.of());
  }

  /** Starts with one API, which runs this body. */
  static EmbeddedEngine serving(String body) throws IOException {
    return new EmbeddedEngine(
        "CREATE SQL FUNCTION timed; %s; CREATE API timed WITH timed;".formatted(body));
  }

  public Table execute(String statement) {
    return session.execute(SqlText.of(statement));
  }

  String metrics() {
    return meters.scrape();
  }

  public Table call(Table... inputs) throws InterruptedException {
    return call("timed", inputs);
  }

  public Table call(String api, Table... inputs) throws InterruptedException {
    CompletableFuture<ApiRequest.Result> result = start(api, loop::add, inputs);
    while (!result.isDone()) {
      loop.take().run();
    }
    return result.join().table();
  }

  /** For a caller that is on a loop of its own. */
  public CompletableFuture<ApiRequest.Result> start(String api, Executor own, Table... inputs) {
    return engine.request(api).run(List.of(inputs), Map.of(), Map.of(), own);
  }

  @Override
  public void close() throws IOException {
    session.close();
    engine.close();
    Folders.delete(folder);
  }
}
