package sqlrec.itest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.apache.kyuubi.jdbc.KyuubiHiveDriver;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.testkit.server.FlinkGateway;
import sqlrec.testkit.server.HiveMetastore;
import sqlrec.testkit.server.KafkaBroker;
import sqlrec.testkit.server.RedisServer;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** The packed server with Flink, a metastore, Kafka and Redis, driven by a Hive client. */
@Tag("heavy")
@Timeout(900)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FlinkTest {
  private static final String ENDLESS =
      "CREATE TEMPORARY TABLE endless (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '%d');\n";
  private static final String STREAMING = "SET 'execution.runtime-mode' = 'streaming';\n";

  private final Deque<AutoCloseable> started = new ArrayDeque<>();
  private TestServer kafka;
  private RedisServer redis;
  private FlinkGateway flink;
  private Shell shell;
  private Server server;
  private Connection client;

  @BeforeAll
  void startServers(@TempDir Path folder) throws Exception {
    Future<TestServer> broker = inBackground(KafkaBroker::start);
    redis = started(RedisServer.start());
    String metastore = HiveMetastore.uri(started(HiveMetastore.start()));
    Path connectors = Installation.HOME.resolve("sqlrec.flink/target/sqlrec-flink.jar");
    flink = started(FlinkGateway.start(metastore, List.of(connectors)));
    kafka = broker.get();
    shell =
        Shell.in(folder)
            .with("HIVE_METASTORE_URI", metastore)
            .with("FLINK_SQL_GATEWAY_ADDRESS", TestServer.LOOPBACK)
            .with("FLINK_SQL_GATEWAY_PORT", "" + flink.port())
            .with("FLINK_SQL_GATEWAY_MAX_ROWS", "12000")
            .with("FLINK_SQL_GATEWAY_MAX_BYTES", "1000000")
            .with("BUNDLE_LEAK_CHECK_SECONDS", "1");
    server = started(new Server(shell));
  }

  @AfterAll
  void stopServers() throws Exception {
    for (AutoCloseable each : started) {
      each.close();
    }
  }

  @BeforeEach
  void connect() throws SQLException {
    client = newClient();
  }

  /** The gateway takes fewer sessions than there are tests, so ours must close its own. */
  @AfterEach
  void disconnect() throws SQLException {
    client.close();
  }

  @Test
  void theHiveDialectRunsInTheEngineOrInFlinkByItsTables() throws Exception {
    try (Statement hive = client.createStatement()) {
      hive.execute("set table.sql-dialect=hive");
      hive.execute("CREATE TABLE hive_made (id INT, note STRING) STORED AS TEXTFILE");
      hive.execute("INSERT OVERWRITE TABLE hive_made SELECT 1, \"it's\"");
      for (String from : List.of("hive_made", "(SELECT 'it\\'s' AS note) t")) {
        ResultSet rows = hive.executeQuery("SELECT note FROM " + from + " SORT BY note");
        assertThat(rows.next()).isTrue();
        assertThat(rows.getString(1)).isEqualTo("it's");
      }

      hive.execute("set table.sql-dialect=mysql");
      assertThatThrownBy(() -> hive.executeQuery("SELECT note FROM hive_made"))
          .hasMessageContaining("Flink, which has no dialect `mysql`");
      hive.execute("DROP TABLE hive_made");
    }
  }

  @Test
  void flinkTurnsEventsIntoWhatAnApiServesAndReadsItsExposuresBack() throws Exception {
    sql(
        """
        CREATE DATABASE shop;
        USE shop;
        CREATE TABLE clicks (user_id BIGINT, item_id BIGINT, seen AS PROCTIME()) WITH (%s);
        CREATE TABLE exposures (user_id BIGINT, item_id BIGINT) WITH (%s);
        CREATE TABLE interests (user_id BIGINT, item_id BIGINT, clicks BIGINT, PRIMARY KEY (user_id) NOT ENFORCED)
        WITH ('connector' = 'redis', 'url' = '%s', 'cache-ttl' = '0');
        CREATE SQL FUNCTION feed;
        DEFINE INPUT TABLE who (user_id BIGINT);
        CACHE TABLE picks AS SELECT i.* FROM who JOIN shop.interests AS i ON i.user_id = who.user_id;
        INSERT INTO shop.exposures SELECT user_id, item_id FROM picks WHERE clicks = 3;
        RETURN picks;
        CREATE API feed WITH feed;
        INSERT INTO clicks VALUES (1, 10), (2, 20), (1, 11)"""
            .formatted(topic("clicks"), topic("exposures"), redis.url()));

    String job =
        sql(STREAMING
                + """
                SET 'table.dml-sync' = 'false';
                INSERT INTO interests SELECT user_id, MAX(item_id), COUNT(*) FROM clicks GROUP BY user_id""")
            .getFirst();
    awaitFeed("[{\"user_id\":1,\"item_id\":11,\"clicks\":2}]");
    sql("INSERT INTO clicks VALUES (1, 12)");
    awaitFeed("[{\"user_id\":1,\"item_id\":12,\"clicks\":3}]");

    assertThat(sql("SELECT * FROM exposures LIMIT 1")).containsExactly("1|12");
    assertThat(sql("SHOW JOBS")).anyMatch(row -> row.matches(job + "\\|.*\\|RUNNING\\|\\d+"));
    sql("STOP JOB '" + job + "'");
    awaitNoJob();
  }

  @Test
  void aWindowedFeatureQueryGivesTheSameRowsOnFlinkAsInTheEngine() throws Exception {
    sql("CREATE DATABASE history;\nUSE history;\n" + FeatureQueries.tables());

    for (String query :
        List.of(FeatureQueries.FEATURES, FeatureQueries.STANDARD_WINDOWS, FeatureQueries.GROUPS)) {
      List<String> inEngine = sql("SET @@job_runner = 'engine';\n" + query);

      assertThat(sql("SET @@job_runner = 'flink';\n" + query)).isNotEmpty().isEqualTo(inEngine);
    }
    assertThat(sql("SHOW JOBS")).filteredOn(job -> job.contains("|flink|")).hasSize(3);
  }

  @Test
  void aTableOfEitherSideIsUsableByTheOtherAtOnce() throws Exception {
    sql(
        """
        CREATE TABLE ours (id INT, tags ARRAY<STRING>, PRIMARY KEY (id) NOT ENFORCED)
        WITH ('connector' = 'redis', 'url' = '%s');
        CREATE TABLE numbers (n INT) WITH (connector = 'datagen',
          fields.n.kind = 'sequence', fields.n.start = 1, fields.n.end = 3, number-of-rows = 3);
        INSERT INTO ours SELECT n, ARRAY['from', 'Flink'] FROM default.numbers;
        CREATE TABLE theirs LIKE ours;
        INSERT INTO theirs SELECT * FROM ours WHERE id = 2"""
            .formatted(redis.url()));
    assertThat(sql("SELECT * FROM theirs WHERE id = 2")).containsExactly("2|[\"from\",\"Flink\"]");

    sql("ALTER TABLE theirs ADD extra INT;\nCREATE VIEW few AS SELECT * FROM numbers WHERE n < 3");
    assertThat(sql("DESCRIBE theirs")).contains("extra|INTEGER");
    assertThat(sql("SHOW TABLES")).contains("few", "numbers");
    assertThat(sql("SELECT SUM(n) FROM few")).containsExactly("3");

    sql("DROP VIEW few;\nDROP TABLE numbers");
    assertThat(sql("SHOW TABLES")).doesNotContain("few", "numbers");
    assertThatThrownBy(() -> sql("SELECT * FROM thiers"))
        .hasMessageContaining("did you mean `theirs`?");
  }

  @Test
  void restGetsTypedRowsAndFlinksRootCauses() throws Exception {
    String answer =
        server.attempt(
            """
            CREATE VIEW two AS SELECT * FROM (VALUES 1, 2) AS v (k);
            SELECT k, s.* FROM two LEFT JOIN (SELECT 1 AS i, TRUE AS b, CAST(-1 AS TINYINT) AS t,
              CAST(2 AS SMALLINT) AS h, 9007199254740993 AS l, CAST(0.1 AS FLOAT) AS f, 2.5E0 AS r, 'é推荐' AS v,
              100.00 AS n, DATE '1970-01-03' AS d, TIMESTAMP '1970-01-01 00:00:02.5' AS ts,
              CAST('abc' AS BYTES) AS x, ARRAY[1, 2] AS a) AS s ON k = i ORDER BY k;
            SELECT kk FROM two;
            SELECT k, FROM two;
            SELECT CAST(CONCAT('x', CAST(k AS STRING)) AS INT) FROM two;
            SELECT CAST(CURRENT_TIMESTAMP AS TIME) FROM two;
            SET 'execution.runtime-mode' = 'sideways';
            SELECT k FROM two""");

    assertThat(answer)
        .containsSubsequence(
            """
            [{"k":1,"i":1,"b":true,"t":-1,"h":2,"l":9007199254740993,"f":0.1,"r":2.5,"v":"é推荐",\
            "n":100.00,"d":2,"ts":2500,"x":"YWJj","a":[1,2]},{"k":2}]""",
            "error: Flink: Column 'kk' not found in any table\"",
            "error: Flink: Incorrect syntax near the keyword 'FROM'",
            "error: Flink: NumberFormatException: For input string: 'x1'",
            "CAST that column to STRING",
            "Expected one of: [[STREAMING, BATCH, AUTOMATIC]]")
        .doesNotContain("\\tat ");
  }

  @Test
  void nestedValuesComeAsTheEnginesOwnDo() throws Exception {
    String query =
        """
        SELECT ARRAY[CAST(0.1 AS FLOAT)] AS v, MAP['k', ARRAY[DATE '1970-01-03']] AS m,
          CAST(ROW(TIMESTAMP '1970-01-01 00:00:02.5', 1.50) AS ROW<t TIMESTAMP(3), d DECIMAL(3, 2)>) AS r,
          CAST(NULL AS ARRAY<INT>) AS missing, '[1]' AS s, 'null' AS n FROM single -- the end""";
    sql("CREATE VIEW single AS SELECT 1 AS k");

    assertThat(server.run(query))
        .contains(
            """
            [{"v":[0.1],"m":{"k":[2]},"r":{"t":2500,"d":1.50},"s":"[1]","n":"null"}]""");
    assertThat(sql(query))
        .containsExactly("[0.1]|{\"k\":[2]}|{\"t\":2500,\"d\":1.50}|null|[1]|null");
    assertThat(sql("SHOW VIEWS")).noneMatch(view -> view.startsWith("result_"));
  }

  @Test
  void aHiveClientGetsFlinksReplyToUseAndSet() throws Exception {
    assertThat(sql("CREATE DATABASE entered;\nUSE entered")).containsExactly("OK");
    assertThat(sql("SET 'pipeline.name' = 'mine'")).containsExactly("OK");
    assertThatThrownBy(() -> sql("SET 'execution.runtime-mode' = 'sideways'"))
        .hasMessageContaining("Expected one of: [[STREAMING, BATCH, AUTOMATIC]]");

    assertThat(sql("SHOW CURRENT DATABASE")).containsExactly("entered");
    assertThat(server.run("USE entered")).contains("database changed to entered");
  }

  @Test
  void flinkMakesItsOwnTablesAndViewsAgainFromADump() throws Exception {
    sql(
        """
        CREATE DATABASE moved;
        USE moved;
        CREATE TABLE parted (id INT, dt STRING, bag MULTISET<INT>, t AS PROCTIME(), PRIMARY KEY (id, dt) NOT ENFORCED)
        COMMENT 'it''s parted' PARTITIONED BY (dt) WITH ('connector' = 'print', 'print-identifier' = 'p');
        CREATE TABLE made (n INT) WITH ('connector' = 'datagen', 'number-of-rows' = '3');
        CREATE VIEW plain (m) AS SELECT n FROM made;
        CREATE VIEW counted AS SELECT COUNT(m) FROM plain""");
    List<String> parted = sql("SHOW CREATE TABLE parted");
    Shell.Outcome dumped = shell.sqlrec("dump", "out", "--url", server.address().toString());
    assertThat(dumped.err()).contains("are Flink's alone").doesNotContain("does not work");
    sql("DROP VIEW counted;\nDROP VIEW plain;\nDROP TABLE made;\nDROP TABLE parted");

    String script = Files.readString(shell.folder().resolve("out/flink/tables.sql.flink"));
    for (String statement : script.split(";\n")) {
      if (statement.contains("`moved`.")) {
        sql(statement);
      }
    }

    assertThat(sql("SHOW CREATE TABLE parted")).isEqualTo(parted);
    assertThat(sql("SELECT * FROM counted")).containsExactly("3");
  }

  @Test
  void anEndlessResultIsRefusedAndItsJobStopped() throws Exception {
    sql(STREAMING + ENDLESS.formatted(50_000));

    assertThat(sql("SELECT n FROM endless LIMIT 11000")).hasSize(11_000);
    assertThatThrownBy(() -> sql("SELECT n FROM endless"))
        .hasMessageContaining("more than 12000 rows (FLINK_SQL_GATEWAY_MAX_ROWS)");
    assertThatThrownBy(() -> sql("SELECT REPEAT(CAST(n AS STRING), 100) FROM endless"))
        .hasMessageContaining("more than 1000000 bytes (FLINK_SQL_GATEWAY_MAX_BYTES)");
    assertThatThrownBy(() -> sql("SELECT COUNT(*) FROM endless"))
        .hasMessageContaining("run it in batch mode");
    awaitNoJob();
  }

  @Test
  void cancellingAQueryOrAWriteStopsItsJob() throws Exception {
    sql(
        STREAMING
            + ENDLESS.formatted(1)
            + "CREATE TEMPORARY TABLE nowhere (n INT) WITH ('connector' = 'blackhole')");
    try (Connection watcher = newClient()) {
      for (String endless :
          List.of(
              "SELECT n FROM endless WHERE n = 7", "INSERT INTO nowhere SELECT n FROM endless")) {
        try (Statement statement = client.createStatement()) {
          FutureTask<Boolean> running = new FutureTask<>(() -> statement.execute(endless));
          Thread.startVirtualThread(running);
          eventually(() -> assertThat(sql(watcher, "SHOW JOBS")).anyMatch(FlinkTest::isRunning));

          statement.cancel();

          assertThatThrownBy(running::get).hasMessageContaining("cancel");
          awaitNoJob();
        }
      }
    }
  }

  @Test
  void apisAnswerWhileTheGatewayIsDownAndTheSessionComesBackWithIt() throws Exception {
    sql(
        """
        CREATE SQL FUNCTION answer;
        RETURN SELECT 42 AS n;
        CREATE API answer WITH answer;
        CREATE DATABASE aside;
        USE aside;
        SET 'pipeline.name' = 'kept';
        CREATE TEMPORARY VIEW mine AS SELECT 1 AS n""");

    flink.stopGateway();
    try {
      assertThatThrownBy(() -> sql("SELECT * FROM mine"))
          .hasMessageContaining(
              "the Flink SQL Gateway at 127.0.0.1:%d cannot be reached", flink.port());
      assertThat(server.rows("answer", "{}")).isEqualTo("[{\"n\":42}]");
      assertThat(sql("SET 'parallelism.default' = '2';\nSELECT 1")).containsExactly("1");
      assertThatThrownBy(() -> sql("SELECT * FROM absent"))
          .hasMessageEndingWith("no table `absent`");
    } finally {
      flink.startGateway();
    }

    assertThat(sql("SHOW VIEWS")).containsExactly("mine");
    assertThat(sql("SHOW CURRENT DATABASE")).containsExactly("aside");
    assertThat(sql("SET")).contains("pipeline.name|kept", "parallelism.default|2");
  }

  @Test
  void aSessionLastsThroughAnUpgradeOfTheBundle() throws Exception {
    Path jar = shell.folder().resolve("new.jar");
    Jar.builtIn("sqlrec.platform.flink").header("Bundle-Version", "9").writeTo(jar);
    // A session that was built again would lack this table.
    sql(
        """
        CREATE CATALOG scratch WITH ('type' = 'generic_in_memory');
        CREATE TABLE scratch.default.kept (n INT) WITH ('connector' = 'blackhole')""");

    assertThat(server.run("INSTALL BUNDLE '" + jar + "'")).contains(" is live");

    assertThat(sql("SHOW TABLES IN scratch.default")).containsExactly("kept");
    eventually(
        () ->
            assertThat(sql("SHOW BUNDLES"))
                .filteredOn(row -> row.contains("platform.flink"))
                .hasSize(1));
  }

  @Test
  void theCommandLineRunsAStatementSetAndAnotherCatalog() throws Exception {
    Shell.Outcome outcome =
        shell
            .with("SQLREC_DATA_DIR", shell.folder().resolve("own").toString())
            .sqlrec(
                "sql",
                "--format=csv",
                "-e",
                """
                CREATE CATALOG scratch WITH ('type' = 'generic_in_memory');
                USE CATALOG scratch;
                CREATE TABLE sink (n INT) WITH ('connector' = 'blackhole');
                SHOW TABLES;
                EXECUTE STATEMENT SET BEGIN INSERT INTO sink VALUES (1); INSERT INTO sink VALUES (2); END;
                USE CATALOG hive;
                DESCRIBE sink""");

    assertThat(outcome.out())
        .as(outcome.err())
        .containsSubsequence("table name\nsink\n", "job id\n");
    assertThat(outcome.err()).containsOnlyOnce("exec error").contains("no table `sink`");
  }

  private String topic(String name) {
    return KafkaBroker.login(kafka.address(), Servers.PASSWORD).entrySet().stream()
        .map(option -> "'properties.%s' = '%s'".formatted(option.getKey(), option.getValue()))
        .collect(
            joining(
                ", ",
                "'connector' = 'kafka', 'topic' = '" + name + "', 'format' = 'json', ",
                ", 'scan.startup.mode' = 'earliest-offset', 'properties.producer.linger.ms' = '0'"))
        .replace("'org.apache.kafka", "'org.apache.flink.kafka.shaded.org.apache.kafka");
  }

  private void awaitFeed(String rows) {
    eventually(
        () -> assertThat(server.rows("feed", "{\"who\":[{\"user_id\":1}]}")).isEqualTo(rows));
  }

  private void awaitNoJob() {
    eventually(() -> assertThat(sql("SHOW JOBS")).noneMatch(FlinkTest::isRunning));
  }

  private static boolean isRunning(String job) {
    return job.contains("|RUNNING|");
  }

  private static void eventually(ThrowingRunnable check) {
    await().atMost(Duration.ofMinutes(4)).pollInterval(Duration.ofMillis(300)).untilAsserted(check);
  }

  private Connection newClient() throws SQLException {
    return new KyuubiHiveDriver()
        .connect("jdbc:" + server.thriftAddress() + "/default", new Properties());
  }

  private List<String> sql(String script) throws SQLException {
    return sql(client, script);
  }

  /**
   * Runs statements that end their lines, and gives the last one's rows with bars between cells.
   */
  private static List<String> sql(Connection connection, String script) throws SQLException {
    List<String> rows = new ArrayList<>();
    for (String text : script.split(";\n")) {
      rows.clear();
      try (Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery(text)) {
        while (result.next()) {
          StringJoiner cells = new StringJoiner("|");
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            cells.add(result.getString(column));
          }
          rows.add(cells.toString());
        }
      }
    }
    return rows;
  }

  private synchronized <T extends AutoCloseable> T started(T server) {
    started.push(server);
    return server;
  }

  private <T extends AutoCloseable> Future<T> inBackground(Supplier<T> start) {
    return CompletableFuture.supplyAsync(() -> started(start.get()), Thread::startVirtualThread);
  }
}
