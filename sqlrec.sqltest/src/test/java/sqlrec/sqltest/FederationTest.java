package sqlrec.sqltest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.Settings;
import sqlrec.api.table.Table;
import sqlrec.connector.fs.FileSystemConnector;
import sqlrec.connector.mongo.MongoConnector;
import sqlrec.testkit.server.RedisServer;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** Queries across sharded PostgreSQL, MongoDB, Redis and a Parquet file. */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FederationTest {
  private final WatchedJdbc jdbc = new WatchedJdbc();
  private TestServer postgres;
  private TestServer mongo;
  private RedisServer redis;
  private TestEngine engine;
  private Client client;

  @BeforeAll
  void start(@TempDir Path folder) {
    postgres = Servers.postgres();
    mongo = Servers.mongo();
    redis = RedisServer.start();
    engine = new TestEngine(folder, jdbc, new MongoConnector());
    client = engine.connect();
    List<SqlDatabase> shards = Dice.times(2, () -> SqlDatabase.inPostgres(postgres));
    for (int n = 0; n < 2; n++) {
      shards
          .get(n)
          .run(
              """
          CREATE TABLE orders_%1$d AS
          SELECT id::bigint, id %% 3 AS usr, id %% 50 AS item, 2 AS amount FROM generate_series(%1$d, 23999, 2) id;
          ANALYZE
          """
                  .formatted(n));
    }
    Path file = folder.resolve("regions.parquet");
    Table regions =
        client.execute(
            "SELECT * FROM (VALUES ('fr', 'Europe'), ('de', 'Europe'), ('jp', 'Asia')) v (country, region)");
    new FileSystemConnector()
        .path(file.toString(), Settings.of(Map.of()))
        .writeRows(
            regions.schema(), Map.of("format", "parquet"), false, rows -> rows.accept(regions));
    client.runScript(
        """
        CREATE TABLE orders (id BIGINT, usr INT, item INT, amount INT, PRIMARY KEY (id) NOT ENFORCED) WITH (%s);
        CREATE TABLE items (id INT, kind STRING, best BIGINT, PRIMARY KEY (id) NOT ENFORCED)
        WITH ('connector' = 'mongodb', 'uri' = 'mongodb://%s', 'database' = 'shop', 'collection' = 'items');
        CREATE TABLE users (id INT, country STRING, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'redis', 'url' = '%s');
        CREATE TABLE regions (country STRING, region STRING) WITH ('connector' = 'filesystem', 'format' = 'parquet', 'path' = '%s');
        INSERT INTO items VALUES (1, 'tea', 51), (2, 'jam', 52), (3, 'tea', 53);
        INSERT INTO users VALUES (0, 'fr'), (1, 'de'), (2, 'jp');
        """
            .formatted(
                SqlDatabase.sharded("orders", "id", "mod", shards),
                mongo.address(),
                redis.url(),
                file));
  }

  @AfterAll
  void stop() {
    client.close();
    engine.close();
    redis.close();
    mongo.close();
    postgres.close();
  }

  @Test
  void oneQueryJoinsAllFourStores() {
    String query =
        """
        SELECT region, kind, SUM(amount) FROM orders
        JOIN items ON items.id = orders.item
        JOIN users ON users.id = orders.usr
        JOIN regions ON regions.country = users.country
        GROUP BY region, kind ORDER BY region, kind
        """;

    // Each item has 160 orders of each user.
    assertThat(client.rows(query))
        .containsExactly(
            List.of("Asia", "jam", 320L),
            List.of("Asia", "tea", 640L),
            List.of("Europe", "jam", 640L),
            List.of("Europe", "tea", 1280L));
    assertThat(plan(query))
        .contains(
            "Route: shard(s) 0, 1 of 2",
            "FROM \"orders_0\"",
            "FROM \"orders_1\"",
            "Key lookup join with users");
  }

  @Test
  void aFewRowsLookTheirMatchesUpWhicheverSideTheyAreOn() {
    assertThat(plan("SELECT amount FROM items JOIN orders ON orders.id = items.best"))
        .contains("By cost: about 3 row(s) join about 24,000", "Key lookup join with orders");

    jdbc.sent.clear();
    assertThat(
            client.rows(
                "SELECT orders.id FROM orders JOIN items ON items.id = orders.item WHERE kind = 'jam'"))
        .hasSize(480);
    assertThat(jdbc.sent).singleElement().matches(sent -> sent.rows() == 480);
  }

  @Test
  void manyRowsAreJoinedByAHashOfTheSmallerSide() {
    String query =
        "SELECT COUNT(kind), COUNT(*) FROM orders LEFT JOIN items ON items.id = orders.item";

    assertThat(plan(query))
        .contains("By cost: about 24,000 row(s) join about 3", "Hash join, left");
    assertThat(client.rows(query)).containsExactly(List.of(1440L, 24_000L));
  }

  @Test
  void aCacheTableKeepsItsOrderWhateverTheCost() {
    client.execute("CACHE TABLE wanted AS SELECT * FROM (VALUES (3), (1), (2)) v (id)");

    assertThat(client.rows("SELECT best FROM wanted JOIN items ON items.id = wanted.id"))
        .containsExactly(List.of(53L), List.of(51L), List.of(52L));
  }

  @Test
  void theLargestSafePartGoesToItsStore() {
    jdbc.sent.clear();

    assertThat(
            client.rows(
                "SELECT country, n FROM (SELECT usr, COUNT(*) AS n FROM orders GROUP BY usr) o JOIN users ON users.id = usr ORDER BY 1"))
        .containsExactly(List.of("de", 8000L), List.of("fr", 8000L), List.of("jp", 8000L));
    assertThat(jdbc.sent).singleElement().matches(sent -> sent.rows() == 6);
  }

  private String plan(String query) {
    return client.rows("EXPLAIN " + query).stream()
        .map(row -> (String) row.getFirst())
        .collect(joining("\n"));
  }
}
