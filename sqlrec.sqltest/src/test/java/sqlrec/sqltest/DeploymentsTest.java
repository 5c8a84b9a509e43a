package sqlrec.sqltest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.Settings;
import sqlrec.api.engine.DumpFile;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.connector.embedded.EmbeddedConnector;
import sqlrec.runtime.service.ModelProviders;
import sqlrec.testkit.server.RedisServer;

/** Deployments through restarts, files, replicas and traffic. */
class DeploymentsTest {
  private static final String QUERY =
      " SELECT count(*) OVER w AS n FROM t WINDOW w AS (PARTITION BY k ORDER BY ts ROWS_RANGE BETWEEN 1d PRECEDING AND CURRENT ROW)";
  private static final String DIGITS =
      "CACHE TABLE d AS SELECT * FROM (VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9) AS d (n)";

  @Test
  void itOutlivesARestartAndMovesWithADump(@TempDir Path folder) {
    List<DumpFile> dump;
    try (TestEngine engine = start(folder.resolve("first"), Map.of());
        Client client = engine.connect()) {
      client.runScript(
          "CREATE DATABASE shop; USE shop; CREATE TABLE t (k INT, ts BIGINT); INSERT INTO t VALUES (1, 1), (1, 2); DEPLOY f OPTIONS(long_windows=\"w\")"
              + QUERY);
      dump = engine.dump();
    }
    try (TestEngine engine = start(folder.resolve("first"), Map.of());
        Client client = engine.connect()) {
      assertThat(count(client, 5)).isEqualTo(3);
      assertThat(engine.dump()).isEqualTo(dump);
      assertThat(engine.apply(dump.stream().map(DumpFile::sql).collect(joining()))).isEmpty();
    }
    try (TestEngine engine = start(folder.resolve("second"), Map.of());
        Client client = engine.connect()) {
      engine.apply(dump.stream().map(DumpFile::sql).collect(joining()));
      client.execute("INSERT INTO shop.t VALUES (1, 1)");
      assertThat(count(client, 5)).isEqualTo(2);
      assertThat(client.rows("SHOW APIS")).containsExactly(List.of("f"));
    }
  }

  @Test
  void inAFolderOfSqlItHasItsApiAndKeepsTheRowsThatItNeeds(@TempDir Path folder)
      throws IOException {
    Path sql = Files.createDirectory(folder.resolve("sql"));
    Files.writeString(sql.resolve("a.sql"), "DEPLOY f" + QUERY);
    Files.writeString(
        sql.resolve("b.sql"), "CREATE TABLE t (k INT, ts BIGINT, INDEX(KEY=k, TS=ts, TTL=1s))");
    try (TestEngine engine = start(folder, Map.of(Settings.SCHEMA_DIR.name(), sql.toString()));
        Client client = engine.connect()) {
      long now = System.currentTimeMillis();
      client.execute("INSERT INTO t VALUES (1, %d), (1, 5)".formatted(now - 3_600_000));
      assertThat(count(client, now)).isEqualTo(2);
      assertThat(client.rows("SELECT count(*) FROM t")).containsExactly(List.of(1L));
      assertThat(client.rows("SHOW APIS")).containsExactly(List.of("f"));
    }
  }

  @Test
  void whileItsIndexFillsUnderWritesEveryAnswerHasAllAcknowledgedRows(@TempDir Path folder) {
    try (TestEngine engine = start(folder, Map.of());
        Client client = engine.connect();
        Client writer = engine.connect()) {
      client.runScript("CREATE TABLE t (k INT, ts BIGINT);" + DIGITS);
      client.execute("INSERT INTO t SELECT 1, a.n + 10 * b.n FROM d a, d b, d c, d e, d f");
      AtomicInteger acknowledged = new AtomicInteger(100_000);
      AtomicBoolean isOver = new AtomicBoolean();
      CompletableFuture<?> writing =
          CompletableFuture.runAsync(
              () -> {
                while (!isOver.get()) {
                  writer.execute("INSERT INTO t VALUES (1, 50)");
                  acknowledged.incrementAndGet();
                }
              },
              Thread::startVirtualThread);
      try {
        client.execute("DEPLOY f OPTIONS(long_windows='w:1h')" + QUERY);
        for (int request = 0; request < 20; request++) {
          long before = acknowledged.get();
          assertThat(count(client, 100) - 1).isBetween(before, acknowledged.get() + 1L);
        }
      } finally {
        isOver.set(true);
        writing.join();
      }
      assertThat(count(client, 100) - 1).isEqualTo(acknowledged.get());
    }
  }

  @Test
  void replicasOnOneRedisSeeEachOthersWritesAndExpiredRowsLeaveIt(@TempDir Path folder) {
    try (RedisServer redis = RedisServer.start();
        TestEngine one = start(folder.resolve("one"), Map.of());
        TestEngine two = start(folder.resolve("two"), Map.of());
        Client writer = one.connect();
        Client reader = two.connect()) {
      String table =
          "CREATE TABLE t (k INT, ts BIGINT, INDEX(KEY=k, TS=ts%s)) WITH ('connector' = 'redis', 'url' = '"
              + redis.url()
              + "')";
      writer.execute(table.formatted(""));
      reader.runScript(
          table.formatted("") + "; DEPLOY f OPTIONS(SYNC=true, long_windows='w')" + QUERY);
      writer.execute("INSERT INTO t VALUES (1, 1), (1, 2), (1, 3), (2, 1)");
      assertThat(count(reader, 5)).isEqualTo(4);
      writer.runScript("UPDATE t SET ts = 9 WHERE ts = 2; DELETE FROM t WHERE ts = 3");
      assertThat(count(reader, 5)).isEqualTo(2);

      writer.runScript(
          "DROP TABLE t;"
              + table.formatted(", TTL=1, TTL_TYPE=latest")
              + "; DELETE FROM t WHERE k = 2");
      assertThat(reader.rows("SELECT k, ts FROM t")).containsExactly(List.of(1, 9L));
      assertThat(count(reader, 5)).isEqualTo(1);
    }
  }

  @Test
  void aSweepRemovesExpiredRowsFromTheFile(@TempDir Path folder) {
    try (TestEngine engine = start(folder, Map.of());
        Client client = engine.connect()) {
      client.execute(
          "CREATE TABLE t (k INT, ts BIGINT, INDEX(KEY=k, TS=ts, TTL=1h), INDEX all_rows (KEY=ts))");
      client.execute("INSERT INTO t VALUES (1, 1), (1, 99000000000000), (2, 2)");
      client.execute("DROP INDEX t.all_rows");
      // With that index, a query sees all that is still stored.
      Awaitility.await()
          .pollInterval(Duration.ofMillis(1500))
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(
              () -> {
                client.execute("CREATE INDEX all_rows ON t (ts)");
                List<List<@Nullable Object>> stored = client.rows("SELECT ts FROM t");
                client.execute("DROP INDEX t.all_rows");
                assertThat(stored).containsExactly(List.of(99_000_000_000_000L));
              });
    }
  }

  @Test
  @Tag("heavy")
  void anIndexThatDoesNotFitFailsItsDeploymentAndNoOther(@TempDir Path folder) {
    try (TestEngine engine = start(folder, Map.of(Settings.EVENT_INDEX_HEAP_PERCENT.name(), "1"));
        Client client = engine.connect()) {
      client.runScript("CREATE TABLE t (k INT, ts BIGINT); DEPLOY f OPTIONS(SYNC=true)" + QUERY);
      client.execute("CREATE TABLE big (k INT, ts BIGINT, note STRING)");
      // A character counts as two bytes.
      long rows = Runtime.getRuntime().maxMemory() / 100 / 2 / 100_000 + 10;
      Schema columns = Schema.of(new Field("note", DataType.VARCHAR));
      client
          .session()
          .cache(
              "notes",
              new Table(
                  columns,
                  new Column[] {Column.repeat(DataType.VARCHAR, "x".repeat(100_000), 10)},
                  10));
      for (long stored = 0; stored < rows; stored += 10) {
        client.execute("INSERT INTO big SELECT 1, 1, note FROM notes");
      }
      assertThatThrownBy(
              () ->
                  client.execute(
                      "DEPLOY g OPTIONS(SYNC=true)" + QUERY.replace("FROM t", "FROM big")))
          .hasMessageContaining("EVENT_INDEX_HEAP_PERCENT");
      assertThat(client.rows("SHOW DEPLOYMENT g").getFirst().get(1))
          .asString()
          .startsWith("failed: ");
      client.execute("INSERT INTO t VALUES (1, 1)");
      assertThat(count(client, 5)).isEqualTo(2);
    }
  }

  @Test
  void aRankingFunctionCallsItForAllCandidatesAtOnce(@TempDir Path folder) {
    try (TestEngine engine = start(folder, Map.of());
        Client client = engine.connect()) {
      client.runScript(
          "CREATE TABLE t (k INT, ts BIGINT); INSERT INTO t VALUES (7, 1), (7, 2), (299, 1), (7, 99); DEPLOY f"
              + QUERY.replace("SELECT", "SELECT k,")
              + "; CREATE SQL FUNCTION ranking;"
              + DIGITS
              + """
              ; CACHE TABLE candidates AS SELECT a.n + 10 * b.n + 100 * c.n AS k, CAST(5 AS BIGINT) AS ts FROM d a, d b, d c WHERE c.n < 3;
              CACHE TABLE features AS CALL f(candidates);
              RETURN SELECT k, n, count(*) OVER () FROM features ORDER BY n DESC LIMIT 2;
              CREATE API ranking WITH ranking""");
      assertThat(engine.call("ranking"))
          .containsExactly(List.of(7, 3L, 300L), List.of(299, 2L, 300L));
      assertThatThrownBy(() -> client.execute("DROP DEPLOYMENT f"))
          .hasMessageContaining("API `ranking`");
    }
  }

  private static TestEngine start(Path folder, Map<String, String> settings) {
    return new TestEngine(folder, settings, ModelProviders.NONE, new EmbeddedConnector());
  }

  private static long count(Client client, long time) {
    client.execute("CACHE TABLE r AS SELECT 1 AS k, CAST(" + time + " AS BIGINT) AS ts");
    return client.execute("CALL f(r)").column(0).getLong(0);
  }
}
