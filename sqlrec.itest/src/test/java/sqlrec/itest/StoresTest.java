package sqlrec.itest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.itest.BundleFixture.eventually;
import static sqlrec.testkit.server.Servers.PASSWORD;
import static sqlrec.testkit.server.Servers.USER;

import io.milvus.v2.client.ConnectConfig;
import io.milvus.v2.client.MilvusClientV2;
import io.milvus.v2.service.collection.request.CreateCollectionReq;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.testkit.server.Certificate;
import sqlrec.testkit.server.KafkaBroker;
import sqlrec.testkit.server.MilvusLite;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.RedisCluster;
import sqlrec.testkit.server.RedisProcess;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** Each connector's packed bundle, inside Felix, against its real store. */
@Timeout(300)
class StoresTest {
  private static final String REMOTE_TABLE =
      "CREATE TABLE IF NOT EXISTS items (id BIGINT PRIMARY KEY, title VARCHAR(20), heat INT)";

  @TempDir Path folder;

  @Test
  void aTableWithNoConnectorOutlivesTheProcessAndNotItsDefinition() throws Exception {
    try (Server server = new Server(shell())) {
      readAndWrite(server, "");
      swapUnderLoad(server, "embedded");
    }
    try (Server server = new Server(shell())) {
      assertThat(server.run("SELECT COUNT(*) AS n FROM items WHERE id > 0"))
          .contains("[{\"n\":3}]");

      server.run("DROP TABLE items;\nCREATE TABLE items (word STRING)");
      assertThat(server.run("SELECT COUNT(*) AS n FROM items")).contains("[{\"n\":0}]");
    }
  }

  @Test
  void aFolderOfJsonFilesIsOneTable() throws Exception {
    Shell shell = Shell.in(folder);
    shell.write("items/a.json", "[{\"id\": 1, \"tags\": [\"tea\"]}]");
    shell.write("items/b.jsonl", "{\"id\": 2}\n{\"id\": 3}\n");
    String sql =
        """
        CREATE TABLE items (id INT, tags ARRAY<STRING>)
        WITH ('connector' = 'filesystem', 'path' = 'items', 'format' = 'json');
        SELECT id, tags[1] AS tag FROM items""";

    assertThat(shell.sqlrec("sql", "--format", "csv", "-e", sql).out().lines())
        .endsWith("1,tea", "2,NULL", "3,NULL");
  }

  @Test
  void anH2TableServesSql() throws Exception {
    try (Server server = new Server(Shell.in(folder).with("JDBC_ALLOW_H2_SCRIPTS", "true"))) {
      readAndWrite(server, jdbc("jdbc:h2:mem:shop;INIT=" + REMOTE_TABLE));
    }
  }

  @Test
  @Tag("heavy")
  void aPostgresTableServesSql() throws Exception {
    try (TestServer store = Servers.postgres()) {
      useDatabase("jdbc:postgresql://" + store.address() + "/postgres");
    }
  }

  @Test
  @Tag("heavy")
  void lanesToPostgresServeAnApiThroughASwapAndLetTheOldVersionUnload() throws Exception {
    try (TestServer store = Servers.postgres();
        Server server = new Server(shell())) {
      PostgresDatabase database = PostgresDatabase.createIn(store);
      database.run(REMOTE_TABLE + "; INSERT INTO items VALUES (1, 'tea', 5)");
      database.run("CREATE ROLE shop LOGIN SUPERUSER PASSWORD 'thé'");
      server.run(
          """
          CREATE TABLE items (id BIGINT, title STRING, heat INT, PRIMARY KEY (id) NOT ENFORCED)
          WITH ('connector' = 'jdbc', 'url' = 'jdbc:postgresql://%s/%s', 'table-name' = 'items',
            'username' = 'shop', 'password' = 'thé', 'cache-ttl' = '0');
          CREATE SQL FUNCTION find;
          RETURN SELECT title FROM items WHERE id = 1 UNION ALL SELECT title FROM items WHERE heat = 5;
          CREATE API find WITH find"""
              .formatted(database.address(), database.name()));
      String lanes = "SELECT pid FROM pg_stat_activity WHERE query LIKE 'SELECT \"0\"%AS brief%'";
      Load load =
          new Load(
              server.address().resolve("/api/v1/find"),
              _ -> "{}",
              answer -> answer.startsWith("{\"data\":[{\"title\":\"tea\"},{\"title\":\"tea\"}]"));

      try (load) {
        eventually(() -> assertThat(database.run(lanes)).isNotEmpty());
        List<String> old = database.run(lanes);
        swap(server, "jdbc");
        eventually(
            () -> assertThat(database.run(lanes)).isNotEmpty().doesNotContainAnyElementsOf(old));
      }

      assertThat(load.faults()).isEmpty();
      awaitUnloading(server);
    }
  }

  @Test
  @Tag("heavy")
  void aMariaDbTableServesSql() throws Exception {
    try (TestServer store = Servers.mariadb()) {
      useDatabase("jdbc:mariadb://" + store.address() + "/" + USER);
    }
  }

  @Test
  @Tag("heavy")
  void aMongoCollectionServesSql() throws Exception {
    try (TestServer store = Servers.mongo();
        Server server = new Server(shell())) {
      readAndWrite(
          server,
          "WITH ('connector' = 'mongodb', 'uri' = 'mongodb://%s', 'database' = 'shop', 'collection' = 'items')"
              .formatted(store.address()));
      swapUnderLoad(server, "mongo");
    }
  }

  @Test
  @Tag("heavy")
  void aRedisClusterServesSqlOverTls() throws Exception {
    try (RedisCluster cluster = new RedisCluster(Certificate.writeTo(folder));
        Server server = new Server(shell())) {
      readAndWrite(server, redisOverTls(cluster.url(), "'redis-mode' = 'cluster'"));
      swapUnderLoad(server, "redis");
    }
  }

  @Test
  @Tag("heavy")
  void aRedisMasterIsFoundThroughSentinelOverTls() throws Exception {
    try (RedisProcess master = RedisProcess.start(Certificate.writeTo(folder));
        RedisProcess sentinel = master.startSentinel("shop");
        Server server = new Server(shell())) {
      readAndWrite(
          server,
          redisOverTls(
              "rediss-sentinel://" + PASSWORD + "@" + sentinel.address() + "#shop",
              "'sentinel.password' = '" + RedisProcess.SENTINEL_PASSWORD + "'"));
      assertThat(server.run("SHOW CREATE TABLE items")).doesNotContain("only-for");
      swapUnderLoad(server, "redis");
    }
  }

  @Test
  @Tag("heavy")
  void aSingleRedisLoadsNoClusterClassAndItsOwnRowsExpireFromTheCache() throws Exception {
    try (RedisProcess redis = RedisProcess.start(null);
        Server server =
            new Server(
                shell()
                    .with(
                        "SQLREC_JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1 -Xlog:class+load:file=classes"))) {
      server.run(
          """
          CREATE TABLE items (id BIGINT, PRIMARY KEY (id) NOT ENFORCED)
          WITH ('connector' = 'redis', 'url' = 'redis://%s@%s', 'ttl' = '2', 'cache-ttl' = '600')"""
              .formatted(PASSWORD, redis.address()));
      String read = "SELECT id FROM items WHERE id = 1";
      eventually(
          () ->
              assertThat(server.run("INSERT INTO items VALUES (1);\n" + read))
                  .contains("{\"id\":1}"));

      redis.await("0", "EXISTS default:items:1");

      assertThat(server.select(read)).isEmpty();
    }
    assertThat(Files.readAllLines(folder.resolve("classes")))
        .anyMatch(line -> line.contains("sqlrec.connector.redis.client.Link "))
        .noneMatch(
            line ->
                line.matches(
                    ".*(lettuce.core.cluster.(?!api)|redis.client.(Cluster|Slots|Routed|Sentinels)).*"));
  }

  @Test
  @Tag("heavy")
  void aKafkaTopicGetsEveryRowThroughASwapAndAShutdown() throws Exception {
    try (TestServer broker = KafkaBroker.start()) {
      Map<String, String> login = KafkaBroker.login(broker.address(), PASSWORD);
      long sent;
      try (Server server = new Server(shell())) {
        server.run(
            login.entrySet().stream()
                .map(
                    option ->
                        "'properties.%s' = '%s'".formatted(option.getKey(), option.getValue()))
                .collect(
                    joining(
                        ", ",
                        "CREATE TABLE items (id BIGINT) WITH ('connector' = 'kafka', 'topic' = 'items', ",
                        ", 'properties.compression.type' = 'lz4')")));
        assertThat(server.attempt("SELECT * FROM items")).contains("takes only INSERT");
        sent = insertThroughASwap(server, "kafka");
      }
      TopicPartition items = new TopicPartition("items", 0);
      try (Admin admin = Admin.create(Map.<String, Object>copyOf(login))) {
        assertThat(
                admin
                    .listOffsets(Map.of(items, OffsetSpec.latest()))
                    .partitionResult(items)
                    .get()
                    .offset())
            .isEqualTo(sent);
      }
    }
  }

  @Test
  @Tag("heavy")
  void aMilvusCollectionServesSqlAndVectorJoins() throws Exception {
    try (TestServer store = MilvusLite.start();
        Server server = new Server(shell())) {
      String url = "http://" + store.address();
      MilvusClientV2 client = new MilvusClientV2(ConnectConfig.builder().uri(url).build());
      client.createCollection(
          CreateCollectionReq.builder()
              .collectionName("docs")
              .dimension(2)
              .metricType("IP")
              .build());
      client.createCollection(
          CreateCollectionReq.builder()
              .collectionName("places")
              .dimension(2)
              .metricType("L2")
              .build());
      client.close();
      String options =
          "PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'milvus', 'url' = '%s', 'collection' = 'docs')"
              .formatted(url);
      server.run(
          """
          CREATE TABLE items (id BIGINT, lang STRING, vector ARRAY<DOUBLE>, %s;
          INSERT INTO items VALUES (1, 'en', ARRAY[9, 0]), (2, 'de', ARRAY[8, 1]), (3, 'en', ARRAY[2, 2]),
            (4, 'en', ARRAY[1, 3]), (5, 'de', ARRAY[0, 9]), (6, 'de', ARRAY[7, 7]);
          UPDATE items SET lang = 'de' WHERE vector[1] = 9;
          DELETE FROM items WHERE id > 5"""
              .formatted(options));

      assertThat(
              server.select(
                  """
                  SELECT d.id, ip(q.vec, d.vector) AS sim
                  FROM (VALUES ('en', ARRAY[1, 0]), ('de', ARRAY[0, 1])) q (lang, vec) JOIN items d ON 1 = 1
                  WHERE q.lang = d.lang AND MOD(d.id, 2) = 1 ORDER BY sim LIMIT 2"""))
          .containsExactly(
              "{\"id\":3,\"sim\":2.0}", "{\"id\":5,\"sim\":9.0}", "{\"id\":1,\"sim\":0.0}");
      searchByDistance(server, options);
      swapUnderLoad(server, "milvus");
    }
  }

  private static void searchByDistance(Server server, String options) throws Exception {
    String table = "CREATE TABLE %s (id BIGINT, vector ARRAY<FLOAT>, %s";
    String search =
        """
        SELECT d.id FROM (VALUES (ARRAY[0, 0])) q (vec) JOIN %s d ON 1 = 1
        WHERE ip(q.vec, d.vector) > 2 ORDER BY ip(q.vec, d.vector) LIMIT 1""";
    for (String name : List.of("places", "gone")) {
      server.run(table.formatted(name, options.replace("'docs'", "'" + name + "'")));
    }
    server.run("INSERT INTO places VALUES (1, ARRAY[1, 0]), (2, ARRAY[3, 0]), (3, ARRAY[5, 0])");

    assertThat(server.select(search.formatted("places"))).containsExactly("{\"id\":2}");
    assertThat(server.attempt(search.formatted("gone"))).contains("collection `gone`");
  }

  private Shell shell() {
    return Shell.in(folder).with("BUNDLE_LEAK_CHECK_SECONDS", "1");
  }

  private void swapUnderLoad(Server server, String connector) throws Exception {
    long sent = insertThroughASwap(server, connector);

    assertThat(server.select("SELECT COUNT(*) AS n FROM items WHERE id < 0"))
        .containsExactly("{\"n\":" + sent + "}");
  }

  /** Gives the number of rows, once no request has failed and the old version has unloaded. */
  private long insertThroughASwap(Server server, String connector) throws Exception {
    Load load =
        insertLoad(
            server,
            connector.equals("milvus")
                ? "(id, vector) SELECT -id, ARRAY[1, 1]"
                : "(id) SELECT -id");
    try (load) {
      awaitTraffic(load);
      swap(server, connector);
      awaitTraffic(load);
    }
    assertThat(load.faults()).isEmpty();
    server.run("DROP API add_item");
    awaitUnloading(server);
    return load.sent();
  }

  private void swap(Server server, String connector) throws Exception {
    String bundle = "sqlrec.connector." + connector;
    Path jar = Jar.builtIn(bundle).header("Bundle-Version", "9").writeTo(folder.resolve("new.jar"));
    assertThat(server.attempt("INSTALL BUNDLE '" + jar + "'")).contains(" is live");
  }

  private static void awaitUnloading(Server server) {
    eventually(
        () ->
            assertThat(server.select("SHOW BUNDLES"))
                .filteredOn(row -> !row.contains("\"active\""))
                .isEmpty());
  }

  /** Each request inserts a new row, with a negative id, into {@code items}. */
  static Load insertLoad(Server server, String columnsAndSelect) throws Exception {
    server.run(
        """
        CREATE SQL FUNCTION add_item;
        DEFINE INPUT TABLE item (id BIGINT);
        INSERT INTO items %s FROM item;
        RETURN SELECT id FROM item;
        CREATE API add_item WITH add_item"""
            .formatted(columnsAndSelect));
    return new Load(
        server.address().resolve("/api/v1/add_item"),
        number -> "{\"data\":{\"item\":[{\"id\":" + number + "}]}}",
        answer -> answer.startsWith("{\"data\":[{\"id\":"));
  }

  static void awaitTraffic(Load load) {
    long sent = load.sent();
    eventually(() -> assertThat(load.sent() > sent + 50 || !load.faults().isEmpty()).isTrue());
  }

  private void useDatabase(String url) throws Exception {
    try (Connection connection = DriverManager.getConnection(url, USER, PASSWORD);
        Statement statement = connection.createStatement()) {
      statement.execute(REMOTE_TABLE);
    }
    try (Server server = new Server(shell())) {
      readAndWrite(server, jdbc(url));
      swapUnderLoad(server, "jdbc");
    }
  }

  private static String redisOverTls(String url, String option) {
    return """
        WITH ('connector' = 'redis', 'url' = '%s', %s,
          'tls.ca-file' = 'cert.pem', 'tls.cert-file' = 'cert.pem', 'tls.key-file' = 'key.pem')"""
        .formatted(url, option);
  }

  private static String jdbc(String url) {
    return "WITH ('connector' = 'jdbc', 'url' = '%s', 'table-name' = 'items', 'username' = '%s', 'password' = '%s')"
        .formatted(url, USER, PASSWORD);
  }

  private static void readAndWrite(Server server, String options) throws Exception {
    server.run(
        """
        CREATE TABLE items (id BIGINT, title STRING, heat INT, PRIMARY KEY (id) NOT ENFORCED) %s;
        INSERT INTO items VALUES (1, 'tea', 5), (2, 'Tea', 7), (3, 'cup', NULL), (4, 'pot', 1);
        UPDATE items SET heat = heat + 1 WHERE title = 'tea';
        DELETE FROM items WHERE heat < 1.5"""
            .formatted(options));

    assertThat(server.run("SELECT id, heat FROM items WHERE id IN (1, 2, 3, 4)"))
        .contains("[{\"id\":1,\"heat\":6},{\"id\":2,\"heat\":7},{\"id\":3}]");
    assertThat(server.run("SELECT id FROM (VALUES ('Tea')) v (word) JOIN items ON title = word"))
        .contains("[{\"id\":2}]");
  }
}
