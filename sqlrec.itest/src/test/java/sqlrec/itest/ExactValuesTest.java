package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kyuubi.jdbc.KyuubiHiveDriver;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.testkit.server.RedisServer;

/** What a client sends comes back as it was, and to that client alone. */
@Timeout(180)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ExactValuesTest {
  /** As doubles, the first two are one number, and so are the next two. */
  private static final List<Long> IDS =
      List.of(1L << 53, (1L << 53) + 1, Long.MAX_VALUE - 1, Long.MAX_VALUE, Long.MIN_VALUE);

  private RedisServer redis;
  private Server server;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    redis = RedisServer.start();
    server = new Server(Shell.in(folder));
    server.run(
        """
        CREATE SQL FUNCTION echo;
        DEFINE INPUT TABLE t (tiny TINYINT, small SMALLINT, medium INT, id BIGINT, ids ARRAY<BIGINT>);
        RETURN t;
        CREATE API echo WITH echo;
        """);
  }

  @AfterAll
  void stop() {
    try (RedisServer _ = redis;
        Server _ = server) {
      // Closes whichever of the two has started.
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"redis", "embedded"})
  void idsOf64BitsSurviveWritesLookupsJoinsAndGroups(String store) throws Exception {
    server.run(
        """
        CREATE TABLE in_%1$s (id BIGINT, twin BIGINT, ids ARRAY<BIGINT>, PRIMARY KEY (id) NOT ENFORCED)
        WITH ('connector' = '%1$s' %2$s);
        CREATE SQL FUNCTION put_%1$s;
        DEFINE INPUT TABLE t (id BIGINT);
        INSERT INTO in_%1$s SELECT id, id, ARRAY[id] FROM t;
        RETURN t;
        CREATE API put_%1$s WITH put_%1$s;
        CREATE SQL FUNCTION get_%1$s;
        DEFINE INPUT TABLE t (id BIGINT);
        CACHE TABLE found AS SELECT s.twin, s.ids[1] AS element FROM t JOIN in_%1$s s ON s.id = t.id;
        CACHE TABLE grouped AS SELECT twin, MAX(element) AS element FROM found GROUP BY twin;
        RETURN SELECT element AS id FROM t JOIN grouped ON twin = id;
        CREATE API get_%1$s WITH get_%1$s;
        """
            .formatted(store, store.equals("redis") ? ", 'url' = '" + redis.url() + "'" : ""));
    String rows =
        IDS.stream().map(id -> "{\"id\":" + id + "}").toList().toString().replace(" ", "");

    assertThat(server.rows("put_" + store, "{\"t\":" + rows + "}")).isEqualTo(rows);
    server.run("FLUSH");
    assertThat(server.rows("get_" + store, "{\"t\":" + rows + "}")).isEqualTo(rows);
    try (Connection client =
            new KyuubiHiveDriver()
                .connect("jdbc:" + server.thriftAddress() + "/", new Properties());
        Statement statement = client.createStatement()) {
      for (long id : IDS) {
        ResultSet found =
            statement.executeQuery("SELECT twin, ids FROM in_" + store + " WHERE id = " + id);
        assertThat(found.next()).isTrue();
        assertThat(found.getLong(1)).isEqualTo(id);
        assertThat(found.getString(2)).isEqualTo("[" + id + "]");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "9007199254740993",
        "\"9007199254740993\"",
        "9007199254740993.0",
        "9.007199254740993e15"
      })
  void aWholeNumberIsExactHoweverItIsWrittenAsACellOrAParameter(String id) throws Exception {
    String body = "{\"data\":{\"t\":[{\"id\":%1$s,\"ids\":[%1$s]}]},\"params\":{\"p\":%1$s}}";

    assertThat(server.post("/api/v1/echo", body.formatted(id)).body())
        .contains(
            "[{\"id\":9007199254740993,\"ids\":[9007199254740993]}]",
            "\"p\":\"" + id.replace("\"", "") + "\"");
  }

  @ParameterizedTest
  @CsvSource({
    "tiny, 128",
    "small, -32769",
    "medium, 2147483648",
    "medium, 4294967297",
    "medium, 1.5",
    "medium, 1e-400",
    "id, 9223372036854775808",
    "id, -9223372036854775809",
    "id, 9007199254740992.5",
    "id, 1e999999999",
    "id, \"1.5\"",
    "ids, [0.5]",
    "ids, [18446744073709551617]"
  })
  void aFractionOrANumberOutOfRangeIsRefusedNamingItsColumn(String column, String value)
      throws Exception {
    Server.Answer answer =
        server.post("/api/v1/echo", "{\"data\":{\"t\":[{},{\"%s\":%s}]}}".formatted(column, value));

    assertThat(answer.body()).contains("row 2", "column `" + column + "`");
    assertThat(answer.status()).isEqualTo(400);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.5", "CAST(1.5 AS DOUBLE)", "4294967297", "'1.5'"})
  void anInsertNeitherTruncatesNorWraps(String value) throws Exception {
    server.run(
        "CREATE TABLE IF NOT EXISTS stock (sku INT, amount INT, PRIMARY KEY (sku) NOT ENFORCED) WITH ('connector' = 'embedded')");

    assertThat(server.attempt("INSERT INTO stock VALUES (1, " + value + ")"))
        .contains("process sql error", "`amount`");
    assertThat(server.select("SELECT * FROM stock")).isEmpty();
  }

  @Test
  void overlappingRequestsSeeOnlyTheirOwnVariablesAndCacheTables() throws Exception {
    server.run(
        """
        CREATE SQL FUNCTION mine;
        DEFINE INPUT TABLE t (id BIGINT);
        CACHE TABLE early AS SELECT id, get_or_default('mark', 'unset') AS mark FROM t;
        SET 'mark' = 'set';
        CALL sleep('2');
        CACHE TABLE late AS SELECT id, get_or_default('user', 'nobody') AS who, mark FROM early;
        ASSERT SELECT MOD(id, 5) > 0 FROM late;
        RETURN late;
        CREATE API mine WITH mine;
        """);

    try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
      List<Future<String>> answers =
          IntStream.range(0, 200).mapToObj(id -> threads.submit(() -> askAs(id))).toList();
      for (int id = 0; id < answers.size(); id++) {
        assertThat(answers.get(id).get())
            .contains(
                id % 5 == 0
                    ? "assert failed"
                    : "[{\"id\":%d,\"who\":\"%s\",\"mark\":\"unset\"}]"
                        .formatted(id, id % 2 == 0 ? "nobody" : "u" + id));
      }
    }
  }

  @Test
  void aSqlRequestLeavesNothingToTheNextOnItsConnection() throws Exception {
    server.run(
        "CREATE DATABASE aside;\nUSE aside;\nSET 'left' = 'over';\nCACHE TABLE scraps AS SELECT 1 AS n");

    assertThat(server.attempt("SELECT * FROM scraps")).contains("process sql error", "`scraps`");
    assertThat(server.run("SELECT 1")).doesNotContain("left");
    assertThat(server.post("/api/v1/echo", "{\"data\":{\"t\":[]}}").body())
        .contains("log_id")
        .doesNotContain("left");
  }

  /** Every other request names no user, and every fifth fails after it has set all. */
  private String askAs(int id) throws Exception {
    String params = id % 2 == 0 ? "{}" : "{\"user\":\"u" + id + "\"}";
    return server
        .post(
            "/api/v1/mine", "{\"data\":{\"t\":[{\"id\":%d}]},\"params\":%s}".formatted(id, params))
        .body();
  }
}
