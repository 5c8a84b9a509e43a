package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One server for a class of tests that change its bundles. */
@Timeout(300)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BundleFixture {
  Shell shell;
  Server server;

  @BeforeAll
  void startServer(@TempDir Path folder) throws Exception {
    shell = configured(Shell.in(folder).with("BUNDLE_LEAK_CHECK_SECONDS", "1"));
    server = new Server(shell);
  }

  @AfterAll
  void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  Shell configured(Shell plain) {
    return plain;
  }

  /** A class whose function puts a tag behind its argument. */
  static String tagging(String className, String tag) {
    return "public class %s { public String evaluate(String s) { return s + \"%s\"; } }"
        .formatted(className, tag);
  }

  static void eventually(ThrowingRunnable assertion) {
    await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).untilAsserted(assertion);
  }

  Path file(String name) {
    return shell.folder().resolve(name);
  }

  Path deployed(String name) {
    return file("data/deploy/" + name);
  }

  /** Gives the statement's answer, be it a refusal. */
  String offer(Path jar) throws Exception {
    return server.attempt("INSTALL BUNDLE '" + jar + "'");
  }

  void install(String fileName, Jar jar) throws Exception {
    assertThat(offer(jar.writeTo(file(fileName)))).contains(" is live");
  }

  /** Publishes an API, with no input, that gives one value. */
  void publish(String api, String expression) throws Exception {
    server.run(
        """
        CREATE OR REPLACE SQL FUNCTION %1$s;
        RETURN SELECT %2$s AS v;
        CREATE OR REPLACE API %1$s WITH %1$s;
        """
            .formatted(api, expression));
  }

  String value(String api) throws Exception {
    return server.rows(api, "{}").replaceFirst("^\\[\\{\"v\":\"?(.*?)\"?}]$", "$1");
  }

  /** A bundle's rows in SHOW BUNDLES. */
  List<String> rowsOf(String bundle) throws Exception {
    return server.select("SHOW BUNDLES").stream()
        .filter(row -> row.contains("\"name\":\"" + bundle + "\""))
        .toList();
  }

  List<String> statesOf(String bundle) throws Exception {
    return rowsOf(bundle).stream()
        .map(row -> row.replaceFirst(".*\"state\":\"(\\w+)\".*", "$1"))
        .toList();
  }

  void restart() throws Exception {
    server.close();
    server = new Server(shell);
  }
}
