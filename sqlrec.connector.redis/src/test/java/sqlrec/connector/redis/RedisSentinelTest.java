package sqlrec.connector.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.testkit.server.RedisProcess.SENTINEL_PASSWORD;
import static sqlrec.testkit.server.Servers.PASSWORD;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.testkit.Eventually;
import sqlrec.testkit.server.Certificate;
import sqlrec.testkit.server.RedisProcess;

/** Every server here asks for a password, and for TLS with a client's certificate. */
@Tag("heavy")
@Timeout(240)
class RedisSentinelTest {
  private static Certificate certificate;
  private static RedisProcess master;
  private static RedisProcess sentinel;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    certificate = Certificate.writeTo(folder);
    master = RedisProcess.start(certificate);
    sentinel = master.startSentinel("shop");
  }

  @AfterAll
  static void stop() {
    sentinel.close();
    master.close();
  }

  @Nested
  class Json extends RedisSuite {
    Json() {
      super("json");
    }

    @Override
    Map<String, String> place() {
      return through(sentinel.address());
    }
  }

  @Test
  void aTableFollowsAFailoverPastASentinelThatIsDown() {
    try (RedisProcess first = RedisProcess.start(certificate);
        RedisProcess second = first.startReplica();
        RedisProcess down = first.startSentinel("shop");
        RedisProcess up = first.startSentinel("shop");
        Clicks clicks = new Clicks("t", through(down.address() + "," + up.address()))) {
      clicks.push(2, 1);
      second.await("db2:keys=2", "INFO keyspace");
      up.await("master-link-status\nok", "SENTINEL REPLICAS shop");

      down.close();
      first.close();
      assertThatThrownBy(() -> clicks.skus(2)).hasMessageNotContaining(PASSWORD);
      up.await("OK", "SENTINEL FAILOVER shop");
      Eventually.passes(() -> assertThat(clicks.skus(2)).containsOnly(List.of(1)));

      clicks.push(2, 2);
      assertThat(clicks.skus(2)).containsOnly(List.of(2, 1));
      assertThat(second.call("INFO commandstats")).contains("cmdstat_lrange");
    }
  }

  @Test
  void aSentinelThatNamesAReplicaOrNothingIsPassedOver() {
    try (RedisProcess replica = master.startReplica();
        RedisProcess stale = replica.startSentinel("shop");
        RedisProcess other = master.startSentinel("other");
        Clicks misled = new Clicks("t", through(stale.address() + "," + other.address()));
        Clicks clicks = new Clicks("t", through(stale.address() + "," + sentinel.address()))) {
      assertThatThrownBy(() -> misled.skus(1))
          .hasMessageContainingAll("it is a replica", "it knows no master of that name");

      clicks.push(1, 1);
      assertThat(clicks.skus(1)).containsOnly(List.of(1));
    }
  }

  @Test
  void aUserWhoMayNotAskForTheRoleStillConnects() {
    master.call("ACL SETUSER narrow on >few ~* +@all -@dangerous");
    Map<String, String> place = through(sentinel.address());
    place.compute("url", (_, url) -> url.replace(PASSWORD, "narrow:few"));

    try (Clicks clicks = new Clicks("narrow", place)) {
      assertThat(clicks.skus(1)).containsOnly(List.of());
    }
  }

  @Test
  void aWrongPasswordOrCertificateIsRefusedWithItsCause() {
    assertRefused("sentinel.password", "mistyped", "WRONGPASS");
    assertRefused("url", "rediss://mistyped@" + master.address(), "WRONGPASS");
    assertRefused("url", "rediss://" + master.address(), "NOAUTH");
    assertRefused("tls.ca-file", "", "tls.ca-file");
    assertRefused("tls.ca-file", "missing.pem", "missing.pem does not exist");
    assertRefused("url", "rediss://" + PASSWORD + "@localhost:" + master.port(), "localhost found");
  }

  private static void assertRefused(String option, String value, String cause) {
    Map<String, String> place = through(sentinel.address());
    place.put(option, value);
    try (Clicks clicks = new Clicks("t", place)) {
      assertThatThrownBy(() -> clicks.skus(1))
          .hasMessageContainingAll("cannot connect to Redis", cause)
          .hasMessageNotContainingAny("mistyped", PASSWORD, SENTINEL_PASSWORD);
    }
  }

  private static Map<String, String> through(String sentinels) {
    return new HashMap<>(
        Map.of(
            "url", "rediss-sentinel://" + PASSWORD + "@" + sentinels + "/2#shop",
            "sentinel.password", SENTINEL_PASSWORD,
            "tls.ca-file", certificate.file().toString(),
            "tls.cert-file", certificate.file().toString(),
            "tls.key-file", certificate.keyFile().toString()));
  }
}
