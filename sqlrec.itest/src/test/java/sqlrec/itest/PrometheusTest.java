package sqlrec.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kyuubi.jdbc.KyuubiHiveDriver;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.testkit.server.RedisServer;
import sqlrec.testkit.server.TestServer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** A real Prometheus scrapes the packed server, and runs our dashboard and rules. */
@Tag("heavy")
class PrometheusTest extends BundleFixture {
  private static final Path MONITORING =
      Installation.HOME.resolve("distribution/helm/sqlrec/monitoring");
  private static final Path ALERTS = MONITORING.resolve("alerts.yaml");

  /** It does, and fails at, all that the dashboard shows. */
  private static final String SHOP =
      """
      CREATE TABLE items (id BIGINT, vec ARRAY<FLOAT>, PRIMARY KEY (id) NOT ENFORCED)
      WITH ('connector' = 'filesystem', 'vector.column' = 'vec');
      INSERT INTO items VALUES (1, ARRAY[4, 0]), (2, ARRAY[3, 1]);
      CREATE DATABASE shop;
      CREATE TABLE shop.stock (id BIGINT, PRIMARY KEY (id) NOT ENFORCED)
      WITH ('connector' = 'redis', 'url' = '%s', 'cache-ttl' = '60');
      CREATE SQL FUNCTION nap;
      CALL sleep('60000');
      RETURN SELECT 1 AS id;
      CREATE SQL FUNCTION faulty;
      RETURN SELECT CAST(`get_or_default`('number', 'none') AS BIGINT) AS id;
      CREATE SQL FUNCTION feed;
      INSERT INTO shop.stock VALUES (1), (2);
      INSERT INTO shop.stock VALUES (3);
      DELETE FROM shop.stock WHERE id = 3;
      CACHE TABLE cold AS SELECT id FROM shop.stock WHERE id = 9;
      CACHE TABLE taste AS SELECT ARRAY[CAST(1 AS FLOAT), 0] AS vec;
      CACHE TABLE near AS SELECT i.id FROM taste JOIN items AS i ON 1 = 1
      ORDER BY ip(taste.vec, i.vec) DESC LIMIT 1;
      CACHE TABLE broken AS CALL faulty();
      IF TIMEIN (SELECT 1) THEN (CACHE TABLE slow AS CALL nap()) ELSE (CACHE TABLE slow AS SELECT 1 AS id);
      IF TIMEIN (SELECT 60000) THEN (CACHE TABLE risky AS CALL faulty())
      ELSE (CACHE TABLE risky AS SELECT id FROM items);
      CALL faulty() ASYNC;
      RETURN SELECT id FROM near UNION ALL SELECT id FROM broken;
      CREATE API feed WITH feed;
      CREATE API faulty WITH faulty;
      CREATE SQL FUNCTION steady;
      RETURN SELECT CAST(1 AS BIGINT) AS id;
      ALTER API faulty SHADOW steady;
      """;

  private final ObjectMapper json = new ObjectMapper();
  private RedisServer redis;
  private TestServer prometheus;

  @BeforeAll
  void startPrometheus() throws Exception {
    redis = RedisServer.start();
    server.run(SHOP.formatted(redis.url()));
    browse();
    browse();
    try (Connection client =
            new KyuubiHiveDriver()
                .connect("jdbc:" + server.thriftAddress() + "/", new Properties());
        Statement statement = client.createStatement()) {
      statement.execute("DELETE FROM shop.stock WHERE id IN (1, 2)");
    }
    shell.write(
        "prometheus.yaml",
        """
        global: {scrape_interval: 1s, evaluation_interval: 1s}
        rule_files: ["%s"]
        scrape_configs: [{job_name: rec, static_configs: [{targets: ["%s"]}]}]
        """
            .formatted(ALERTS, server.address().getAuthority()));
    prometheus =
        TestServer.start(
            (folder, port) ->
                List.of(
                    List.of(
                        "prometheus",
                        "--config.file=" + file("prometheus.yaml"),
                        "--storage.tsdb.path=" + folder,
                        "--web.listen-address=" + TestServer.LOOPBACK + ":" + port)),
            "Server is ready to receive web requests");
  }

  @AfterAll
  void stopPrometheus() {
    if (prometheus != null) {
      prometheus.close();
    }
    server.close();
    redis.close();
  }

  @Test
  void everyQueryOfTheDashboardGivesNumbers() throws Exception {
    List<String> waiting = new ArrayList<>();
    for (JsonNode expression :
        json.readTree(MONITORING.resolve("dashboard.json").toFile()).findValues("expr")) {
      waiting.add(
          expression
              .asString()
              .replace("$job", "rec")
              .replace("$instance", server.address().getAuthority())
              .replace("$__rate_interval", "1m"));
    }
    assertThat(waiting).hasSizeGreaterThan(30);

    eventually(
        () -> {
          browse();
          for (String query : List.copyOf(waiting)) {
            JsonNode data = ask("query?query=" + URLEncoder.encode(query, UTF_8));
            if (data.findValues("value").stream()
                .anyMatch(sample -> !sample.get(1).asString().matches("NaN|.Inf"))) {
              waiting.remove(query);
            }
          }
          assertThat(waiting).isEmpty();
        });
  }

  @Test
  void everyRuleRunsOnMetricsThatExist() throws Exception {
    String rules = Files.readString(ALERTS);
    eventually(
        () ->
            assertThat(ask("rules").findValuesAsString("health"))
                .hasSize(matches("- alert:", rules).size())
                .containsOnly("ok"));

    Set<String> needed = new TreeSet<>(matches("sqlrec_\\w+", rules));
    // These appear only with a Kafka table, and after a store has failed.
    needed.removeAll(Set.of("sqlrec_table_rows_lost_total", "sqlrec_join_ignore_exception_total"));
    eventually(
        () -> assertThat(ask("label/__name__/values")).map(JsonNode::asString).containsAll(needed));
  }

  @Test
  void promtoolSeesEachAlertFireOnItsFaultAndNoneWithout() throws Exception {
    Files.copy(ALERTS, file("alerts.yaml"));
    try (InputStream cases = PrometheusTest.class.getResourceAsStream("/alerts-test.yaml")) {
      Files.copy(cases, file("alerts-test.yaml"));
    }
    assertThat(matches("SqlRec\\w+", Files.readString(file("alerts-test.yaml"))))
        .containsAll(matches("SqlRec\\w+", Files.readString(ALERTS)));

    Shell.Outcome outcome = shell.run(Path.of("promtool"), "test", "rules", "alerts-test.yaml");

    assertThat(outcome.exitCode()).as(outcome.out() + outcome.err()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          http_request_duration | T | path="/api/v1/feed", method="POST", status="200"
          http_request_count | C | path="/api/v1/faulty", method="POST", status="500"
          node_exec_duration | T | name="feed:insert:1", status="success", scene="home"
          node_exec_duration | T | name="faulty", status="error", scene="home"
          node_exec_duration | T | name="nap", status="cancelled", scene="home"
          node_data_size | S | name="feed:near", status="success", scene="home"
          node_cancelled | C | name="nap", scene="home"
          cache_table_ignore_exception | C | name="feed:broken", scene="home"
          if_cache_branch | C | name=~"feed:.+", branch="else", scene="home"
          if_cache_timeout | C | name=~"feed:.+", scene="home"
          if_cache_exception_fallback | C | name=~"feed:.+", scene="home"
          table_scan_duration | T | table="items", status="success"
          table_scan_data_size | S | table="items", status="success"
          table_get_by_primary_key_duration | T | table="shop.stock", status="success"
          table_get_by_primary_key_data_size | S | table="shop.stock", status="success"
          table_vector_search_duration | T | table="items", status="success"
          table_vector_search_data_size | S | table="items", status="success"
          table_cache_hit_count | C | table="shop.stock", status="success"
          table_cache_data_size | S | table="shop.stock", status="success"
          table_collection_add_duration | T | table="shop.stock", operation="add", status="success"
          table_collection_add_duration | T | table="shop.stock", operation="addAll", status="success"
          table_collection_remove_duration | T | table="shop.stock", operation="remove", status="success"
          table_collection_remove_duration | T | table="shop.stock", operation="removeAll", status="success"
          function_update_duration | T | status="success"
          function_update_count | C | result="success"
          session_open_count | C | job="rec"
          session_close_count | C | job="rec"
          operation_open_count | C | job="rec"
          operation_close_count | C | job="rec"
          session_active_count | G | job="rec"
          operation_active_count | G | job="rec"
          """)
  void theMetricsOfEarlierDashboardsKeepTheirNamesAndTags(String name, String kind, String tags) {
    Map<String, List<String>> tests =
        Map.of(
            "T", List.of("_seconds_count{%s} > 0", "_seconds_sum{%s} > 0", "_seconds_max{%s}"),
            "S", List.of("_count{%s} > 0", "_sum{%s} > 0", "_max{%s}"),
            "C", List.of("_total{%s} > 0"),
            "G", List.of("{%s}"));
    for (String test : tests.get(kind)) {
      String query = "sqlrec_" + name + test.formatted(tags);
      eventually(
          () ->
              assertThat(ask("query?query=" + URLEncoder.encode(query, UTF_8)).get("result"))
                  .as(query)
                  .isNotEmpty());
    }
  }

  private void browse() throws Exception {
    Server.Answer answer = server.post("/api/v1/feed", "{\"metricTags\":{\"scene\":\"home\"}}");
    assertThat(answer.body()).startsWith("{\"data\":[{\"id\":1}]");
    assertThat(server.post("/api/v1/faulty", "{}").status()).isEqualTo(500);
  }

  private JsonNode ask(String path) throws IOException {
    URI address = URI.create("http://" + prometheus.address() + "/api/v1/" + path);
    try (InputStream answer = address.toURL().openStream()) {
      return json.readTree(answer).get("data");
    }
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(MatchResult::group).toList();
  }
}
