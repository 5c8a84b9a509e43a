package sqlrec.sqltest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.Caller;
import sqlrec.api.table.Table;
import sqlrec.testkit.server.Relay;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** Sharded tables on PostgreSQL, as their users see them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ShardsTest {
  private static final String COLUMNS =
      "(id BIGINT, usr INT, total INT, PRIMARY KEY (id) NOT ENFORCED)";

  private final WatchedJdbc jdbc = new WatchedJdbc();
  private TestServer postgres;
  private SqlDatabase database;
  private TestEngine engine;
  private Client client;

  @BeforeAll
  void start(@TempDir Path folder) {
    postgres = Servers.postgres();
    database = SqlDatabase.inPostgres(postgres);
    engine = new TestEngine(folder, jdbc);
    client = engine.connect(Map.of("user", "4"));
    define("orders", "usr", "mod", "");
    define("users", "id", "mod", "");
    define("hashed", "id", "hash", "");
    define("ranged", "id", "range", ", 'shard.range.bounds' = '10, 20'");
    String rows =
        IntStream.range(-2, 28)
            .mapToObj(id -> "(%d, %d, %d)".formatted(id, id % 5, id * 10))
            .collect(joining(", "));
    for (String table : List.of("orders", "users", "hashed", "ranged")) {
      client.execute("INSERT INTO " + table + " VALUES " + rows);
    }
  }

  @AfterAll
  void stop() throws Exception {
    client.close();
    engine.close();
    postgres.close();
  }

  @Test
  void eachAlgorithmPutsARowWhereTheManualSays() {
    assertThat(database.run("SELECT id FROM users_1 WHERE id < 8 ORDER BY id"))
        .containsExactly("-2", "1", "4", "7");
    assertThat(database.run("SELECT MIN(id) || '-' || MAX(id) FROM ranged_1"))
        .containsExactly("10-19");
    // CRC-32 of "1" is 2212294583.
    assertThat(database.run("SELECT id FROM hashed_" + 2_212_294_583L % 3)).contains("1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          orders WHERE usr = 4                                          | 1
          orders WHERE usr IN (0, 3, 5)                                 | 0, 2
          orders WHERE usr > 3 AND usr < 6                              | 1, 2
          orders WHERE usr = 1 OR total = 5                             | 0, 1, 2
          orders WHERE usr = 4 AND ABS(total) = 40                      | 1
          users WHERE id = 5                                            | 2
          users WHERE id IN (3, 4)                                      | 0, 1
          orders WHERE id = 5                                           | 0, 1, 2
          ranged WHERE id < 10                                          | 0
          ranged WHERE id >= 19                                         | 1, 2
          orders o JOIN users u ON o.usr = u.id WHERE u.id > 4 AND u.id < 6 | 2
          orders o LEFT JOIN users u ON o.usr = u.id AND u.id = 2       | 0, 1, 2
          """)
  void aConditionOnTheKeyNamesTheShards(String source, String shards) {
    assertThat(plan("SELECT COUNT(*) FROM " + source))
        .contains("Route: shard(s) " + shards + " of 3");
  }

  @Test
  void tablesShardedAlikeJoinAndGroupOnTheShards() {
    jdbc.sent.clear();

    assertThat(
            client.rows(
                "SELECT o.usr, SUM(u.total) FROM orders o JOIN users u ON o.usr = u.id GROUP BY o.usr ORDER BY 2 DESC LIMIT 1"))
        .containsExactly(List.of(4, 200L));
    assertThat(jdbc.sent).singleElement().matches(sent -> sent.isAnswered() && sent.rows() == 3);
  }

  @Test
  void sortedShardsMergeAcrossManyBatches() {
    define("many", "id", "mod", ", 'connection.pool.size' = '1'");
    for (int n = 0; n < 3; n++) {
      database.run(
          "INSERT INTO many_%1$d SELECT id, 0, id * 7919 %% 30011 FROM generate_series(%1$d, 20999, 3) id"
              .formatted(n));
    }

    List<Integer> totals =
        client.rows("SELECT total FROM many ORDER BY total DESC").stream()
            .map(row -> (Integer) row.getFirst())
            .toList();

    assertThat(totals).hasSize(21_000).isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(client.rows("SELECT id FROM many ORDER BY id LIMIT 2 OFFSET 9000"))
        .containsExactly(List.of(9000L), List.of(9001L));
  }

  @Test
  void writesAreRoutedAndNeverMoveARow() {
    define("changed", "usr", "mod", "");
    client.execute("INSERT INTO changed VALUES (1, 1, 10), (2, 2, 20), (3, 3, 30)");
    client.execute("UPDATE changed SET total = total + 1 WHERE id < 3");
    client.execute("DELETE FROM changed WHERE usr = 2");

    assertThatThrownBy(() -> client.execute("UPDATE changed SET usr = 4 WHERE id = 1"))
        .hasMessageContaining("the shard key `usr` cannot be updated");
    assertThatThrownBy(() -> client.execute("INSERT INTO changed VALUES (4, 1, 0), (5, NULL, 0)"))
        .hasMessageContaining("the shard key `usr` is NULL in row 2");
    assertThat(client.rows("SELECT * FROM changed WHERE id IN (1, 2, 3, 4)"))
        .containsExactly(List.of(1L, 1, 11), List.of(3L, 3, 30));
    assertThat(database.run("SELECT total FROM changed_1")).containsExactly("11");
  }

  @Test
  void aShardThatIsDownFailsItsQueriesAndSparesTheOthers() throws IOException {
    try (Relay relay = new Relay(postgres.address())) {
      SqlDatabase far =
          new SqlDatabase(
              database.url().replace(postgres.address(), TestServer.LOOPBACK + ":" + relay.port()));
      define("partly", "id", "mod", ", 'cache-ttl' = '0'");
      client.execute("ALTER TABLE partly SET ('shard.1.url' = '" + far.url() + "')");
      client.execute("INSERT INTO partly VALUES (0, 0, 0), (1, 1, 1), (2, 2, 2)");
      relay.cut();

      for (String query :
          List.of(
              "SELECT COUNT(*) FROM partly",
              "SELECT * FROM partly LIMIT 1",
              "SELECT * FROM partly WHERE id IN (0, 1)",
              "SELECT * FROM partly WHERE id = 4",
              "SELECT * FROM (VALUES (0)) v (k) JOIN partly ON total = k")) {
        assertThatThrownBy(() -> client.rows(query))
            .as(query)
            .hasMessageContaining("table `partly`: shard 1: ");
      }
      assertThat(
              client.rows("SELECT p.total FROM (VALUES (2), (3)) v (k) JOIN partly p ON p.id = k"))
          .containsExactly(List.of(2));
      assertThat(client.rows("SELECT COUNT(*) FROM partly WHERE id BETWEEN 2 AND 3"))
          .containsExactly(List.of(1L));
      assertThatThrownBy(
              () -> client.execute("INSERT INTO partly VALUES (3, 0, 0), (4, 0, 0), (5, 0, 0)"))
          .hasMessageContaining("shards written: 0, 2; shards that failed: 1");

      relay.mend();
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreException(SqlRecException.class)
          .until(() -> client.rows("SELECT COUNT(*) FROM partly").equals(List.of(List.of(5L))));
      client.execute("DROP TABLE partly");
    }
  }

  @Test
  void alteringATableChangesItsShardsUnderAWorkingApiAndMovesNoRow() {
    define("grown", "id", "mod", "");
    client.runScript(
        """
        INSERT INTO grown VALUES (0, 0, 0), (1, 1, 1), (2, 2, 2);
        CREATE SQL FUNCTION counted; RETURN SELECT COUNT(*) FROM grown; CREATE API counted WITH counted;
        ALTER TABLE grown RESET ('shard.2.url', 'shard.2.table-name');
        """);

    assertThat(engine.call("counted")).containsExactly(List.of(2L));
    assertThat(database.run("SELECT id FROM grown_2")).containsExactly("2");
    assertThatThrownBy(
            () ->
                client.execute("ALTER TABLE grown SET ('shard.3.url' = '" + database.url() + "')"))
        .hasMessageContaining("'shard.2.url' is missing");

    client.execute(
        "ALTER TABLE `default`.grown SET ('shard.2.url' = '%s', 'shard.2.table-name' = 'grown_2')"
            .formatted(database.url()));
    assertThat(engine.call("counted")).containsExactly(List.of(3L));
    assertThat(engine.dump())
        .anyMatch(file -> file.toString().contains("'shard.2.table-name' = 'grown_2'"));
  }

  @Test
  void aDeveloperCannotLeadAStoredPasswordOrAShardElsewhere() {
    try (Client developer = engine.connect(Caller.ANONYMOUS)) {
      assertThatThrownBy(
              () ->
                  developer.execute(
                      "ALTER TABLE users SET ('shard.0.url' = '" + database.url() + "')"))
          .hasMessageContaining("secret under other options needs the role `admin`");
      assertThatThrownBy(
              () ->
                  developer.execute(
                      "CREATE TABLE t (id INT) WITH ("
                          + SqlDatabase.sharded(
                              "t", "id", "mod", List.of(database, new SqlDatabase("jdbc:h2:mem:t")))
                          + ")"))
          .hasMessageContaining("needs the role `admin`");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'shard.1.url' = ''                  | 'shard.1.url' is missing; shards are numbered from 0, with no gap
          'shard.01.url' = 'x'                | with no leading zero
          'shard.1.pasword' = 'x'             | a shard can set only
          'shard.1.table-name' = 'users_0'    | shard 1: it is the same table as shard 0
          'url' = 'x'                         | in place of 'url'
          'shard.key' = 'idd'                 | no column `idd`
          'shard.algorithm' = 'ring'          | there is no shard algorithm 'ring'
          'shard.algorithm' = 'range'         | 3 shards need 2
          'shard.range.bounds' = '1, 2'       | no option of a table that is sharded by 'mod'
          'shard.algorithm' = 'range', 'shard.range.bounds' = '5, 5' | must ascend
          'connector' = 'redis'               | cannot be changed
          """)
  void badOptionsAreRefusedAndChangeNothing(String options, String reason) {
    assertThatThrownBy(() -> client.execute("ALTER TABLE users SET (" + options + ")"))
        .hasMessageContaining(reason);
    assertThat(client.rows("SELECT COUNT(*) FROM users")).containsExactly(List.of(30L));
  }

  @Test
  void aFunctionKeepsTheRoundRobinOfALookupJoinAndSendsAnAggregate() {
    client.runScript(
        """
        CREATE SQL FUNCTION shared;
        RETURN SELECT u.id FROM users u JOIN orders o ON o.usr = u.id WHERE u.total BETWEEN 10 AND 30 LIMIT 3;
        CREATE SQL FUNCTION summed;
        RETURN SELECT SUM(o.total) FROM users u JOIN orders o ON o.usr = u.id WHERE o.usr = CAST(GET('user') AS INT);
        """);

    assertThat(client.rows("CALL shared()"))
        .containsExactlyInAnyOrder(List.of(1L), List.of(2L), List.of(3L));
    jdbc.sent.clear();
    assertThat(client.rows("CALL summed()")).containsExactly(List.of(700L));
    assertThat(jdbc.sent).singleElement().matches(sent -> sent.isAnswered() && sent.rows() == 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          uuids  | uuid           | STRING       | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'
          times  | timestamp(0)   | TIMESTAMP(3) | TIMESTAMP '2024-01-01 00:00:01'        | TIMESTAMP '2024-01-01 00:00:00.6'
          zoned  | timestamptz(1) | TIMESTAMP(3) | TIMESTAMP '1969-01-01 00:00:01.1'      | TIMESTAMP '1969-01-01 00:00:00.12'
          days   | date           | TIMESTAMP(3) | TIMESTAMP '2024-01-01 00:00:00'        | TIMESTAMP '2024-01-01 12:00:00'
          digits | int            | STRING       | '700'                                  | '007'
          exact  | numeric(5, 1)  | STRING       | '7.0'                                  | '7'
          padded | char(3)        | STRING       | 'abc'                                  | 'ab'
          cut    | varchar(2)     | STRING       | 'a '                                   | 'ab '
          """)
  void aKeyThatTheDatabaseWouldChangeIsRefusedBeforeAnyShardIsWritten(
      String name, String stored, String declared, String kept, String changed) {
    for (int n = 0; n < 2; n++) {
      database.run("CREATE TABLE %s_%d (k %s PRIMARY KEY)".formatted(name, n, stored));
    }
    client.execute(
        "CREATE TABLE `%s` (k %s, PRIMARY KEY (k) NOT ENFORCED) WITH (%s)"
            .formatted(
                name,
                declared,
                SqlDatabase.sharded(name, "k", "hash", List.of(database, database))));
    String insert = "INSERT INTO `" + name + "` VALUES (" + kept + ")";

    assertThatThrownBy(() -> client.execute(insert + ", (" + changed + ")"))
        .hasMessageContainingAll("the shard key `k` is '", "would not give back unchanged");
    assertThat(client.rows("SELECT k FROM `" + name + "`")).isEmpty();
    client.execute(insert);
    assertThat(client.rows("SELECT k FROM `" + name + "` WHERE k = " + kept)).hasSize(1);
  }

  @Test
  void pagesOfTiedRowsNeitherRepeatNorSkipOne() {
    define("tied", "id", "mod", "");
    for (int n = 0; n < 3; n++) {
      database.run(
          "INSERT INTO tied_%1$d SELECT id, id, id %% 2 FROM generate_series(%1$d, 299, 3) id"
              .formatted(n));
    }
    client.execute("CREATE TABLE tied_one " + COLUMNS + " WITH (" + database.table("tied_0") + ")");
    client.execute(
        "CREATE TABLE keyless (usr INT, total INT) WITH (" + database.table("tied_0") + ")");

    for (String query :
        List.of(
            "SELECT usr FROM tied ORDER BY total",
            "SELECT usr FROM tied_one ORDER BY total DESC",
            "SELECT usr FROM keyless ORDER BY total",
            "SELECT a.usr FROM tied a LEFT JOIN tied b ON a.id = b.id ORDER BY b.total",
            "SELECT usr FROM tied_one GROUP BY usr ORDER BY MAX(total)")) {
      List<?> all = client.rows(query);
      jdbc.sent.clear();
      List<Object> paged = new ArrayList<>();
      for (int offset = 0; offset < all.size(); offset += 20) {
        paged.addAll(client.rows(query + " LIMIT 20 OFFSET " + offset));
      }

      assertThat(paged).as(query).containsExactlyInAnyOrderElementsOf(all);
      assertThat(jdbc.sent)
          .isNotEmpty()
          .allMatch(sent -> sent.isAnswered() && sent.text().contains("ORDER BY"));
    }
  }

  @Test
  void aLimitOrACacheTableInASessionGetsTheRoundRobinOfALookupJoin() {
    client.execute("CREATE TABLE other " + COLUMNS + " WITH (" + database.table("users_1") + ")");

    // Users 1 and 4 have several orders each.
    for (String join :
        List.of(
            "SELECT u.id FROM users u JOIN orders o ON o.usr = u.id WHERE u.total IN (10, 40)",
            "SELECT u.id FROM other u JOIN orders o ON o.usr = u.id WHERE u.total > 0")) {
      client.execute("CACHE TABLE recalled AS " + join);

      assertThat(client.rows(join + " LIMIT 2"))
          .containsExactlyInAnyOrder(List.of(1L), List.of(4L));
      assertThat(client.rows("SELECT * FROM recalled LIMIT 2"))
          .containsExactlyInAnyOrder(List.of(1L), List.of(4L));
      assertThat(plan(join + " LIMIT 2")).contains("Join by a scan of orders");
      assertThat(plan(join + " LIMIT 2")).doesNotContain("By cost");
    }
  }

  @Test
  void aFailedLookupInAPlainTableIsNoMatchInASessionToo() {
    database.run("CREATE VIEW failing AS SELECT id / 0 AS usr FROM generate_series(1, 3000) id");
    client.execute("CREATE TABLE failing (usr INT) WITH (" + database.table("failing") + ")");
    String query =
        "SELECT COUNT(*), COUNT(f.usr) FROM users u LEFT JOIN failing f ON f.usr = u.usr";

    assertThat(plan(query)).contains("By cost", "Join by a scan of failing");
    assertThat(client.rows(query)).containsExactly(List.of(30L, 0L));
  }

  @Test
  void aColumnThatTheDatabaseComparesItsOwnWayIsLeftToTheEngine() {
    database.run("CREATE TABLE coded AS SELECT * FROM (VALUES ('10'), ('9'), ('009')) v (code)");
    client.execute("CREATE TABLE coded (code INT) WITH (" + database.table("coded") + ")");

    assertThat(client.rows("SELECT MAX(code), COUNT(DISTINCT code) FROM coded"))
        .containsExactly(List.of(10, 2L));
    assertThat(plan("SELECT MAX(code) FROM coded"))
        .contains("the INTEGER column `code` is stored as text", "Full scan of coded");
  }

  @Test
  void aCancelledStatementEndsInItsDatabases() {
    for (int n = 0; n < 2; n++) {
      database.run("CREATE VIEW slow_" + n + " AS SELECT 1 AS id FROM pg_sleep(600)");
    }
    client.execute(
        "CREATE TABLE slow (id INT) WITH ("
            + SqlDatabase.sharded("slow", "id", "mod", List.of(database, database))
            + ")");
    String sleeping = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    try (Client waiting = engine.connect()) {
      CompletableFuture<Table> answer =
          CompletableFuture.supplyAsync(
              () -> waiting.execute("SELECT MAX(id) FROM slow"), Thread::startVirtualThread);
      await().atMost(Duration.ofMinutes(1)).until(() -> database.run(sleeping).size() == 2);

      waiting.session().cancel();

      assertThatThrownBy(answer::join).hasMessageContaining("cancelled");
      await().atMost(Duration.ofMinutes(1)).until(() -> database.run(sleeping).isEmpty());
    }
  }

  @Test
  void aStringThatPostgresqlsDialectLeavesAsTextIsSentToTheStore() {
    database.run("CREATE TABLE notes (kind text)");
    client.execute("CREATE TABLE notes (kind STRING) WITH (" + database.table("notes") + ")");

    try (Client other = engine.connect(Map.of("table.sql-dialect", "postgresql"))) {
      assertThat(other.rows("EXPLAIN SELECT kind FROM notes WHERE coalesce(kind, 'no') = 'no'"))
          .asString()
          .contains("sent to the store", " WHERE ");
    }
  }

  @Test
  void theManualShowsThePlanThatThereIs() throws IOException {
    String plan = plan("SELECT total FROM orders WHERE usr IN (3, 4) ORDER BY total LIMIT 5");

    assertThat(Files.readString(Path.of("../docs/federation.md")))
        .contains(plan.replace(database.url(), "jdbc:postgresql://db/shop"));
  }

  private void define(String name, String key, String algorithm, String more) {
    for (int n = 0; n < 3; n++) {
      database.run(
          "CREATE TABLE " + name + "_" + n + " (id bigint PRIMARY KEY, usr int, total int)");
    }
    String options =
        SqlDatabase.sharded(name, key, algorithm, List.of(database, database, database));
    client.execute("CREATE TABLE " + name + " " + COLUMNS + " WITH (" + options + more + ")");
  }

  private String plan(String query) {
    return client.rows("EXPLAIN " + query).stream()
        .map(row -> (String) row.getFirst())
        .collect(joining("\n"));
  }
}
