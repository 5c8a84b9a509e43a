package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sqlrec.testkit.server.RedisServer;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** The bundles below an event table are replaced while requests write it and read its features. */
@Tag("heavy")
class EventSwapTest extends BundleFixture {
  private static final Pattern SEES_ITS_WRITE = Pattern.compile("\\{\"data\":\\[\\{\"n\":2}].*");

  private int edition;

  @Test
  void anEmbeddedTableLosesNoEvent() throws Exception {
    swapUnderLoad("embedded", "");
  }

  @Test
  void aTableInRedisLosesNoEvent() throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      swapUnderLoad("redis", "WITH ('connector' = 'redis', 'url' = '%s')".formatted(redis.url()));
    }
  }

  @Test
  void aTableInJdbcLosesNoEvent() throws Exception {
    try (TestServer postgres = Servers.postgres()) {
      swapUnderLoad(
          "jdbc",
          """
          WITH ('connector' = 'jdbc', 'url' = 'jdbc:postgresql://%s/postgres',
            'table-name' = 'visits', 'username' = '%s', 'password' = '%s')"""
              .formatted(postgres.address(), Servers.USER, Servers.PASSWORD));
    }
  }

  /** The key calls a function pack, so that its index must let go of that bundle too. */
  private void swapUnderLoad(String connector, String options) throws Exception {
    server.run(
        """
        CREATE TABLE visits (who STRING, ts BIGINT, INDEX(KEY=who, TS=ts)) %s;
        DEPLOY seen OPTIONS(SYNC=true, long_windows='w') SELECT count(*) OVER w AS n FROM visits
        WINDOW w AS (PARTITION BY md5(who) ORDER BY ts ROWS_RANGE 1d PRECEDING);
        CREATE SQL FUNCTION visit;
        DEFINE INPUT TABLE visit (who STRING, ts BIGINT);
        INSERT INTO visits SELECT * FROM visit;
        RETURN CALL seen(visit);
        CREATE API visit WITH visit;
        """
            .formatted(options));
    Load load =
        new Load(
            server.address().resolve("/api/v1/visit"),
            number -> "{\"data\":{\"visit\":[{\"who\":\"" + number + "\",\"ts\":1}]}}",
            SEES_ITS_WRITE.asMatchPredicate());
    try (load) {
      for (int i = 0; i < 2; i++) {
        swap(load, "sqlrec.udf");
        swap(load, "sqlrec.connector." + connector);
      }
    }

    assertThat(load.faults()).isEmpty();
    assertThat(server.select("SELECT COUNT(*) AS n FROM visits"))
        .containsExactly("{\"n\":" + load.sent() + "}");
    assertThat(server.rows("seen", "{\"visits\":[{\"who\":\"1\",\"ts\":2}]}"))
        .isEqualTo("[{\"n\":2}]");
    eventually(
        () ->
            assertThat(server.select("SHOW BUNDLES")).allMatch(row -> row.contains("\"active\"")));
    server.run(
        "DROP API visit;\nDROP SQL FUNCTION visit;\nDROP DEPLOYMENT seen;\nDROP TABLE visits");
  }

  /** Goes on only when requests have run on the new version. */
  private void swap(Load load, String name) throws Exception {
    String version = "9.0." + ++edition;
    install(name + version + ".jar", Jar.builtIn(name).header("Bundle-Version", version));
    long sent = load.sent();
    eventually(() -> assertThat(load.sent() > sent + 50 || !load.faults().isEmpty()).isTrue());
  }
}
