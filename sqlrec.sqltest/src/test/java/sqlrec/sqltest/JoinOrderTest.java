package sqlrec.sqltest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cost may change in joins across databases, and what it must keep. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JoinOrderTest {
  private final WatchedJdbc jdbc = new WatchedJdbc();
  private TestEngine engine;
  private Client client;

  @BeforeAll
  void start(@TempDir Path folder) {
    engine = new TestEngine(folder, jdbc);
    client = engine.connect();
    SqlDatabase sales = new SqlDatabase("jdbc:h2:" + folder.resolve("sales"));
    define("orders", sales, 20_000, "MOD(x, 2000)");
    define("parts", sales, 20_000, "x");
    define("items", new SqlDatabase("jdbc:h2:" + folder.resolve("items")), 2000, "MOD(x, 500)");
    define("brands", new SqlDatabase("jdbc:h2:" + folder.resolve("brands")), 1000, "x");
  }

  @AfterEach
  void mend() {
    jdbc.failing = "";
    jdbc.sent.clear();
  }

  @AfterAll
  void stop() {
    client.close();
    engine.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "orders, brands, items",
        "orders, items, brands",
        "items, orders, brands",
        "items, brands, orders",
        "brands, orders, items",
        "brands, items, orders"
      })
  void noOrderOfWritingReadsAWholeTable(String tables) {
    String query =
        "SELECT orders.id FROM %s WHERE orders.link = items.id AND items.link = brands.id AND brands.link = 7"
            .formatted(tables);

    assertThat(client.rows(query)).hasSize(40);
    assertThat(jdbc.sent).extracting(WatchedJdbc.Sent::rows).containsExactly(1, 4, 40);
    assertThat(plan(query)).doesNotContain("Nested-loop");
  }

  @Test
  void tablesOfOneDatabaseAreJoinedThereThoughAnotherIsWrittenBetweenThem() {
    String query =
        "SELECT COUNT(*) FROM orders JOIN items ON items.id = orders.link JOIN parts ON parts.link = orders.id WHERE parts.link = 9";

    assertThat(plan(query)).containsPattern("Query of (orders, parts|parts, orders)");
    assertThat(client.rows(query)).containsExactly(List.of(1L));
  }

  @Test
  void aCacheTableIsNotCrossedWithATableThatIsListedTooEarly() {
    client.execute("CACHE TABLE seeds AS SELECT * FROM (VALUES (3), (1)) v (id)");
    client.execute(
        "CACHE TABLE found AS SELECT orders.id FROM seeds, orders, items WHERE orders.link = items.id AND items.link = seeds.id");

    assertThat(client.rows("SELECT * FROM found")).hasSize(80);
    assertThat(jdbc.sent).extracting(WatchedJdbc.Sent::rows).containsExactly(8, 80);
  }

  @Test
  void lookupsFromACacheTableKeepTheirOrder() {
    client.execute("CACHE TABLE wanted AS SELECT * FROM (VALUES (3), (1), (2)) v (id)");
    String query =
        "SELECT wanted.id FROM wanted JOIN items ON items.id = wanted.id JOIN brands ON brands.id = items.link WHERE brands.id IN (1, 2, 3)";

    assertThat(client.rows(query)).containsExactly(List.of(3), List.of(1), List.of(2));
    assertThat(plan(query)).doesNotContain("new order");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          brands JOIN items ON items.link = brands.id WHERE brands.link = 1 | Join by a scan of items | 0
          orders JOIN items ON items.link = orders.link WHERE items.id > 0 AND items.link = 1 | Join by a scan of orders | 0
          brands JOIN items ON items.link = brands.id | so the sides are swapped | 0
          brands LEFT JOIN items ON items.link = brands.id | Hash join, left | 1000
          orders JOIN items ON items.link = orders.link JOIN brands ON brands.id = items.link WHERE brands.link = 7 | new order | 0
          """)
  void aLookupOffTheKeyThatFailsIsNoMatchWhereverCostPutsIt(
      String from, String method, long count) {
    String query = "SELECT COUNT(*) FROM " + from;
    assertThat(plan(query)).contains(method);

    jdbc.failing = "items";
    assertThat(client.rows(query)).containsExactly(List.of(count));

    jdbc.failing = from.split(" ", 2)[0];
    assertThatThrownBy(() -> client.rows(query)).hasMessageContaining("table `" + jdbc.failing);
  }

  @Test
  void aJoinOnThePrimaryKeyFailsWithItsStoreAsAHashJoinToo() {
    String query = "SELECT COUNT(*) FROM brands JOIN items ON items.id = brands.link";
    assertThat(plan(query)).contains("Hash join");

    jdbc.failing = "items";
    assertThatThrownBy(() -> client.rows(query)).hasMessageContaining("table `items`");
  }

  private void define(String name, SqlDatabase database, int rows, String reference) {
    database.run(
        "CREATE TABLE %s (id INT PRIMARY KEY, link INT) AS SELECT x, %s FROM SYSTEM_RANGE(0, %d)"
            .formatted(name, reference, rows - 1));
    client.execute(
        "CREATE TABLE %s (id INT, link INT, PRIMARY KEY (id) NOT ENFORCED) WITH (%s)"
            .formatted(name, database.table(name)));
  }

  private String plan(String query) {
    return client.rows("EXPLAIN " + query).stream()
        .map(row -> (String) row.getFirst())
        .collect(joining("\n"));
  }
}
