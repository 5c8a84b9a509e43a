package sqlrec.sqltest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.sqltest.ModelFixture.eventually;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.DumpFile;
import sqlrec.model.external.ExternalBackend;
import sqlrec.platform.local.LocalPlatform;
import sqlrec.runtime.service.ModelProviders;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** Engines that share a catalog in PostgreSQL. */
@Tag("heavy")
@Timeout(180)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SharedCatalogTest {
  private static final int RACES = 15;
  private static final String TABLE = "CREATE TABLE %s (k INT) WITH ('connector' = 'filesystem')";
  private static final String OLD_ROWS =
      Stream.of("sql_function", "sql_api", "model", "checkpoint", "service")
          .map("SELECT t::text FROM %s t"::formatted)
          .collect(Collectors.joining(" UNION ALL ", "", " ORDER BY 1"));

  private final List<TestEngine> engines = new ArrayList<>();
  private TestServer server;
  private PostgresDatabase database;
  private Path folder;

  @BeforeAll
  void startServer() {
    server = Servers.postgres();
  }

  @BeforeEach
  void createDatabase(@TempDir Path temporary) {
    folder = temporary;
    database = PostgresDatabase.createIn(server);
  }

  @AfterEach
  void closeEngines() {
    engines.forEach(TestEngine::close);
    engines.clear();
  }

  @AfterAll
  void stopServer() {
    server.close();
  }

  @Test
  void ofTwoWhoCreateOneNameOneIsToldAndOtherChangesAreAllKept() {
    TestEngine one = start();
    TestEngine other = start();
    for (int race = 0; race < RACES; race++) {
      String same = TABLE.formatted("same" + race);
      assertThat(refusals(one, same, other, same)).singleElement().asString().contains("exists");
      assertThat(refusals(one, TABLE.formatted("a" + race), other, TABLE.formatted("b" + race)))
          .isEmpty();
    }

    for (TestEngine engine : List.of(one, other, start())) {
      eventually(() -> assertThat(engine.connect().rows("SHOW TABLES")).hasSize(3 * RACES));
    }
  }

  @Test
  void twoChangesThatWouldTogetherBreakAnApiAreNotBothMade() {
    TestEngine one = start();
    TestEngine other = start();
    for (int race = 0; race < RACES; race++) {
      String table = "t" + race + "_";
      one.apply(TABLE.formatted(table) + ";" + api("SELECT 0 AS n"));
      eventually(() -> assertThat(attempt(other.connect(), "SHOW TABLES")).contains(table));

      assertThat(refusals(one, "DROP TABLE " + table, other, api("SELECT COUNT(*) FROM " + table)))
          .singleElement()
          .asString()
          .contains("no table `" + table + "`");
    }

    assertThat(start().call("a")).hasSize(1);
  }

  @Test
  void oneOwnChangeMakesOneGeneration() {
    TestEngine engine = start();
    Client client = engine.connect();
    client.runScript(
        TABLE.formatted("t")
            + "; CREATE DATABASE Shop; CREATE MODEL m (x INT) WITH ('model' = 'scale');"
            + api("SELECT /* one; */ 1 -- it's; last\n"));
    List<?> before = client.rows("SHOW GENERATIONS").getLast();

    client.execute("CREATE DATABASE IF NOT EXISTS shop");

    assertThat(client.rows("SHOW GENERATIONS").getLast().getFirst())
        .isEqualTo(before.getFirst())
        .hasToString("6");
  }

  @Test
  void modelsCheckpointsAndServicesReachTheOtherEngine() throws IOException {
    Client one = start().connect();
    Client other = start().connect();
    one.execute("CREATE MODEL m (x DOUBLE) WITH ('model' = 'scale')");
    other.execute("CACHE TABLE t AS SELECT 1 AS x");
    for (String factor : List.of("2.0", "3.0")) {
      Path files = Files.createDirectories(folder.resolve("models/m/" + factor));
      Files.writeString(files.resolve("factor"), factor);
      one.runScript(
          """
          ALTER MODEL m ADD CHECKPOINT = '%1$s' WITH ('type' = 'export');
          CREATE SERVICE s ON MODEL m CHECKPOINT = '%1$s'
          """
              .formatted(factor));

      eventually(
          () ->
              assertThat(attempt(other, "CALL call_service('s', t)"))
                  .isEqualTo("[[1, " + factor + "]]"));
    }
    database.run("UPDATE checkpoint SET status = 'failed' WHERE checkpoint_name = '2.0'");

    eventually(
        () ->
            assertThat(attempt(other, "DESCRIBE FORMATTED MODEL m CHECKPOINT = '2.0'"))
                .contains("failed"));
  }

  @Test
  void anApiThatIsBrokenElsewhereKeepsItsLastGoodProgramUntilItIsMended() {
    TestEngine engine = start();
    Client client = engine.connect();
    engine.apply(TABLE.formatted("t") + ";" + api("SELECT COUNT(*) FROM t"));
    client.execute("INSERT INTO t VALUES (1), (2)");

    database.run("DELETE FROM sql_table");
    eventually(() -> assertThat(client.rows("SHOW TABLES")).isEmpty());
    client.runScript("CREATE DATABASE unrelated; FLUSH");

    assertThat(engine.call("a")).hasToString("[[2]]");
    assertThatThrownBy(() -> start().call("a")).hasMessageContaining("no table `t`");

    engine.apply(api("SELECT 7"));

    assertThat(engine.call("a")).hasToString("[[7]]");
    eventually(() -> assertThat(client.rows("SHOW GENERATIONS")).hasSize(1));
  }

  @Test
  void aDatabaseOfTheEarlierReleaseOpensAsItIsAndItsApisAnswer() throws IOException {
    HttpServer scorer = HttpServer.create(new InetSocketAddress(TestServer.LOOPBACK, 0), 0);
    scorer.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("{\"y\":[0.25]}".getBytes(UTF_8));
          exchange.close();
        });
    scorer.start();
    try {
      database.run(
          Files.readString(Path.of("src/test/resources/catalog/0.1.pgsql"))
              .replace("MODELS", "hdfs://127.0.0.1:" + scorer.getAddress().getPort())
              .replace("SCORER", "http://127.0.0.1:" + scorer.getAddress().getPort()));
      List<String> rows = database.run(OLD_ROWS);

      TestEngine engine = start();
      Client client = engine.connect();

      assertThat(engine.call("home")).hasToString("[[2, 0.25]]");
      assertThatThrownBy(() -> engine.call("old")).hasMessageContaining("no table `gone`");
      assertThatThrownBy(() -> engine.call("older")).hasMessageContaining("`no_json`");
      assertThat(client.rows("SHOW MODELS")).hasToString("[[ctr], [rank]]");
      assertThat(client.rows("SHOW CHECKPOINTS `rank`")).hasSize(3);
      assertThat(attempt(client, "DESCRIBE MODEL `rank` CHECKPOINT = 'v2'")).contains("FROM 'v1'");
      client.execute(TABLE.formatted("gone"));
      assertThat(engine.call("old")).isEmpty();
      assertThat(database.run(OLD_ROWS)).isEqualTo(rows);
      assertThat(engine.dump())
          .extracting(DumpFile::path)
          .contains("apis/home.sql", "apis/older.sql.broken", "services/rank_scores.sql");
    } finally {
      scorer.stop(0);
    }
  }

  @Test
  void aLargeCatalogIsFollowedWhileItChanges() {
    TestEngine one = start();
    TestEngine other = start();
    one.apply(
        IntStream.range(0, 200)
            .mapToObj(number -> TABLE.formatted("t" + number))
            .collect(Collectors.joining(";")));

    IntStream.rangeClosed(1, RACES).forEach(version -> one.apply(api("SELECT " + version)));

    eventually(
        () -> assertThat(attempt(other.connect(), "CALL f()")).isEqualTo("[[" + RACES + "]]"));
  }

  private static String api(String query) {
    return "CREATE OR REPLACE SQL FUNCTION f; RETURN %s; CREATE OR REPLACE API a WITH f"
        .formatted(query);
  }

  /** The rows, or the error. */
  private static String attempt(Client client, String statement) {
    try {
      return client.rows(statement).toString();
    } catch (SqlRecException failure) {
      return failure.getMessage();
    }
  }

  /** Runs two scripts at once. */
  private static List<Throwable> refusals(
      TestEngine one, String first, TestEngine other, String second) {
    List<CompletableFuture<Void>> runs =
        List.of(
            CompletableFuture.runAsync(
                () -> one.connect().runScript(first), Thread::startVirtualThread),
            CompletableFuture.runAsync(
                () -> other.connect().runScript(second), Thread::startVirtualThread));
    runs.forEach(run -> run.handle((_, _) -> true).join());
    return runs.stream()
        .filter(CompletableFuture::isCompletedExceptionally)
        .map(CompletableFuture::exceptionNow)
        .toList();
  }

  private TestEngine start() {
    Map<String, String> settings = new HashMap<>(database.settings());
    settings.put("MODEL_BASE_PATH", folder.resolve("models").toString());
    ModelProviders models =
        new ModelProviders(
            List.of(new ScaleBackend("test.scale"), new ExternalBackend()),
            List.of(new LocalPlatform()));
    engines.add(new TestEngine(folder.resolve("data" + engines.size()), settings, models));
    return engines.getLast();
  }
}
