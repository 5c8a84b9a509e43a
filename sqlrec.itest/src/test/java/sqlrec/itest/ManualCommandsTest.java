package sqlrec.itest;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.itest.Shell.Outcome;
import sqlrec.testkit.server.TestServer;

/** Runs the manual's examples that need the packed product. {@code ManualTest} has the others. */
@Tag("heavy")
@Timeout(600)
class ManualCommandsTest {
  private Shell shell;

  /** The folder stands in for the checkout, and for the reader's home. */
  @BeforeEach
  void enter(@TempDir Path folder) throws IOException {
    for (String name : List.of("bin", "examples")) {
      Files.createSymbolicLink(folder.resolve(name), Installation.HOME.resolve(name));
    }
    String jdk = System.getProperty("java.home");
    shell =
        Shell.in(folder)
            .with("HOME", folder.toString())
            .with("JAVA_HOME", jdk)
            .with("PATH", Path.of(jdk, "bin") + File.pathSeparator + System.getenv("PATH"));
  }

  @Test
  void theTutorialPrintsWhatItShows() throws Exception {
    new Walkthrough("docs/tutorial.md").follow(shell, TestServer.freePort(), TestServer.freePort());
  }

  @Test
  void theCommandsForARunningServerWork() throws Exception {
    Path demo = Installation.HOME.resolve("examples/demo");
    try (Server server = new Server(shell)) {
      server.run(
          Files.readString(demo.resolve("demo.sql"))
              .strip()
              .replace("${DEMO_DIR}", demo.toString()));
      int rest = server.address().getPort();
      int thrift = server.thriftAddress().getPort();
      // This page also runs statements with no server, which takes a data folder of their own.
      new Walkthrough("docs/cli.md").follow(shell.with("SQLREC_DATA_DIR", "other"), rest, thrift);
      // The page on access control comes last, since it turns logins on.
      for (String page : List.of("rest", "events", "bundles", "java-functions", "access")) {
        new Walkthrough("docs/" + page + ".md").follow(shell, rest, thrift);
      }
    }
  }

  @Test
  void theTreeModelsOfTheManualTrainAndServe() throws Exception {
    String given =
        """
        CACHE TABLE views AS
        SELECT * FROM (VALUES (21, 'games', 20.0, 1), (66, 'games', 20.0, 0), (66, 'garden', 25.0, 1))
          AS t (age, category, price, clicked);
        CACHE TABLE visitor AS SELECT 21 AS age;
        CACHE TABLE offers AS SELECT category, price FROM views;
        """;

    assertThat(runModelExamples("GBDT_PYTHON", given, "docs/models.md", "docs/tree-models.md"))
        .contains("click_scores");
  }

  @Test
  void theNeuralModelOfTheManualTrainsAndServes() throws Exception {
    String given =
        """
        CACHE TABLE clicks AS
        SELECT n AS user_id, ARRAY[n] AS seen, n AS item_id, n AS price, 1 AS clicked
        FROM (VALUES 1, 2, 3, 4) AS t (n);
        """;

    assertThat(runModelExamples("TORCH_PYTHON", given, "docs/neural-models.md"))
        .contains("user_tower", "item_tower");
  }

  /** Gives the services that exist afterwards. */
  private String runModelExamples(String python, String given, String... pages) throws Exception {
    StringBuilder script = new StringBuilder(given);
    for (String page : pages) {
      script.append(new Walkthrough(page).marked("needs=trainer"));
    }
    Outcome outcome =
        shell
            .with("MODEL_PYTHON", requireNonNull(System.getenv(python), "bin/test --all sets it"))
            .sqlrec("sql", "--format", "csv", "-e", script + "SHOW SERVICES");
    assertThat(outcome.exitCode()).as(outcome.err()).isZero();
    return outcome.out().substring(outcome.out().lastIndexOf("\nservice"));
  }
}
