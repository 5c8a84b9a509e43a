package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.api.engine.FrontEnd;
import sqlrec.testkit.server.RedisServer;

/** One server over a real Redis. Every test leaves the API {@code prices} as it found it. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ServerTest {
  private static final String WANTED = "{\"wanted\":[{\"sku\":2},{\"sku\":9},{\"sku\":1}]}";
  private static final String PRICES = "[{\"sku\":2,\"price\":10},{\"sku\":1,\"price\":30}]";

  private RedisServer redis;
  private Shell shell;
  private Server server;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    redis = RedisServer.start();
    shell = Shell.in(folder);
    server = new Server(shell);
    server.run(
        """
        CREATE TABLE goods (sku INT, price INT, PRIMARY KEY (sku) NOT ENFORCED)
        WITH ('connector' = 'redis', 'url' = '%s');
        INSERT INTO goods VALUES (1, 30), (2, 10);
        CREATE SQL FUNCTION price_of;
        DEFINE INPUT TABLE wanted (sku INT);
        CACHE TABLE priced AS
        SELECT goods.sku, price FROM wanted JOIN goods ON goods.sku = wanted.sku;
        RETURN priced;
        CREATE API prices WITH price_of;
        """
            .formatted(redis.url()));
  }

  @AfterAll
  void stop() {
    try (RedisServer _ = redis;
        Server _ = server) {
      // Closes whichever of the two has started.
    }
  }

  @Test
  void aServerWhoseFrontEndStopsEndsWithOne(@TempDir Path own) throws Exception {
    Jar.of(
            """
            public class Flaky implements FrontEnd, FrontEnd.Listener {
              public boolean isEnabled(Settings settings) { return true; }
              public Listener start(Engine engine, Settings settings) { return this; }
              public java.net.URI address() { return java.net.URI.create("flaky:here"); }
              public java.util.concurrent.CompletionStage<Void> lost() {
                return java.util.concurrent.CompletableFuture.allOf();
              }
              public void close() {}
            }
            """)
        .asBundle("flaky", "1")
        .component("Flaky", FrontEnd.class, false, 0)
        .writeTo(Files.createDirectories(own.resolve("data/deploy")).resolve("flaky.jar"));

    Shell.Outcome outcome = Shell.in(own).sqlrec("server");

    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.err()).contains("the front end on flaky:here has stopped");
  }

  @Test
  void anApiAnswersFromRedisBeforeAndAfterARestart() throws Exception {
    assertThat(server.rows("prices", WANTED)).isEqualTo(PRICES);

    server.close();
    server = new Server(shell);

    assertThat(server.rows("prices", WANTED)).isEqualTo(PRICES);
  }

  @Test
  void itIsHealthyAndReady() throws Exception {
    assertThat(server.get("/health").status()).isEqualTo(200);
    assertThat(server.get("/ready").status()).isEqualTo(200);
  }

  @Test
  void aRequestShowsInTheMetricsOfItsStatementsAndTables() throws Exception {
    server.rows("prices", WANTED);

    assertThat(server.get("/metrics").body())
        .containsPattern("sqlrec_node_exec_duration_seconds_count.name=\"price_of:priced\".* [1-9]")
        .containsPattern("sqlrec_node_data_size_max.name=\"price_of\".* 2")
        .containsPattern("sqlrec_table_get_by_primary_key_duration_seconds_count.*goods.* [1-9]")
        .containsPattern("sqlrec_http_request_count_total.*/api/v1/prices.*200.* [1-9]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          prices | {"data":                             | 400 | malformed JSON
          price  | {"data":{"wanted":[]}}               | 404 | no API `price`
          prices | {"data":{"other":[]}}                | 400 | input table `wanted`
          prices | {"data":{"wanted":[{"sku":"tea"}]}}  | 400 | `sku`: cannot convert 'tea'
          """)
  void aBadRequestIsRefusedWithItsCause(String api, String body, int status, String cause)
      throws Exception {
    Server.Answer answer = server.post("/api/v1/" + api, body);

    assertThat(answer.status()).isEqualTo(status);
    assertThat(answer.body()).startsWith("{\"msg\":").contains(cause);
  }

  @Test
  void aFailedDefinitionChangesNothingAndRunsNothing() throws Exception {
    String answer =
        server.attempt(
            """
            CREATE OR REPLACE SQL FUNCTION price_of;
            CACHE TABLE priced AS SELECT prize FROM goods;
            INSERT INTO goods VALUES (9, 99);
            RETURN SELECT 0 AS price;
            """);

    assertThat(answer).contains("line 1, column 30", "no column `prize`");
    assertThat(server.rows("prices", WANTED)).isEqualTo(PRICES);
  }

  @Test
  void aChangeThatWouldBreakAnApiIsRefusedNamingIt() throws Exception {
    assertThat(server.attempt("DROP TABLE goods")).contains("would break API `prices`");
    assertThat(server.rows("prices", WANTED)).isEqualTo(PRICES);
  }

  @Test
  void replacingAFunctionUnderLoadFailsNoRequestAndMixesNoVersions() throws Exception {
    server.run(edition(0));
    server.run(
        """
        CREATE SQL FUNCTION twice;
        CACHE TABLE early AS CALL edition();
        CALL sleep('5');
        CACHE TABLE late AS CALL GET_OR_DEFAULT('callee', 'edition')() LIKE early;
        RETURN SELECT n FROM early UNION ALL SELECT n FROM late;
        CREATE API twice WITH twice;
        """);
    Set<String> answers = ConcurrentHashMap.newKeySet();
    AtomicBoolean replacing = new AtomicBoolean(true);
    List<Future<?>> clients = new ArrayList<>();

    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int client = 0; client < 8; client++) {
        clients.add(threads.submit(() -> ask(replacing, answers)));
      }
      try {
        for (int edition = 1; edition <= 25; edition++) {
          server.run(edition(edition));
          assertThat(server.rows("twice", "{}")).startsWith("[{\"n\":" + edition + "}");
        }
      } finally {
        replacing.set(false);
      }
    }

    for (Future<?> client : clients) {
      client.get();
    }
    assertThat(answers)
        .hasSizeGreaterThan(1)
        .allSatisfy(rows -> assertThat(rows).matches("\\[(\\{\"n\":\\d+}),\\1]"));
  }

  private Set<String> ask(AtomicBoolean replacing, Set<String> answers) throws Exception {
    while (replacing.get()) {
      answers.add(server.rows("twice", "{}"));
    }
    return answers;
  }

  private static String edition(int number) {
    return "CREATE OR REPLACE SQL FUNCTION edition;\nRETURN SELECT " + number + " AS n;\n";
  }
}
