package sqlrec.itest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.testkit.server.Servers.PASSWORD;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.testkit.server.RedisProcess;

/** Secrets in a server that logs all it can. */
class SecretsTest extends BundleFixture {
  private static final String PLANTED = "hunter2xyz";
  private static final String KEYED = "(id INT, PRIMARY KEY (id) NOT ENFORCED)";

  private final RedisProcess redis = RedisProcess.start(null);

  @Override
  Shell configured(Shell plain) {
    return plain
        .with("LOG_LEVEL", "trace")
        .with("SQLREC_SECRET_CACHE_PASSWORD", PASSWORD)
        .with("PRIVATE", PLANTED);
  }

  @AfterAll
  void stopRedis() {
    redis.close();
  }

  @Test
  void aPlantedSecretShowsInNoAnswerAndNoLog() throws Exception {
    List<String> shown = new ArrayList<>();
    try (ModelStub model =
        new ModelStub(url -> new Server.Answer(403, "{\"error\":\"not allowed: " + url + "\"}"))) {
      String definitions =
          """
          CREATE TABLE r KEYED WITH ('connector' = 'redis', 'url' = 'redis://me:SECRET@REDIS/0');
          CREATE TABLE lone KEYED WITH ('connector' = 'redis', 'url' = 'redis://SECRET@REDIS');
          CREATE TABLE j KEYED WITH ('connector' = 'jdbc', 'table-name' = 'absent',
            'url' = 'jdbc:h2:mem:a;USER=me;PASSWORD=SECRET', 'password' = 'SECRET');
          CREATE TABLE m KEYED WITH ('connector' = 'mongodb', 'database' = 'd', 'collection' = 'c',
            'uri' = 'mongodb://me:SECRET@STUB/?serverSelectionTimeoutMS=100');
          CREATE TABLE v KEYED WITH ('connector' = 'milvus', 'collection' = 'c',
            'url' = 'http://STUB', 'token' = 'SECRET');
          CREATE TABLE k (id INT) /* 'token' = 'SECRET' */ WITH ('connector' = 'kafka', 'topic' = 't',
            'properties.bootstrap.servers' = 'STUB', 'properties.max.block.ms' = '100',
            'properties.security.protocol' = 'SASL_PLAINTEXT', 'properties.sasl.mechanism' = 'PLAIN',
            'properties.sasl.jaas.config' = 'a.Module required password=SECRET');
          CREATE MODEL remote (id INT)
            WITH ('model' = 'external', 'output_columns' = 'score:INT', 'api_key' = 'SECRET');
          CREATE SERVICE ranker ON MODEL remote /* 'token' = 'SECRET' */
            WITH ('url' = 'http://me:SECRET@STUB/predict?token=SECRET');
          CREATE SQL FUNCTION calling;
          CACHE TABLE items AS SELECT 1 AS id;
          CACHE TABLE far AS CALL call_sqlrec_api('http://me:SECRET@STUB/api/v1/a', items) LIKE items;
          SET 'api_token' = 'SECRET';
          RETURN SELECT id, 'http://STUB/?token=SECRET' AS link FROM far;
          CREATE API calling WITH calling""";
      shown.add(server.run(planted(definitions, model)));

      for (String table : List.of("r", "lone", "j", "m", "v", "k")) {
        assertThat(show("SHOW CREATE TABLE " + table, shown)).contains("******");
        show("DESCRIBE " + table, shown);
        show("EXPLAIN INSERT INTO " + table + " VALUES (1)", shown);
        assertThat(show("INSERT INTO " + table + " VALUES (1)", shown))
            .contains("process sql error", "table `" + table + "`");
      }
      for (String described :
          List.of(
              "MODEL remote",
              "FORMATTED MODEL remote",
              "SERVICE ranker",
              "FORMATTED SERVICE ranker",
              "SQL FUNCTION calling")) {
        assertThat(show("DESCRIBE " + described, shown)).contains("******");
      }
      assertThat(show("EXPLAIN SQL FUNCTION calling", shown)).contains("/?token=******");
      assertThat(show("EXPLAIN ANALYZE CALL calling()", shown)).contains("calling:far");
      assertThat(show("CACHE TABLE t AS SELECT 1 AS id;\nCALL call_service('ranker', t)", shown))
          .contains("not allowed: /predict?token=******");

      String mistakes =
          """
          CREATE TABLE a (id INT) WITH ('password' = SECRET);
          CREATE TABLE a (id INT) WITH ('password' = "SECRET");
          CREATE TABLE a (id INT) WITH ('password' = 'it'SECRET, 'a' = 'b');
          CREATE TABLE a (id INT) WITH ('password' 'SECRET');
          CREATE TABLE a (id INT) WITH ('password' = 'SECRET);
          CREATE MODEL a WITH ('token' = SECRET);
          CREATE MODEL a WITH ('model' = 'absent', 'token' = 'SECRET');
          CREATE SERVICE a ON MODEL remote WITH ('url' = 'ht tp://me:SECRET@STUB');
          CREATE TABLE a KEYED WITH ('connector' = 'redis', 'url' = 'redis://:SECRET@REDIS/first');
          CREATE TABLE a KEYED WITH ('connector' = 'jdbc', 'table-name' = 'a', 'url' = 'jdbc:no://me:SECRET@STUB');
          CREATE TABLE a KEYED WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = 'no://me:SECRET@STUB/a');
          CREATE TABLE a KEYED WITH ('connector' = 'absent', 'password' = 'SECRET')""";
      for (String mistake : planted(mistakes, model).split(";\n", -1)) {
        assertThat(show(mistake, shown)).as(mistake).contains("process sql error");
        shown.add(
            server
                .post(
                    "/apply/v1",
                    "{\"scripts\":[{\"sql\":\"" + mistake.replace("\"", "\\\"") + "\"}]}")
                .body());
      }

      shown.add(server.post("/api/v1/calling", "{\"data\":{}}").body());
      for (String route : List.of("/dump/v1", "/openapi.json", "/metrics")) {
        shown.add(server.get(route).body());
      }
    }

    assertThat(shown).allSatisfy(answer -> assertThat(answer).doesNotContain(PLANTED));
    assertThat(linesWith("defined table", "data/logs")).isNotEmpty();
    assertThat(linesWith(PLANTED, "data/logs")).isEmpty();
  }

  @Test
  void aTableTakesItsPasswordFromAVariableAndTheCatalogNeverHoldsIt() throws Exception {
    server.run(
        redisTable("by_variable", "cache.password") + ";\nINSERT INTO by_variable VALUES (1)");

    assertThat(redis.call("EXISTS default:by_variable:1")).isEqualTo("1");
    String reference = "redis://:${secret:cache.password}@";
    assertThat(server.run("SHOW CREATE TABLE by_variable")).contains(reference);
    assertThat(server.get("/dump/v1").body()).contains(reference);
    assertThat(linesWith(reference, "data/catalog")).isNotEmpty();
    assertThat(linesWith(PASSWORD, "data/catalog")).isEmpty();
    assertThat(linesWith(PASSWORD, "data/logs")).isEmpty();
  }

  @Test
  void aChangedFileIsTakenUpByFlush() throws Exception {
    shell.write("data/secrets/rotated", "outdated\n");
    server.run(redisTable("by_file", "rotated"));
    assertThat(server.attempt("INSERT INTO by_file VALUES (1)")).contains("process sql error");

    shell.write("data/secrets/rotated", "\uFEFF" + PASSWORD + "\r\n");
    server.run("FLUSH;\nINSERT INTO by_file VALUES (1)");

    assertThat(redis.call("EXISTS default:by_file:1")).isEqualTo("1");
  }

  @Test
  void aServiceSendsItsSecretAndMasksItInAnError() throws Exception {
    shell.write("data/secrets/key", PLANTED);
    try (ModelStub model =
        new ModelStub(url -> new Server.Answer(403, "{\"error\":\"got " + url + "\"}"))) {
      server.run(
          """
          CREATE MODEL keyed (id INT) WITH ('model' = 'external', 'output_columns' = 'score:INT');
          CREATE SERVICE keyed ON MODEL keyed WITH ('url' = 'http://%s/?k=${secret:key}')"""
              .formatted(model.address()));

      assertThat(server.attempt("CACHE TABLE t AS SELECT 1 AS id;\nCALL call_service('keyed', t)"))
          .contains("got /?k=******");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "absent, 'set the server''s variable SQLREC_SECRET_ABSENT, or write the file'",
    "PRIVATE, no secret `PRIVATE`",
    "../outside, is no path",
    "/outside, is no path",
    "'', is no path",
    "empty, is empty"
  })
  void aReferenceReachesOnlyTheSecretsThatWereSetAside(String name, String cause) throws Exception {
    shell.write("data/outside", PLANTED);
    shell.write("data/secrets/empty", "\n");

    assertThat(server.attempt(redisTable("refused", name))).contains("the option 'url'", cause);
  }

  @Test
  void aDeveloperCannotSendASecretToAServerOfTheirChoice() throws Exception {
    for (String statement :
        List.of(
            redisTable("stolen", "cache.password"),
            "CREATE MODEL stolen WITH ('model' = 'external', 'key' = '${secret:cache.password}')")) {
      String body = "{\"sqls\":[\"" + statement + "\"]}";

      assertThat(server.post("/sql/v1", body, "Via", "proxy").body())
          .contains("a reference to a secret needs the role `admin`");
    }
  }

  private String redisTable(String name, String secret) {
    return "CREATE TABLE %s %s WITH ('connector' = 'redis', 'url' = 'redis://:${secret:%s}@%s')"
        .formatted(name, KEYED, secret, redis.address());
  }

  private String planted(String sql, ModelStub model) {
    return sql.replace("SECRET", PLANTED)
        .replace("KEYED", KEYED)
        .replace("REDIS", redis.address())
        .replace("STUB", model.address());
  }

  private String show(String statement, List<String> shown) throws Exception {
    shown.add(server.attempt(statement));
    return shown.getLast();
  }

  private List<String> linesWith(String text, String folder) throws Exception {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(file(folder))) {
      for (Path each : files.toList()) {
        Files.readString(each, ISO_8859_1)
            .lines()
            .filter(line -> line.contains(text))
            .forEach(lines::add);
      }
    }
    return lines;
  }
}
