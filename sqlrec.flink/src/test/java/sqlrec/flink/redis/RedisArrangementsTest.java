package sqlrec.flink.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.flink.redis.RedisTablesTest.CLICKS;
import static sqlrec.testkit.server.Servers.PASSWORD;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.testkit.server.Certificate;
import sqlrec.testkit.server.RedisCluster;
import sqlrec.testkit.server.RedisProcess;

/** Every server here asks for a password, and for TLS with a client's certificate. */
@Tag("heavy")
class RedisArrangementsTest {
  private static Certificate certificate;

  @BeforeAll
  static void certify(@TempDir Path folder) throws Exception {
    certificate = Certificate.writeTo(folder);
  }

  @Test
  void aBatchSpreadsOverAClustersMasters() throws Exception {
    try (RedisCluster cluster = new RedisCluster(certificate)) {
      writeAndRead(cluster.url(), "redis-mode", "cluster");

      assertThat(cluster.nodes()).noneMatch(node -> node.call("DBSIZE").equals("0"));
    }
  }

  @Test
  void theMasterIsFoundThroughASentinel() throws Exception {
    try (RedisProcess master = RedisProcess.start(certificate);
        RedisProcess sentinel = master.startSentinel("shop")) {
      writeAndRead(
          "rediss-sentinel://" + PASSWORD + "@" + sentinel.address() + "/2#shop",
          "sentinel.password",
          RedisProcess.SENTINEL_PASSWORD);

      assertThat(master.call("INFO keyspace")).contains("db2:keys=30");
    }
  }

  private static void writeAndRead(String url, String option, String value) throws Exception {
    Map<String, String> options = new HashMap<>();
    options.put("url", url);
    options.put("data-structure", "list");
    options.put("tls.ca-file", certificate.file().toString());
    options.put("tls.cert-file", certificate.file().toString());
    options.put("tls.key-file", certificate.keyFile().toString());
    options.put(option, value);
    try (FlinkTable table = new FlinkTable("t", CLICKS, options)) {
      for (long user = 0; user < 30; user++) {
        table.write(user, "a").write(user, "b").remove(user, "a").write(user, "c");
      }
      table.send();
      for (long user = 0; user < 30; user++) {
        assertThat(table.find(user)).containsExactly(table.row(user, "c"), table.row(user, "b"));
      }
    }
  }
}
