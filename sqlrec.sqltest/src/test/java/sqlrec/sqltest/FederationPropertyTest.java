package sqlrec.sqltest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.SqlRecException;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** Sharded, pushed-down and engine-only runs of a query give the same rows, on real databases. */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FederationPropertyTest {
  private static final int QUERIES = 250;
  private static final Map<String, String> VARIABLES = Map.of("word", "a", "user", "4");
  private static final Pattern TABLE = Pattern.compile("\\{([ou]) (\\d)\\}");

  /** Each has a collation that is not by code point, and more precision than is declared. */
  private static final String POSTGRES =
      "id bigint PRIMARY KEY, usr bigint, i int, b bigint, m numeric(14, 3), d float8, f real, s text COLLATE \"en-x-icu\", ok boolean, dt date, ts timestamptz";

  private static final String MARIADB =
      "id BIGINT PRIMARY KEY, usr INT NOT NULL, i INT, b BIGINT, m DECIMAL(14, 3), d DOUBLE, f FLOAT, s VARCHAR(20) COLLATE utf8mb4_general_ci, ok BOOLEAN, dt DATE, ts DATETIME(6), KEY (s)";
  private static final String H2 =
      "id BIGINT PRIMARY KEY, usr INT, i INT, b BIGINT, m DECIMAL(14, 3), d DOUBLE, f REAL, s VARCHAR_IGNORECASE(20), ok BOOLEAN, dt DATE, ts TIMESTAMP(6)";

  private final WatchedJdbc jdbc = new WatchedJdbc();
  private final Map<String, List<List<@Nullable Object>>> expected = new HashMap<>();
  private TestServer postgres;
  private TestServer mariadb;
  private TestEngine engine;
  private Client client;

  @BeforeAll
  void start(@TempDir Path folder) {
    postgres = Servers.postgres();
    mariadb = Servers.mariadb();
    engine = new TestEngine(folder, jdbc);
    client = engine.connect(VARIABLES);
    fill("o", 120, (dice, _) -> dice.below(16) - 3);
    fill("u", 14, (_, id) -> id);
    SqlDatabase first = SqlDatabase.inPostgres(postgres);
    SqlDatabase maria = SqlDatabase.inMariaDb(mariadb);
    copy("postgres", POSTGRES, List.of(first), "");
    copy("postgres_mod", POSTGRES, List.of(first, first, SqlDatabase.inPostgres(postgres)), "mod");
    copy("postgres_range", POSTGRES, List.of(first, first, first), "range");
    copy("mariadb", MARIADB, List.of(maria), "");
    copy("mariadb_hash", MARIADB, List.of(maria, maria, maria), "hash");
    copy("h2", H2, List.of(new SqlDatabase("jdbc:h2:" + folder.resolve("shop"))), "");
  }

  @AfterAll
  void stop() throws Exception {
    client.close();
    engine.close();
    postgres.close();
    mariadb.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"postgres", "postgres_mod", "postgres_range", "mariadb", "mariadb_hash", "h2"})
  void aQueryGivesTheRowsThatTheEngineAloneDoes(String store) {
    jdbc.sent.clear();
    compareAll(queries(), store, store);

    // Or the engine's own plan could have answered them all.
    List<WatchedJdbc.Sent> statements =
        jdbc.sent.stream().filter(sent -> sent.text().startsWith("SELECT")).toList();
    assertThat(statements).filteredOn(WatchedJdbc.Sent::isAnswered).hasSizeGreaterThan(QUERIES / 2);
    // H2's FLOAT has no exact form.
    assertThat(statements)
        .filteredOn(
            sent ->
                !sent.isAnswered() && !(store.equals("h2") && sent.text().matches(".*\\bf_\\d.*")))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "postgres_mod, mariadb",
    "mariadb_hash, plain",
    "plain, postgres_range",
    "postgres_mod, postgres_range"
  })
  void aJoinAcrossStoresGivesThemToo(String orders, String users) {
    compareAll(queries().filter(query -> query.sql().contains("JOIN")), orders, users);
  }

  /** The pool has the first calls, and the loop's lane those that it has seen to be brief. */
  @ParameterizedTest
  @ValueSource(strings = {"postgres", "postgres_mod"})
  void anApiGivesThemOnItsEventLoop(String store) {
    jdbc.sentBriefly.clear();
    for (StoreQueries.Query query : queries().limit(QUERIES / 2).toList()) {
      List<List<@Nullable Object>> wanted = wanted(query);
      if (wanted != null) {
        publish(query.sql().replace("{o}", "o_" + store).replace("{u}", "u_" + store));
        for (int call = 0; call < 4; call++) {
          assertThat(comparable(engine.callOnEventLoop("asked", VARIABLES), query.isSorted()))
              .as(query.sql())
              .isEqualTo(wanted);
        }
      }
    }
    // The pool would hide a lane's failures. A busy machine may make it give up on a few.
    assertThat(jdbc.sentBriefly).anyMatch(WatchedJdbc.Sent::isAnswered);
    assertThat(jdbc.sentBriefly)
        .filteredOn(sent -> !sent.isAnswered())
        .hasSizeLessThan(5 + jdbc.sentBriefly.size() / 10);
  }

  @Test
  void aRandomKeyGetsItsOwnRowsThoughTheQueryStartsAgain() {
    publish(
        """
        SELECT picked.usr, COUNT(*) AS n
        FROM (SELECT id AS usr FROM u_plain WHERE id >= 0 ORDER BY RAND() LIMIT 1) picked
        JOIN u_postgres u ON u.usr = picked.usr GROUP BY picked.usr""");
    jdbc.sentBriefly.clear();

    for (int call = 0; call < 20 || jdbc.sentBriefly.isEmpty(); call++) {
      assertThat(engine.callOnEventLoop("asked", Map.of())).hasSize(1);
      assertThat(call).isLessThan(100_000);
    }
  }

  /** A query of cache tables alone is joined in the order written. */
  @Test
  void aJoinOfManyStoresGivesThemInWhateverOrderCostChooses() {
    client.execute("CACHE TABLE o_cached AS SELECT * FROM o_plain");
    client.execute("CACHE TABLE u_cached AS SELECT * FROM u_plain");
    int reordered = 0;
    for (int seed : Dice.seeds(QUERIES / 2).toArray()) {
      Dice dice = new Dice(seed);
      String query = new ManyJoins(dice).next();
      List<String> stores =
          Dice.times(
              ManyJoins.MOST_TABLES,
              () ->
                  dice.pick(
                      "postgres",
                      "postgres",
                      "postgres_mod",
                      "postgres_mod",
                      "mariadb",
                      "h2",
                      "plain",
                      "cached"));
      String sql =
          TABLE
              .matcher(query)
              .replaceAll(table -> "$1_" + stores.get(Integer.parseInt(table.group(2))));

      assertThat(rows(sql, false))
          .as(sql)
          .isEqualTo(rows(TABLE.matcher(query).replaceAll("$1_cached"), false));
      reordered += client.rows("EXPLAIN " + sql).toString().contains("new order") ? 1 : 0;
    }
    assertThat(reordered).isGreaterThan(QUERIES / 20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "postgres_mod", "mariadb", "mariadb_hash", "h2"})
  void anOverflowIsTheEnginesErrorInEveryDatabase(String store) {
    for (String overflowing :
        List.of(
            "MAX(i * 1000000000)",
            "MIN(i - 2147483647 - 2)",
            "MAX(b * b * b)",
            "SUM(b + 9000000000000000000)")) {
      assertThatThrownBy(() -> client.rows("SELECT " + overflowing + " FROM o_" + store))
          .as(overflowing)
          .hasMessageMatching(".*(overflow|cannot convert).*");
    }
  }

  @Test
  void mariaDbTakesAShardKeyOnceItsColumnIsPreciseEnough() {
    SqlDatabase maria = SqlDatabase.inMariaDb(mariadb);
    List<String> shards = List.of("visits_0", "visits_1");
    shards.forEach(shard -> maria.run("CREATE TABLE " + shard + " (seen DATETIME(0))"));
    client.execute(
        "CREATE TABLE visits (seen TIMESTAMP(3)) WITH (%s)"
            .formatted(SqlDatabase.sharded("visits", "seen", "hash", List.of(maria, maria))));
    String time = "TIMESTAMP '2024-01-01 00:00:00.6'";
    String insert = "INSERT INTO visits VALUES (" + time + ")";

    assertThatThrownBy(() -> client.execute(insert))
        .hasMessageContaining("its DATETIME column would not give back unchanged");
    shards.forEach(shard -> maria.run("ALTER TABLE " + shard + " MODIFY seen DATETIME(3)"));
    client.execute(insert);
    assertThat(client.rows("SELECT * FROM visits WHERE seen = " + time)).hasSize(1);
  }

  private static Stream<StoreQueries.Query> queries() {
    return Dice.seeds(QUERIES).mapToObj(seed -> new StoreQueries(new Dice(seed)).next());
  }

  private void compareAll(Stream<StoreQueries.Query> queries, String orders, String users) {
    Assertions.assertAll(queries.map(query -> () -> compare(query, orders, users)));
  }

  private void compare(StoreQueries.Query query, String orders, String users) {
    List<List<@Nullable Object>> wanted = wanted(query);
    if (wanted != null) {
      assertThat(rows(query, orders, users)).as(query.sql()).isEqualTo(wanted);
    }
  }

  /**
   * Null if it fails in the engine. It may not in a store, where fewer rows may reach the fault.
   */
  private @Nullable List<List<@Nullable Object>> wanted(StoreQueries.Query query) {
    try {
      return expected.computeIfAbsent(query.sql(), _ -> rows(query, "plain", "plain"));
    } catch (SqlRecException failure) {
      assertThat(failure.getMessage()).as(query.sql()).containsPattern("convert|overflow");
      return null;
    }
  }

  private void publish(String query) {
    engine.apply(
        "CREATE OR REPLACE SQL FUNCTION asked; RETURN %s; CREATE OR REPLACE API asked WITH asked"
            .formatted(query));
  }

  private List<List<@Nullable Object>> rows(StoreQueries.Query query, String orders, String users) {
    return rows(
        query.sql().replace("{o}", "o_" + orders).replace("{u}", "u_" + users), query.isSorted());
  }

  private List<List<@Nullable Object>> rows(String sql, boolean isSorted) {
    try {
      return comparable(client.rows(sql), isSorted);
    } catch (SqlRecException failure) {
      throw failure.within(sql);
    }
  }

  private static List<List<@Nullable Object>> comparable(
      List<List<@Nullable Object>> given, boolean isSorted) {
    List<List<@Nullable Object>> rows = new ArrayList<>(given);
    // The two zeros are equal, so either may stand for a group.
    rows.forEach(
        row ->
            row.replaceAll(cell -> cell instanceof Double number ? (Object) (number + 0.0) : cell));
    if (!isSorted) {
      rows.sort(Comparator.comparing(String::valueOf));
    }
    return rows;
  }

  private void fill(String table, int count, BiFunction<Dice, Integer, Integer> user) {
    Dice dice = new Dice(count);
    client.execute(
        "CREATE TABLE %s_plain (%s) WITH ('connector' = 'filesystem')"
            .formatted(table, StoreQueries.COLUMNS));
    List<String> rows = new ArrayList<>();
    for (int id = -2; id < count; id++) {
      Stream<String> cells =
          Stream.of(
                  dice.pick("-7", "-1", "0", "1", "2", "3", "100"),
                  dice.pick("0", "-5", "2", "9007199254740993", "-4503599627370497"),
                  dice.pick("0", "0.13", "-0.13", "2.5", "1", "99999.99"),
                  dice.pick("0e0", "-1e0 * 0", "1e-1", "1e0", "-2.5e0", "1e300"),
                  dice.pick("0e0", "1e-1", "1e0", "16777216e0"),
                  "'" + dice.pick(StoreQueries.TEXTS) + "'",
                  dice.pick("TRUE", "FALSE"),
                  "DATE '" + dice.pick("1969-12-31", "2024-01-02", "2024-02-29") + "'",
                  "TIMESTAMP '"
                      + dice.pick(
                          "1969-12-31 23:59:59.999",
                          "2024-01-01 00:00:00.001",
                          "2024-01-01 00:00:00.002")
                      + "'")
              .map(cell -> dice.oneIn(6) ? "NULL" : cell);
      rows.add(cells.collect(joining(", ", "(" + id + ", " + user.apply(dice, id) + ", ", ")")));
    }
    rows.forEach(row -> client.execute("INSERT INTO " + table + "_plain VALUES " + row));
  }

  /** The stored rows then get digits that reading rounds away. */
  private void copy(String store, String columns, List<SqlDatabase> shards, String algorithm) {
    for (String table : List.of("o", "u")) {
      String name = table + "_" + store;
      List<String> stored =
          algorithm.isEmpty()
              ? List.of(name)
              : IntStream.range(0, shards.size()).mapToObj(n -> name + "_" + n).toList();
      for (int n = 0; n < shards.size(); n++) {
        shards.get(n).run("CREATE TABLE " + stored.get(n) + " (" + columns + ")");
      }
      String options =
          algorithm.isEmpty()
              ? shards.getFirst().table(name)
              : SqlDatabase.sharded(name, table.equals("o") ? "usr" : "id", algorithm, shards)
                  + (algorithm.equals("range") ? ", 'shard.range.bounds' = '2, 6'" : "");
      client.execute(
          "CREATE TABLE %s (%s, PRIMARY KEY (id) NOT ENFORCED) WITH (%s)"
              .formatted(name, StoreQueries.COLUMNS, options));
      client.execute("INSERT INTO " + name + " SELECT * FROM " + table + "_plain");
      for (int n = 0; n < shards.size(); n++) {
        shards
            .get(n)
            .run(
                "UPDATE %s SET m = m + 0.004, ts = ts + INTERVAL %s WHERE MOD(id, 2) = 0"
                    .formatted(
                        stored.get(n),
                        columns.equals(MARIADB) ? "600 MICROSECOND" : "'0.0006' SECOND"));
      }
    }
  }
}
