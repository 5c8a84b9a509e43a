package sqlrec.frontend.thrift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.Settings;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.FrontEnd;
import sqlrec.catalog.database.DatabaseCatalogStore;
import sqlrec.connector.fs.FileSystemConnector;
import sqlrec.lib.netty.EventLoops;
import sqlrec.metrics.PrometheusMeters;
import sqlrec.parser.DefaultDialect;
import sqlrec.parser.flink.StockFlinkParser;
import sqlrec.runtime.Engines;
import sqlrec.udf.RecommendationFunctions;
import sqlrec.udf.StandardFunctions;

/** A whole engine for a class of tests, and a listener and a client for each test. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ThriftFixture {
  static final String ENDLESS = "CALL sleep('3600000')";

  final PrometheusMeters meters = new PrometheusMeters();
  final EventLoops loops = new EventLoops();
  private final List<AutoCloseable> opened = new ArrayList<>();
  Engine engine;
  FrontEnd.Listener listener;
  Client client;

  @BeforeAll
  void startEngine(@TempDir Path folder) {
    engine =
        new Engines(
                new DefaultDialect(new StockFlinkParser()),
                meters,
                List.of(new FileSystemConnector()),
                List.of(new StandardFunctions(), new RecommendationFunctions()),
                new DatabaseCatalogStore())
            .start(Settings.of(Map.of("SQLREC_DATA_DIR", folder.toString())));
  }

  @AfterAll
  void stopEngine() {
    engine.close();
    loops.close();
    meters.close();
  }

  @BeforeEach
  void listenAndConnect() throws Exception {
    listen(Map.of());
    client = connect();
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.removeLast().close();
    }
  }

  /** Replaces the listener, and closes its clients. */
  void listen(Map<String, String> settings) throws Exception {
    closeAll();
    Map<String, String> environment = new HashMap<>(Map.of("THRIFT_SERVER_PORT", "0"));
    environment.putAll(settings);
    listener = own(new ThriftFrontEnd(loops).start(engine, Settings.of(environment)));
  }

  Client connect() throws Exception {
    return connect(null, null);
  }

  Client connect(String user, String password) throws Exception {
    Client fresh = own(new Client(listener.address(), user, password));
    Client.check(fresh.open(new TOpenSessionReq()).getStatus());
    return fresh;
  }

  <T extends AutoCloseable> T own(T resource) {
    opened.add(resource);
    return resource;
  }

  void awaitActive(int sessions, int operations) {
    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(
            () ->
                assertThat(meters.scrape())
                    .containsPattern("\nsqlrec_session_active_count " + sessions + "\\b")
                    .containsPattern("\nsqlrec_operation_active_count " + operations + "\\b"));
  }
}
