package sqlrec.benchmarks.features;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sqlrec.api.Settings;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.Session;
import sqlrec.api.table.Table;
import sqlrec.catalog.database.DatabaseCatalogStore;
import sqlrec.codec.disk.Folders;
import sqlrec.connector.embedded.EmbeddedConnector;
import sqlrec.connector.fs.FileSystemConnector;
import sqlrec.metrics.PrometheusMeters;
import sqlrec.parser.DefaultDialect;
import sqlrec.parser.flink.StockFlinkParser;
import sqlrec.runtime.Engines;
import sqlrec.udf.StandardFunctions;

/** An engine with an empty catalog in a temporary folder, and one session on it. */
final class ScratchEngine implements AutoCloseable {
  private final Path folder = Files.createTempDirectory("sqlrec");
  private final PrometheusMeters meters = new PrometheusMeters();
  private final Engine engine;
  private final Session session;

  ScratchEngine(Map<String, String> moreSettings) throws IOException {
    Map<String, String> settings = new HashMap<>(moreSettings);
    settings.put(Settings.DATA_DIR.name(), folder.toString());
    engine =
        new Engines(
                new DefaultDialect(new StockFlinkParser()),
                meters,
                List.of(new EmbeddedConnector(), new FileSystemConnector()),
                List.of(new StandardFunctions()),
                new DatabaseCatalogStore())
            .start(Settings.of(settings));
    session = engine.openSession(Map.of(), Map.of());
  }

  Table execute(String statement) {
    return session.execute(SqlText.of(statement));
  }

  void cache(String name, Table rows) {
    session.cache(name, rows);
  }

  @Override
  public void close() throws IOException {
    session.close();
    engine.close();
    meters.close();
    Folders.delete(folder);
  }
}
