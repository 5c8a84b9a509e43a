package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.connector.embedded.EmbeddedConnector;

/** Deployments with computed keys, and with windows over windows, agree with batch mode. */
class LayeredFeaturesPropertyTest {
  private static final List<String> TABLES = List.of("t", "u0", "u1");

  @Test
  void aRequestGivesWhatBatchModeDoesOnceItsRowIsInserted(@TempDir Path folder) {
    try (TestEngine engine = new TestEngine(folder, new EmbeddedConnector());
        Client client = engine.connect()) {
      Dice.seeds(20).forEach(seed -> compareModes(client, new Dice(seed)));
    }
  }

  private static void compareModes(Client client, Dice dice) {
    RandomFeatures random = new RandomFeatures(dice);
    for (String table : TABLES) {
      client.execute(
          "CREATE TABLE %s (id INT, k STRING, ts BIGINT, v INT, x DOUBLE, c STRING)"
              .formatted(table));
      client.session().cache("given", RandomFeatures.tableOf(random.events(40)));
      client.execute("INSERT INTO " + table + " SELECT * FROM given");
    }
    String query = query(dice, random);
    client.execute("DEPLOY served OPTIONS(SYNC=true) " + query);
    client.execute("UPDATE t SET k = 'b', ts = 11 WHERE v = 2");
    for (RandomFeatures.Event event : random.events(6)) {
      client.session().cache("given", RandomFeatures.tableOf(List.of(event)));
      List<List<@Nullable Object>> served = client.rows("CALL served(given)");
      client.execute("INSERT INTO t SELECT * FROM given");
      assertThat(served)
          .as("%s for %s", query, event)
          .isEqualTo(
              client.rows(query).stream()
                  .filter(row -> Integer.valueOf(event.id()).equals(row.getFirst()))
                  .toList());
    }
    client.runScript("DROP DEPLOYMENT served; DROP TABLE t; DROP TABLE u0; DROP TABLE u1");
  }

  private static String query(Dice dice, RandomFeatures random) {
    String inner =
        "(SELECT id, k, ts, v, c, %s OVER w AS f FROM %s %s WINDOW w AS (%s))"
            .formatted(
                dice.pick("sum(id)", "count(v)", "max(v)"),
                dice.pick("t", "t", "u1"),
                dice.pick("", "", "WHERE id % 5 > 0"),
                window(dice, random, true));
    if (dice.oneIn(4)) {
      return "SELECT t.id, r.id, r.f FROM t LAST JOIN %s r ORDER BY r.ts ON %s AND r.ts < t.ts"
          .formatted(inner, dice.pick("r.k = t.k", "char_length(r.k) + r.v = t.v"));
    }
    return "SELECT id, f, sum(f) OVER w, count(f) OVER w FROM %s WINDOW w AS (%s)"
        .formatted(inner.replace("FROM u1", "FROM t"), window(dice, random, false));
  }

  /** As a time, {@code v} has NULLs and is no BIGINT. */
  private static String window(Dice dice, RandomFeatures random, boolean mayUnite) {
    String order =
        "PARTITION BY %s ORDER BY %s"
            .formatted(
                dice.pick("k", "k", "upper(k)", "k, id % 2", "c > 'p'", "ts / 10"),
                dice.pick("ts", "ts", "ts", "v", "30 - ts"));
    if (dice.oneIn(3)) {
      return order
          + dice.pick("", " NULLS FIRST")
          + dice.pick("", " RANGE 3 PRECEDING", " ROWS 3 PRECEDING");
    }
    String sql = random.query().windows().getFirst().sql();
    return (mayUnite ? sql : sql.substring(sql.indexOf("PARTITION")))
        .replace("PARTITION BY k ORDER BY ts", order);
  }
}
