package sqlrec.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.testkit.server.Servers.PASSWORD;

import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.testkit.Eventually;

/** Adds what does not depend on the release: buffering, changelogs and failures. */
class Flink120Test extends JobSuite {
  private static final String COUNTS = "k STRING PRIMARY KEY NOT ENFORCED, n BIGINT";
  private static final String NEVER_BY_ITSELF = "'batch-size' = '1000', 'flush-interval' = '0'";

  /** Gives one row, and then nothing for as long as it runs. */
  private static final String ONE_ROW =
      "SELECT 'k', n FROM (SELECT DISTINCT LEAST(n, 7) AS n FROM ticks)";

  @Override
  String release() {
    return "1.20";
  }

  @BeforeAll
  void defineAnEndlessSource() {
    flink.run(
        """
        CREATE TABLE ticks (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '1',
          'fields.n.min' = '7', 'fields.n.max' = '8')
        """);
  }

  @Test
  void aBufferIsSentWhenFullWhenItsTimeIsUpAndAtClose() throws Exception {
    createInRedis("filled", COUNTS, "'batch-size' = '1', 'flush-interval' = '0'");
    createInRedis("timed", COUNTS, "'flush-interval' = '1'");
    createInRedis("closed", COUNTS, NEVER_BY_ITSELF);

    try (var _ =
        flink.start(
            """
            EXECUTE STATEMENT SET BEGIN
            INSERT INTO filled %1$s; INSERT INTO timed %1$s; INSERT INTO closed %1$s;
            END
            """
                .formatted(ONE_ROW))) {
      redis.await("\"n\":7", "GET shop:filled:k");
      redis.await("\"n\":7", "GET shop:timed:k");
      assertThat(redis.call("EXISTS shop:closed:k")).isEqualTo("0");
    }
    redis.await("\"n\":7", "GET shop:closed:k");
  }

  @Test
  void aBufferIsSentAtACheckpoint() throws Exception {
    createInRedis("checked", COUNTS, NEVER_BY_ITSELF);
    flink.set("execution.checkpointing.interval", "200ms");

    try (var _ = flink.start("INSERT INTO checked " + ONE_ROW)) {
      Eventually.passes(() -> assertThat(redis.call("GET shop:checked:k")).contains("\"n\":7"));
    } finally {
      flink.set("execution.checkpointing.interval", "0");
    }
  }

  @Test
  void aChangingResultUpdatesAndRemovesItsRowsInBothStores() {
    createInRedis(
        "rare",
        COUNTS,
        "'data-structure' = 'string', 'batch-size' = '2', 'sink.parallelism' = '2'");
    createInMilvus(
        "rare_docs", "id STRING PRIMARY KEY NOT ENFORCED, rank_ BIGINT, vec ARRAY<FLOAT>", false);
    flink.run(
        """
        CREATE VIEW counted AS SELECT k, COUNT(*) AS n
        FROM (SELECT '"' || CAST(COUNT(*) AS STRING) AS k
              FROM (VALUES (1), (1), (2), (2), (2), (3), (3)) AS t (uid) GROUP BY uid)
        GROUP BY k
        """);

    flink.run(
        """
        EXECUTE STATEMENT SET BEGIN
        INSERT INTO rare SELECT * FROM counted;
        INSERT INTO rare_docs /*+ OPTIONS('batch-size' = '1') */ SELECT k, n, ARRAY[n, 0] FROM counted;
        END
        """);

    assertThat(redis.call("KEYS shop:rare:*").lines()).hasSize(2);
    assertThat(redis.call("MGET shop:rare:\"2 shop:rare:\"3").lines()).containsExactly("2", "1");
    assertThat(entities("rare_docs"))
        .map(entity -> entity.get("id") + "=" + entity.get("rank_"))
        .containsExactlyInAnyOrder("\"2=2", "\"3=1");
  }

  @Test
  void namesAreInLowerCaseInACatalogThatOutlivesTheSession() {
    flink.run(
        "CREATE CATALOG stored WITH ('type' = 'generic_in_memory', 'default-database' = 'Main')");
    createInRedis("stored.Main.Totals", COUNTS, "'ttl' = '0'");

    flink.run("INSERT INTO stored.Main.Totals VALUES ('K', 1)");

    assertThat(redis.call("GET main:totals:K")).isEqualTo("{\"k\":\"K\",\"n\":1}");
  }

  @Test
  void aWriteThatAStoreRefusesFailsTheJobAndSaysWhy() {
    createInRedis("taken", COUNTS, "'data-structure' = 'list'");
    redis.call("SET shop:taken:k text");
    createInMilvus("strict", DOCS, false);

    assertThatThrownBy(() -> flink.run("INSERT INTO taken VALUES ('k', 1)"))
        .hasMessageContaining("table `shop.taken`: Redis at " + redis.address() + ": WRONGTYPE");
    assertThatThrownBy(() -> flink.run("INSERT INTO strict (id, vec) VALUES ('k', ARRAY[1, 2, 3])"))
        .hasMessageContaining("table `shop.strict`: field `vec`: a vector has 3 dimensions");
    assertThatThrownBy(
            () -> flink.run("INSERT INTO strict (id, vec, note) VALUES ('k', ARRAY[1, 2], 'x')"))
        .hasMessageContaining("the collection has no field `note`");
  }

  @Test
  void aWrongPasswordFailsTheJobAndIsNotShown() {
    flink.run(
        "CREATE TABLE locked (%s) WITH ('connector' = 'redis', 'url' = 'redis://open-sesame@%s')",
        COUNTS, redis.address());

    assertThatThrownBy(() -> flink.run("INSERT INTO locked VALUES ('k', 1)"))
        .hasMessageContaining("Redis at " + redis.address() + ": WRONGPASS")
        .hasMessageNotContaining("open-sesame");
  }

  @Test
  void aMissingCollectionFailsTheJobByName() {
    flink.run(
        "CREATE TABLE lost (%s) WITH ('connector' = 'milvus', 'url' = 'http://%s', 'collection' = 'gone')",
        COUNTS, milvus.address());

    assertThatThrownBy(() -> flink.run("INSERT INTO lost VALUES ('k', 1)"))
        .hasMessageContaining(
            "table `shop.lost`: collection `gone`: Milvus at " + milvus.address());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          keyless | k STRING, n BIGINT | 'ttl' = '1'             | needs a PRIMARY KEY
          shaped  |                    | 'data-structure' = 'x'  | expected json, list or string
          sized   |                    | 'batch-size' = '0'      | batch-size is '0'
          paced   |                    | 'flush-interval' = 'x'  | flush-interval is 'x'
          """)
  void aBadDefinitionIsRefusedWithoutItsPassword(
      String table, String columns, String option, String cause) {
    createInRedis(table, columns == null ? COUNTS : columns, option);

    assertThatThrownBy(
            () -> flink.run("EXPLAIN JSON_EXECUTION_PLAN INSERT INTO %s VALUES ('k', 1)", table))
        .hasMessageContainingAll("table `shop." + table + "`", cause)
        .hasMessageNotContaining(PASSWORD);
  }

  @Test
  void aLookupNeedsThePrimaryKey() {
    createInRedis("looked", COUNTS, "'ttl' = '1'");

    assertThatThrownBy(
            () ->
                flink.run(
                    """
                    SELECT l.k FROM (SELECT n, PROCTIME() AS now_ FROM ticks) AS t
                    JOIN looked FOR SYSTEM_TIME AS OF t.now_ AS l ON l.n = t.n
                    """))
        .hasMessageContaining("needs an equality on the primary key, `k`");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          500 | {"error":"no model"} | /predict: HTTP status 500: no model
          200 | {"probs":[1,2]}      | output `probs` has 2 values for 1 rows
          """)
  void aServiceThatFailsFailsTheJob(int status, String reply, String cause) throws IOException {
    try (Scorer scorer = new Scorer(status, reply)) {
      assertThatThrownBy(
              () ->
                  flink.run(
                      """
                      SELECT o.long_map FROM (VALUES (1)) AS t (n),
                      LATERAL TABLE(batch_call_service('%s', 0, 'n', n)) AS o
                      """,
                      scorer.url()))
          .hasMessageContaining(cause);
    }
  }

  @Test
  void aFunctionRefusesArgumentsThatMakeNoSense() {
    assertThatThrownBy(() -> flink.run("SELECT ip(ARRAY[1], ARRAY[1, 2])"))
        .hasMessageContaining("dimensions 1 and 2");
    assertThatThrownBy(() -> flink.run("SELECT random_vec('none')"))
        .hasMessageContaining("random_vec is 'none'");
    assertThatThrownBy(
            () -> flink.run("SELECT * FROM TABLE(batch_call_service('u', 1, 'a', 1, 'b'))"))
        .hasMessageContaining("the last name has no value");
  }
}
