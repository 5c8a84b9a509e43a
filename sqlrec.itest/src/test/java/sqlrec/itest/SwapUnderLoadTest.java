package sqlrec.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sqlrec.testkit.server.RedisServer;

/** Jars are swapped while requests read and write Redis, and nobody notices. */
class SwapUnderLoadTest extends BundleFixture {
  private static final String REDIS = "sqlrec.connector.redis";
  private static final String REST = "sqlrec.frontend.rest";
  private static final Pattern ONE_VERSION =
      Pattern.compile("\\{\"data\":\\[\\{\"early\":\"(v\\d+)\",\"price\":30,\"late\":\"\\1\"}].*");

  private RedisServer redis;
  private int edition;

  /** What must be as it was after any number of swaps. */
  private record Level(double threads, double metaspace, double openFiles, int redisClients) {}

  @BeforeAll
  void publishAnApi() throws Exception {
    redis = RedisServer.start();
    install("stamp.jar", nextFunction());
    server.run(
        """
        CREATE FUNCTION stamp AS 'shop.Stamp';
        CREATE TABLE goods (sku INT, price INT, PRIMARY KEY (sku) NOT ENFORCED)
        WITH ('connector' = 'redis', 'url' = '%1$s', 'cache-ttl' = '0');
        CREATE TABLE visits (id BIGINT, how STRING, PRIMARY KEY (id) NOT ENFORCED)
        WITH ('connector' = 'redis', 'url' = '%1$s');
        INSERT INTO goods VALUES (1, 30);
        CREATE SQL FUNCTION record_later;
        DEFINE INPUT TABLE visit (id BIGINT);
        INSERT INTO visits SELECT -id, stamp('async') FROM visit;
        RETURN;
        CREATE SQL FUNCTION visit;
        DEFINE INPUT TABLE visit (id BIGINT);
        CACHE TABLE early AS SELECT stamp('') AS early, 1 AS sku FROM visit;
        INSERT INTO visits SELECT id, 'waited' FROM visit;
        CALL record_later(visit) ASYNC;
        RETURN SELECT early, price, stamp('') AS late FROM early JOIN goods ON goods.sku = early.sku;
        CREATE API visit WITH visit;
        """
            .formatted(redis.url()));
  }

  @AfterAll
  void stopRedis() {
    if (redis != null) {
      redis.close();
    }
  }

  @Test
  void aFewSwapsOfEachKind() throws Exception {
    swapUnderLoad(5, 2, 2);
  }

  @Test
  @Tag("heavy")
  @Timeout(1500)
  void aHundredSwapsOfAFunctionAndTwentyOfTheRedisConnectorLeaveNothingBehind() throws Exception {
    swapUnderLoad(5, 2, 2);
    Level before = level();

    swapUnderLoad(100, 20, 5);

    Level after = level();
    System.out.println("before " + before + ", after " + after);
    assertThat(after.redisClients()).isEqualTo(before.redisClients());
    // The JVM starts and ends a few threads of its own, and its compiler's profiles go on growing.
    assertThat(after.threads()).isLessThanOrEqualTo(before.threads() + 3);
    assertThat(after.openFiles()).isLessThanOrEqualTo(before.openFiles() + 8);
    assertThat(after.metaspace()).isLessThan(before.metaspace() * 1.05);
  }

  private void swapUnderLoad(int functions, int connectors, int frontEnds) throws Exception {
    server.run("DELETE FROM visits WHERE id IN (SELECT id FROM visits)");
    Load load =
        new Load(
            server.address().resolve("/api/v1/visit"),
            number -> "{\"data\":{\"visit\":[{\"id\":" + number + "}]}}",
            ONE_VERSION.asMatchPredicate());
    try (load) {
      for (int i = 0; i < functions; i++) {
        swap(load, "stamp", nextFunction(), String.valueOf(edition));
      }
      for (int i = 0; i < connectors + frontEnds; i++) {
        String name = i < connectors ? REDIS : REST;
        String version = "1.0." + ++edition;
        swap(load, name, Jar.builtIn(name).header("Bundle-Version", version), version);
      }
    }

    assertThat(load.faults()).isEmpty();
    eventually(
        () ->
            assertThat(server.select("SELECT COUNT(*) AS n FROM visits"))
                .containsExactly("{\"n\":" + 2 * load.sent() + "}"));
    eventually(
        () ->
            assertThat(server.select("SHOW BUNDLES")).allMatch(row -> row.contains("\"active\"")));
  }

  /** Goes on only when requests have run on the new version. */
  private void swap(Load load, String name, Jar jar, String version) throws Exception {
    jar.writeTo(deployed(name + ".jar"));
    eventually(
        () ->
            assertThat(rowsOf(name).getFirst())
                .contains("\"version\":\"" + version + "\"", "active"));
    long sent = load.sent();
    eventually(() -> assertThat(load.sent() > sent + 50 || !load.faults().isEmpty()).isTrue());
  }

  private Jar nextFunction() throws IOException {
    edition++;
    return Jar.of(tagging("Stamp", "v" + edition))
        .header("Implementation-Version", String.valueOf(edition));
  }

  private Level level() throws Exception {
    URI address = URI.create(redis.url());
    try (Socket socket = new Socket(address.getHost(), address.getPort())) {
      socket.getOutputStream().write("CLIENT LIST\r\nQUIT\r\n".getBytes(UTF_8));
      String clients = new String(socket.getInputStream().readAllBytes(), UTF_8);
      return new Level(
          server.metric("jvm_threads_live_threads"),
          server.metric("jvm_memory_used_bytes{area=\"nonheap\",id=\"Metaspace\""),
          server.metric("process_files_open_files"),
          clients.split(" laddr=").length - 1);
    }
  }
}
