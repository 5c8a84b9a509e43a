package sqlrec.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.itest.BundleFixture.eventually;
import static sqlrec.itest.BundleFixture.tagging;

import com.sun.net.httpserver.HttpServer;
import io.milvus.v2.client.ConnectConfig;
import io.milvus.v2.client.MilvusClientV2;
import io.milvus.v2.service.collection.request.CreateCollectionReq;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.itest.Shell.Outcome;
import sqlrec.testkit.server.HiveMetastore;
import sqlrec.testkit.server.MilvusLite;
import sqlrec.testkit.server.RedisServer;
import sqlrec.testkit.server.Relay;
import sqlrec.testkit.server.TestServer;

/**
 * Two packed replicas on a metastore and on a PostgreSQL catalog of SQLRec 0.1.x. The first reaches
 * the metastore through a relay.
 */
@Tag("heavy")
@Timeout(600)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MetastoreTest {
  private static final String ON_BOTH = " is live on 2 of 2 replica(s)";
  private static final String TABLE = "CREATE TABLE %s (k INT) WITH ('connector' = 'filesystem')";
  private static final String SCORED = "[{\"x\":2,\"y\":0.25}]";

  private Path folder;
  private TestServer metastore;
  private RedisServer redis;
  private Relay relay;
  private HttpServer scorer;
  private Replicas replicas;
  private Server first;
  private Server second;

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    folder = temporary;
    metastore = HiveMetastore.start();
    redis = RedisServer.start();
    relay = new Relay(metastore.address());
    scorer = startScorer();
    replicas = new Replicas(folder, this::withMetastore);
    replicas.database().run(earlierCatalog());
    Outcome defined = withMetastore(shell("alone")).sqlrec("sql", "-e", TABLE.formatted("gone"));
    assertThat(defined.exitCode()).as(defined.err()).isZero();
    List<Server> both = replicas.startTogether("first", "second");
    first = both.getFirst();
    second = both.getLast();
  }

  @AfterAll
  void stop() throws IOException {
    try (TestServer _ = metastore;
        RedisServer _ = redis;
        Relay _ = relay;
        Replicas _ = replicas) {
      if (scorer != null) {
        scorer.stop(0);
      }
    }
  }

  @Test
  void withoutItsSettingNoClassOfHiveIsLoaded() throws Exception {
    Shell shell = shell("plain").with("SQLREC_JAVA_OPTS", "-Xlog:class+load:classes.log");

    assertThat(shell.sqlrec("sql", "-e", "SHOW TABLES").exitCode()).isZero();

    assertThat(Files.readAllLines(shell.folder().resolve("classes.log")))
        .anyMatch(line -> line.contains("sqlrec.catalog.hive.HiveCatalogStore"))
        .noneMatch(line -> line.contains("hive.metastore"));
  }

  @Test
  void theEarlierReleasesApisAnswerFromItsServicesAndTheMetastoresTables() throws Exception {
    for (Server replica : List.of(first, second)) {
      replica.run("INSERT INTO gone VALUES (7)");

      assertThat(replica.rows("home", "{}")).isEqualTo(SCORED);
      assertThat(replica.rows("old", "{}")).isEqualTo("[{\"k\":7}]");
      assertThat(replica.post("/api/v1/older", "{}").body()).contains("`no_json`");
      assertThat(replica.select("SHOW CHECKPOINTS `rank`")).hasSize(3);
    }
    assertThat(replicas.database().run("SELECT ddl FROM sql_table")).isEmpty();
  }

  @Test
  void replicasShareAnEventTableAndTheIndexesOfItsDeployment() throws Exception {
    String request = "{\"events\":[{\"k\":1,\"v\":7,\"ts\":5}]}";
    first.run(
        """
        CREATE TABLE events (k INT, v INT, ts BIGINT, INDEX By_K (KEY=k, TS=ts, TTL=1, TTL_TYPE=latest))
        WITH ('connector' = 'redis', 'url' = '%s');
        DEPLOY recent OPTIONS(SYNC=true) SELECT sum(v) OVER a AS total, count(*) OVER b AS n FROM events
        WINDOW a AS (PARTITION BY k ORDER BY ts ROWS 2 PRECEDING),
          b AS (PARTITION BY v ORDER BY ts ROWS 1 PRECEDING);
        INSERT INTO events VALUES (1, 7, 1), (1, 20, 2);
        CREATE TABLE own_events (k INT, ts BIGINT, INDEX(KEY=k, TS=ts));
        INSERT INTO own_events VALUES (1, 1);
        CREATE INDEX by_time ON own_events (ts);
        """
            .formatted(redis.url()));

    for (Server replica : List.of(first, second)) {
      replica.run("FLUSH");
      assertThat(replica.rows("recent", request)).isEqualTo("[{\"total\":34,\"n\":2}]");
      assertThat(replica.run("DESC events")).contains("by_k", "TTL=2", "index_0");
      assertThat(replica.attempt("DROP TABLE events")).contains("`recent`");
    }
    assertThat(first.select("SELECT k FROM own_events")).containsExactly("{\"k\":1}");

    first.run("DROP DEPLOYMENT recent;\nDROP INDEX events.index_0");
    eventually(() -> assertThat(second.run("DESC events")).doesNotContain("index_0"));
    first.run("DROP TABLE events;\nDROP TABLE own_events");
  }

  @Test
  void replicasShareAMilvusTableThroughItAndItIsUpgradedInUse() throws Exception {
    try (TestServer milvus = MilvusLite.start()) {
      String url = "http://" + milvus.address();
      MilvusClientV2 client = new MilvusClientV2(ConnectConfig.builder().uri(url).build());
      client.createCollection(
          CreateCollectionReq.builder().collectionName("d").dimension(2).build());
      client.close();
      first.run(
          """
          CREATE TABLE docs (id BIGINT PRIMARY KEY NOT ENFORCED, vector ARRAY<FLOAT>)
          WITH ('connector' = 'milvus', 'url' = '%s', 'collection' = 'd');
          INSERT INTO docs VALUES (7, ARRAY[1, 0]);
          CREATE SQL FUNCTION doc;
          RETURN SELECT id FROM docs WHERE id = 7;
          CREATE API doc WITH doc"""
              .formatted(url));
      eventually(() -> assertThat(second.rows("doc", "{}")).isEqualTo("[{\"id\":7}]"));

      assertThat(first.attempt(upgrade("9"))).contains(ON_BOTH);
      eventually(
          () ->
              assertThat(first.select("SHOW BUNDLES"))
                  .filteredOn(row -> row.contains("sqlrec.catalog.hive"))
                  .singleElement()
                  .asString()
                  .contains("\"9\"", "active"));

      first.run("DROP API doc;\nDROP SQL FUNCTION doc;\nDROP TABLE docs");
      eventually(() -> assertThat(second.run("SHOW TABLES")).doesNotContain("docs"));
    }
  }

  @Test
  void aBundleReachesBothAndItsFunctionIsKeptInTheMetastore() throws Exception {
    Path jar = Jar.of(tagging("Stamp", "!")).writeTo(folder.resolve("stamp-1.jar"));

    assertThat(first.run("INSTALL BUNDLE '" + jar + "'")).contains(ON_BOTH);
    second.run("CREATE FUNCTION stamp AS 'shop.Stamp'");

    assertThat(first.attempt("CREATE FUNCTION stamp AS 'shop.Stamp'")).contains("exists");
    assertThat(first.select("SELECT stamp('tea') AS v")).containsExactly("{\"v\":\"tea!\"}");
    second.run("DROP FUNCTION stamp");
  }

  @Test
  void aReplicaThatLosesTheMetastoreInAnUpgradeServesOnAndCatchesUp() throws Exception {
    String named = "the Hive Metastore at thrift://127.0.0.1:" + relay.port();
    Load load = load(first);
    try (load) {
      relay.cut();
      try {
        assertThat(first.attempt(TABLE.formatted("never"))).contains(named);
        assertThat(first.attempt(upgrade("8"))).contains("cannot install", named);
        assertThat(first.attempt(TABLE.formatted("never"))).contains(named);
        assertThat(first.attempt("FLUSH")).contains(named);
        second.run(TABLE.formatted("meanwhile"));
        assertThat(first.rows("home", "{}")).isEqualTo(SCORED);
      } finally {
        relay.mend();
      }
      eventually(() -> assertThat(first.run("SHOW TABLES")).contains("meanwhile"));
      first.run(TABLE.formatted("afterwards"));
    }

    assertThat(load.faults()).isEmpty();
    eventually(
        () -> assertThat(second.run("SHOW TABLES")).contains("afterwards").doesNotContain("never"));
  }

  @Test
  void withPostgresDownNoTableIsMadeUntilItIsBack() throws Exception {
    Load load = load(second);
    try (load) {
      replicas.relay().cut();
      try {
        assertThat(first.attempt(TABLE.formatted("patient"))).contains("catalog in PostgreSQL at");
        assertThat(second.rows("home", "{}")).isEqualTo(SCORED);
      } finally {
        replicas.relay().mend();
      }
      first.run(TABLE.formatted("patient"));
      eventually(() -> assertThat(second.run("SHOW TABLES")).contains("patient"));
    }

    assertThat(load.faults()).isEmpty();
  }

  @Test
  void aDumpOfBothCatalogsIsAppliedToAnEmbeddedOne() throws Exception {
    first.run(
        """
        CREATE DATABASE shop;
        CREATE TABLE shop.seen (k INT PRIMARY KEY NOT ENFORCED, v STRING, twice AS k * 2)
        WITH ('connector' = 'redis', 'url' = '%s');
        CREATE SQL FUNCTION arms;
        DEFINE INPUT TABLE who (id STRING);
        RETURN CALL get_growthbook_features('%s', 'hunter2', who, 'ranker')"""
            .formatted(redis.url().replace("//", "//:hunter2@"), scorerUrl()));
    Shell laptop = shell("laptop").with("SHOP_SEEN_URL", "a").with("ARMS_SECRET", "b");

    Outcome dumped = laptop.sqlrec("dump", "out", "--url", second.address().toString());

    assertThat(dumped.out()).as(dumped.err()).contains("SHOP_SEEN_URL", "ARMS_SECRET");
    Path out = laptop.folder().resolve("out");
    assertThat(out.resolve("functions/arms.sql"))
        .content()
        .contains("'${ARMS_SECRET}', who, 'ranker'");
    assertThat(out.resolve("tables/shop.seen.sql")).content().contains("`twice` AS k * 2");
    // The files of its checkpoints do not exist.
    for (String file :
        List.of("models/rank", "services/rank_scores", "functions/feed", "apis/home")) {
      Files.delete(out.resolve(file + ".sql"));
    }
    try (Server elsewhere = new Server(laptop)) {
      Outcome applied = laptop.sqlrec("apply", "out", "--url", elsewhere.address().toString());

      assertThat(applied.out()).as(applied.err()).contains("change(s) applied");
      assertThat(elsewhere.rows("old", "{}")).isEqualTo("[]");
      assertThat(elsewhere.select("DESCRIBE shop.seen"))
          .isEqualTo(first.select("DESCRIBE shop.seen"));
    }
  }

  private Shell shell(String name) throws IOException {
    return Shell.in(Files.createDirectory(folder.resolve(name)));
  }

  private Shell withMetastore(Shell shell) {
    int port = shell.folder().endsWith("first") ? relay.port() : metastore.port();
    return shell
        .with("HIVE_METASTORE_URI", "thrift://" + TestServer.LOOPBACK + ":" + port)
        .with("HIVE_METASTORE_TIMEOUT", "60000")
        .with("BUNDLE_START_SECONDS", "120")
        .with("BUNDLE_LEAK_CHECK_SECONDS", "1");
  }

  private String upgrade(String version) throws Exception {
    Jar jar = Jar.builtIn("sqlrec.catalog.hive").header("Bundle-Version", version);
    return "INSTALL BUNDLE '" + jar.writeTo(folder.resolve("hive-" + version + ".jar")) + "'";
  }

  /** A packed server lacks the family `test.scale`, so that model becomes an external one. */
  private String earlierCatalog() throws IOException {
    return Files.readString(
            Installation.HOME.resolve("sqlrec.sqltest/src/test/resources/catalog/0.1.pgsql"))
        .replace("'test.scale'", "'external', 'output_columns' = 'y:DOUBLE'")
        .replace("CHECKPOINT = 'v1_export'$$", "WITH ('url' = 'SCORER')$$")
        .replace("MODELS", folder.toString())
        .replace("SCORER", scorerUrl());
  }

  private String scorerUrl() {
    return "http://" + TestServer.LOOPBACK + ":" + scorer.getAddress().getPort();
  }

  private static Load load(Server server) {
    return new Load(
        server.address().resolve("/api/v1/old"),
        _ -> "{}",
        answer -> answer.contains("\"data\":["));
  }

  private static HttpServer startScorer() throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress(TestServer.LOOPBACK, 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("{\"y\":[0.25]}".getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    return server;
  }
}
