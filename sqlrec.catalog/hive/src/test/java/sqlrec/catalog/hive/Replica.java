package sqlrec.catalog.hive;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import sqlrec.api.Settings;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.CatalogStore;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Change;
import sqlrec.api.engine.DumpFile;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.Role;
import sqlrec.api.engine.Session;
import sqlrec.api.table.Table;
import sqlrec.catalog.database.DatabaseCatalogStore;
import sqlrec.connector.fs.FileSystemConnector;
import sqlrec.metrics.PrometheusMeters;
import sqlrec.platform.local.LocalPlatform;
import sqlrec.runtime.Engines;
import sqlrec.runtime.catalog.SplitStore;
import sqlrec.runtime.service.ModelProviders;

/** An engine with an embedded catalog, and with a metastore if its settings name one. */
final class Replica implements AutoCloseable {
  private final Engine engine;

  Replica(Path folder, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("SQLREC_DATA_DIR", folder.toString());
    CatalogStore store =
        all.containsKey("HIVE_METASTORE_URI")
            ? new SplitStore(new HiveCatalogStore(), new DatabaseCatalogStore())
            : new DatabaseCatalogStore();
    engine =
        new Engines(
                Tables.DIALECT,
                new PrometheusMeters(),
                List.of(new FileSystemConnector()),
                List.of(),
                store,
                new ModelProviders(List.of(new KeepingBackend()), List.of(new LocalPlatform())))
            .start(Settings.of(all));
  }

  List<String> partitionKeys(String database, String table) {
    return engine.inspect(Caller.LOCAL).table(database, table).partitionKeys();
  }

  /** Gives the first column of the last statement. */
  List<String> sql(String script) {
    try (Session session = engine.openSession(Map.of(), Map.of())) {
      return firstColumn(
          session.split(SqlText.of(script)).stream().map(session::execute).toList().getLast());
    }
  }

  List<Change> apply(String script) {
    Caller admin = new Caller("test", Role.ADMIN, Set.of());
    return engine.apply(admin, List.of(SqlText.of(script)), false);
  }

  List<DumpFile> dump() {
    return engine.dump(Caller.LOCAL);
  }

  List<String> call(String api) {
    return firstColumn(
        engine.request(api).run(List.of(), Map.of(), Map.of(), Runnable::run).join().table());
  }

  @Override
  public void close() {
    engine.close();
  }

  private static List<String> firstColumn(Table table) {
    return IntStream.range(0, table.rowCount())
        .mapToObj(row -> String.valueOf(table.column(0).get(row)))
        .toList();
  }
}
