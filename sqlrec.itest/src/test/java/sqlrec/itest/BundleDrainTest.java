package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** What happens to the old version of a bundle, and to the requests that are on it. */
class BundleDrainTest extends BundleFixture {
  /** Waits until a file exists, and only then loads the class that knows the tag. */
  private static final String GATE =
      """
      public class %1$s {
        public String evaluate(String gate) throws Exception {
          while (!Files.exists(Path.of(gate))) { Thread.sleep(10); }
          return Tag.text();
        }
        static class Tag { static String text() { return "%2$s"; } }
      }""";

  @Override
  Shell configured(Shell plain) {
    return plain.with("BUNDLE_DRAIN_SECONDS", "8");
  }

  @Test
  void aRequestAndItsAsyncCallFinishOnTheOldVersion() throws Exception {
    install("gate.jar", Jar.of(GATE.formatted("Gate", "old")));
    server.run(
        """
        CREATE FUNCTION gate AS 'shop.Gate';
        CREATE TABLE notes (v STRING) WITH ('connector' = 'filesystem');
        CREATE SQL FUNCTION note;
        INSERT INTO notes SELECT gate('%s');
        RETURN;
        CREATE SQL FUNCTION gated;
        CALL note() ASYNC;
        RETURN SELECT gate('%s') AS v;
        CREATE API gated WITH gated;
        """
            .formatted(file("second"), file("first")));
    Future<String> answer = inBackground(() -> value("gated"));
    eventually(() -> assertThat(server.run("SHOW GENERATIONS")).contains("\"requests\":2"));

    install("gate.jar", Jar.of(GATE.formatted("Gate", "new")));
    assertThat(rowsOf("gate").getLast()).contains("\"state\":\"draining\"", "\"draining\":2");
    Files.createFile(file("first"));
    assertThat(answer.get()).isEqualTo("old");
    Files.createFile(file("second"));

    eventually(() -> assertThat(statesOf("gate")).containsExactly("active"));
    assertThat(server.select("SELECT v FROM notes")).containsExactly("{\"v\":\"old\"}");
    assertThat(value("gated")).isEqualTo("new");
  }

  @Test
  void aDrainThatNeverEndsIsCutOffAndSparesOtherWork() throws Exception {
    install("stuck.jar", Jar.of(GATE.formatted("Stuck", "old")));
    install("other.jar", Jar.of(GATE.formatted("Other", "spared")));
    server.run("CREATE FUNCTION stuck AS 'shop.Stuck';\nCREATE FUNCTION unrelated AS 'shop.Other'");
    Future<String> stuck =
        inBackground(() -> server.attempt("SELECT stuck('" + file("never") + "')"));
    Future<String> other =
        inBackground(() -> server.attempt("SELECT unrelated('" + file("late") + "')"));
    eventually(() -> assertThat(server.run("SHOW GENERATIONS")).contains("\"requests\":2"));

    install("stuck.jar", Jar.of(GATE.formatted("Stuck", "new")));

    assertThat(stuck.get()).contains("the request was cut off", "`stuck`", "BUNDLE_DRAIN_SECONDS");
    Files.createFile(file("late"));
    assertThat(other.get()).contains("spared");
    eventually(() -> assertThat(statesOf("stuck")).containsExactly("active"));
  }

  @Test
  void aVersionThatLeavesAThreadRunningIsReportedUntilTheThreadEnds() throws Exception {
    String leaky =
        """
        public class Leaky {
          public Leaky() {
            Thread.ofPlatform().name("refresher").daemon().start(() -> {
              while (!Files.exists(Path.of("%s"))) { java.util.concurrent.locks.LockSupport.parkNanos(10_000_000); }
            });
          }
          public int evaluate() { return 1; }
        }""";
    install("leaky.jar", Jar.of(leaky.formatted(file("stop"))));
    server.run("CREATE FUNCTION leaky AS 'shop.Leaky'");

    server.run("UNINSTALL BUNDLE leaky");

    eventually(
        () ->
            assertThat(rowsOf("leaky")).singleElement().asString().contains("leaked", "refresher"));
    assertThat(server.metric("sqlrec_bundles_leaked")).isEqualTo(1);
    Files.createFile(file("stop"));
    eventually(
        () -> assertThat(shell.sqlrec("shell", "sqlrec:leaks").out()).contains("no old bundle"));
    assertThat(server.metric("sqlrec_bundles_leaked")).isZero();
  }

  @Test
  void aFunctionThatThrowsAnErrorFailsOnlyItsOwnRequest() throws Exception {
    String source =
        """
        public class Wild {
          public int evaluate(String how) {
            if ("deep".equals(how)) { return evaluate(how) + 1; }
            if ("memory".equals(how)) { throw new OutOfMemoryError("pretend"); }
            return 1;
          }
        }""";
    install("wild.jar", Jar.of(source));
    server.run("CREATE FUNCTION wild AS 'shop.Wild'");
    publish("wild_api", "wild(`get`('how'))");

    for (String how : List.of("deep", "memory")) {
      Server.Answer answer =
          server.post("/api/v1/wild_api", "{\"data\":{},\"params\":{\"how\":\"" + how + "\"}}");

      assertThat(answer.status()).isEqualTo(500);
      assertThat(answer.body())
          .containsPattern("wild: (StackOverflowError|OutOfMemoryError: pretend) at Wild.java");
      assertThat(value("wild_api")).isEqualTo("1");
    }
  }

  private static Future<String> inBackground(Callable<String> work) {
    FutureTask<String> task = new FutureTask<>(work);
    Thread.startVirtualThread(task);
    return task;
  }
}
