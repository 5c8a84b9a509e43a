package sqlrec.itest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static sqlrec.itest.BundleFixture.eventually;
import static sqlrec.testkit.server.Servers.PASSWORD;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.testkit.server.KafkaBroker;
import sqlrec.testkit.server.TestServer;

/** SIGTERM, while a request and an {@code ASYNC} call both wait for a model. */
@Tag("heavy")
@Timeout(300)
class ShutdownTest {
  private final AtomicInteger calls = new AtomicInteger();
  private final CompletableFuture<Server.Answer> score = new CompletableFuture<>();

  @TempDir Path folder;
  private ModelStub model;

  @BeforeEach
  void startModel() throws IOException {
    model =
        new ModelStub(
            _ -> {
              calls.incrementAndGet();
              return score.join();
            });
  }

  @AfterEach
  void stopModel() {
    score.complete(ModelStub.SCORE);
    model.close();
  }

  @Test
  void itStopsBeingReadyFinishesItsWorkAndOnlyThenGivesUpItsFolder() throws Exception {
    Shell shell = Shell.in(folder).with("SHUTDOWN_SECONDS", "200");
    String[] query = {"sql", "--format", "csv", "-e", "SELECT score FROM scores"};
    try (Server server = new Server(shell)) {
      Shell.Outcome second = shell.sqlrec("server");
      assertThat(second.exitCode()).isEqualTo(1);
      assertThat(second.err()).contains("is in use by another process");
      Future<Server.Answer> request = beginWork(server);

      server.handle().destroy();
      eventually(() -> assertThatIOException().isThrownBy(() -> server.get("/ready")));
      score.complete(ModelStub.SCORE);

      assertThat(request.get().body()).contains("[{\"id\":1,\"score\":7}]");
      server.handle().onExit().join();
    }

    assertThat(shell.sqlrec(query).out().lines()).containsExactly("score", "7");
    assertThat(log()).doesNotContain("the shutdown");
  }

  @Test
  void whatHangsIsDroppedAndLoggedAndKeepsNoRowFromKafka() throws Exception {
    try (TestServer broker = KafkaBroker.start()) {
      Map<String, String> login = KafkaBroker.login(broker.address(), PASSWORD);
      try (Server server = new Server(Shell.in(folder))) {
        server.run(topic("clicks", login, "'properties.linger.ms' = '80000'"));
        server.run("INSERT INTO clicks VALUES (1), (2), (3)");
        Future<Server.Answer> request = beginWork(server);

        server.handle().destroy();

        assertThat(request.get().body()).contains("the server is shutting down");
        server.handle().onExit().join();
      }
      assertThat(log())
          .contains("the shutdown drops 2 unfinished request(s) or ASYNC call(s) of `feed`")
          .contains("the ASYNC call of remember failed")
          .doesNotContain("queued row");
      TopicPartition clicks = new TopicPartition("clicks", 0);
      try (Admin admin = Admin.create(Map.<String, Object>copyOf(login))) {
        var ends = admin.listOffsets(Map.of(clicks, OffsetSpec.latest()));
        assertThat(ends.partitionResult(clicks).get().offset()).isEqualTo(3);
      }

      checkLossesWhenFrozen(broker, login);
    }
  }

  private void checkLossesWhenFrozen(TestServer broker, Map<String, String> login)
      throws Exception {
    try (Server server = new Server(Shell.in(folder))) {
      server.run(
          topic(
              "hasty",
              login,
              "'properties.linger.ms' = '0', 'properties.request.timeout.ms' = '2000',"
                  + " 'properties.delivery.timeout.ms' = '2000'"));
      server.run("INSERT INTO clicks VALUES (4);\nINSERT INTO hasty VALUES (1)");
      FutureTask<Boolean> whileFrozen =
          new FutureTask<>(
              () -> {
                server.run("INSERT INTO clicks VALUES (5);\nINSERT INTO hasty VALUES (2), (3)");
                eventually(
                    () ->
                        assertThat(server.metric("sqlrec_table_rows_lost_total{table=\"hasty\""))
                            .isGreaterThanOrEqualTo(2));
                server.handle().destroy();
                return server.handle().onExit().join().isAlive();
              });
      broker.whilePaused(
          () -> {
            whileFrozen.run();
            return whileFrozen;
          });
      assertThat(whileFrozen.get()).isFalse();
    }
    assertThat(log())
        .contains("did not reach topic hasty")
        .contains("the shutdown drops 2 queued row(s) of table `clicks`");
  }

  /** Returns once the request and its {@code ASYNC} call have both reached the model. */
  private Future<Server.Answer> beginWork(Server server) throws Exception {
    server.run(
        """
        %s;
        CREATE SERVICE ranker ON MODEL remote WITH ('url' = 'http://%s/predict');
        CREATE TABLE scores (id INT, score INT);
        CREATE SQL FUNCTION remember;
        DEFINE INPUT TABLE items (id INT);
        CACHE TABLE scored AS CALL call_service('ranker', items);
        CALL sleep('300');
        INSERT INTO scores SELECT * FROM scored;
        RETURN;
        CREATE SQL FUNCTION feed;
        CACHE TABLE items AS SELECT 1 AS id;
        CALL remember(items) ASYNC;
        CACHE TABLE ranked AS CALL call_service('ranker', items);
        RETURN ranked;
        CREATE API feed WITH feed;
        """
            .formatted(ModelStub.MODEL, model.address()));
    FutureTask<Server.Answer> request =
        new FutureTask<>(() -> server.post("/api/v1/feed", "{\"data\":{}}"));
    Thread.startVirtualThread(request);
    eventually(() -> assertThat(calls).hasValue(2));
    return request;
  }

  private static String topic(String name, Map<String, String> login, String options) {
    return "CREATE TABLE %1$s (id INT) WITH ('connector' = 'kafka', 'topic' = '%1$s', %2$s, %3$s)"
        .formatted(
            name,
            options,
            login.entrySet().stream()
                .map(
                    option ->
                        "'properties.%s' = '%s'".formatted(option.getKey(), option.getValue()))
                .collect(joining(", ")));
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("data/logs/sqlrec.log"));
  }
}
