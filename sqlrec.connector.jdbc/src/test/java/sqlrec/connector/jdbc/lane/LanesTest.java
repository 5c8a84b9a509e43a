package sqlrec.connector.jdbc.lane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static sqlrec.testkit.server.Servers.PASSWORD;
import static sqlrec.testkit.server.Servers.USER;

import io.netty.channel.EventLoop;
import io.vertx.core.Vertx;
import io.vertx.core.internal.ContextInternal;
import io.vertx.sqlclient.Tuple;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.connector.SharedClients;
import sqlrec.lib.netty.EventLoops;
import sqlrec.testkit.server.Certificate;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** Lanes to a PostgreSQL that offers TLS, with a certificate for 127.0.0.1. */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LanesTest {
  private static final String IS_ENCRYPTED =
      "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
  private static final Duration HOUR = Duration.ofHours(1);

  private final EventLoops loops = new EventLoops();
  private final EventLoop loop = loops.group().next();
  private final LaneSupply supply = new LaneSupply();
  private final SharedClients<SharedVertx, Vertx>.Share running = supply.vertx.share();
  private TestServer server;
  private Certificate own;
  private Certificate foreign;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    own = Certificate.writeTo(folder);
    foreign = Certificate.writeTo(Files.createDirectory(folder.resolve("foreign")));
    server = Servers.postgres();
    PostgresDatabase admin = new PostgresDatabase(server.address(), "postgres");
    // The server writes the files itself, since it takes no key that another user owns.
    for (Map.Entry<String, Path> file :
        Map.of("server.crt", own.file(), "server.key", own.keyFile()).entrySet()) {
      admin.run(
          "COPY (SELECT regexp_split_to_table('%s', '\\r?\\n')) TO PROGRAM 'umask 077; cat > %s'"
              .formatted(Files.readString(file.getValue()), file.getKey()));
    }
    admin.run("ALTER SYSTEM SET ssl = on");
    admin.run("SELECT pg_reload_conf()");
    await().atMost(Duration.ofMinutes(1)).until(() -> admin.run(IS_ENCRYPTED).contains("t"));
  }

  @AfterAll
  void stop() {
    running.close();
    loops.close();
    server.close();
  }

  @ParameterizedTest
  @CsvSource({
    "disable, false",
    "allow, false",
    "prefer, true",
    "REQUIRE, true",
    "verify-ca, true",
    "verify-full, true"
  })
  void aLaneIsEncryptedAsTheUrlSays(String mode, boolean isEncrypted) {
    try (Lanes lanes = lanes(login("127.0.0.1", mode, own), 9, HOUR)) {
      assertThat(value(lanes, IS_ENCRYPTED)).isEqualTo(isEncrypted);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, verify-ca, false",
    "127.0.0.1, verify-full, false",
    "localhost, verify-full, true"
  })
  void aServerThatTheCertificateDoesNotVouchForIsRefused(String host, String mode, boolean isOwn)
      throws Exception {
    Link link =
        new Link(
            (ContextInternal) running.client().getOrCreateContext(),
            login(host, mode, isOwn ? own : foreign).ways());

    assertThatThrownBy(() -> link.connection().await()).hasMessage("SSL handshake failed");
    link.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1,127.0.0.2/shop",
        "127.0.0.1/shop?ssl=true",
        "127.0.0.1/shop?sslmode=verify-full",
        "127.0.0.1/shop?prepareThreshold=0",
        "127.0.0.1/shop?options=-c%20role=guest",
        "127.0.0.1/shop?channelBinding=require"
      })
  void aUrlThatOnlyTheDriverCanFollowIsAnObstacle(String rest) {
    assertThat(new Login("jdbc:postgresql://" + rest, Map.of()).obstacle()).isPresent();
  }

  @Test
  void poolsShareTheLimitOfTheirServerUntilALaneIdlesOut() {
    Login login = login("localhost", "disable", own);
    Lanes.Limits one = new Lanes.Limits(1, Duration.ofSeconds(2), HOUR);
    try (Lanes first = new Lanes("first", login, one, supply);
        Lanes second = new Lanes("second", login, one, supply)) {
      Object backend = value(first, "SELECT pg_backend_pid()");

      value(second, "SELECT 1");

      String others = "SELECT count(*) FROM pg_stat_activity WHERE pid = " + backend;
      await().atMost(Duration.ofMinutes(1)).until(() -> value(second, others).equals(0L));
      assertThat(supply.take(login.server(), 1)).isFalse();
    }
  }

  @Test
  void onlyAnEventLoopMayAsk() throws Exception {
    assertThat(Lanes.isOnLoop()).isFalse();
    assertThat(loop.submit(Lanes::isOnLoop).get()).isTrue();
  }

  @Test
  void aLaneIsReplacedAtTheEndOfItsLife() {
    try (Lanes lanes = lanes(login("127.0.0.1", "disable", own), 9, Duration.ofSeconds(2))) {
      Object first = value(lanes, "SELECT pg_backend_pid()");

      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> !first.equals(value(lanes, "SELECT pg_backend_pid()")));
    }
  }

  @Test
  void aLaneTakesNoMoreThanAMillisecondOfWorkAhead() throws Exception {
    try (Lanes lanes = lanes(login("127.0.0.1", "disable", own), 9, HOUR)) {
      value(lanes, "SELECT 1");
      Callable<List<Boolean>> burst =
          () ->
              Stream.generate(
                      () -> lanes.current().read("SELECT 1", Tuple.tuple(), 400_000, _ -> {}))
                  .limit(4)
                  .toList();

      // A burst that the machine interrupts is cut off sooner.
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> loop.submit(burst).get().equals(List.of(true, true, true, false)));
    }
  }

  private Login login(String host, String mode, Certificate authority) {
    Login login =
        new Login(
            "jdbc:postgresql://%s:%s/postgres?sslmode=%s".formatted(host, server.port(), mode),
            Map.of("user", USER, "password", PASSWORD, "sslrootcert", authority.file().toString()));
    assertThat(login.obstacle()).isEmpty();
    return login;
  }

  private Lanes lanes(Login login, int most, Duration lifetime) {
    return new Lanes("the test's database", login, new Lanes.Limits(most, HOUR, lifetime), supply);
  }

  /** Asks until the loop's lane is open and answers. */
  private Object value(Lanes lanes, String sql) {
    return await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              CompletableFuture<Object> value = new CompletableFuture<>();
              Lane.Reader reader =
                  rows -> value.complete(rows == null ? null : rows.iterator().next().getValue(0));
              loop.execute(
                  () -> {
                    Lane lane = lanes.current();
                    if (lane == null || !lane.read(sql, Tuple.tuple(), 1, reader)) {
                      value.complete(null);
                    }
                  });
              return value.join();
            },
            Objects::nonNull);
  }
}
