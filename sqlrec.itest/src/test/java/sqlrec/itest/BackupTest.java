package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** Runs the manual's own commands for backing up and restoring. */
@Tag("heavy")
@Timeout(300)
class BackupTest {
  @TempDir Path folder;

  @Test
  void aDataFolderComesBackWithItsDefinitionsRowsAndBundles() throws Exception {
    Shell shell = Shell.in(folder);
    try (Server server = new Server(shell)) {
      define(server);
      server.run("CREATE TABLE items (id INT);\nINSERT INTO items VALUES (1), (2)");
    }

    runFromManual(shell, "tar -c");
    Files.move(folder.resolve("data"), folder.resolve("lost"));
    runFromManual(shell, "tar -x");

    try (Server server = new Server(shell)) {
      assertThat(server.rows("hello", "{}")).isEqualTo("[{\"v\":\"hello!\"}]");
      assertThat(server.select("SELECT id FROM items")).hasSize(2);
    }
  }

  @Test
  void aCatalogInPostgresIsCopiedWhileItServesAndComesBackWithItsBundles() throws Exception {
    try (TestServer postgres = Servers.postgres()) {
      Shell first = shellOn(PostgresDatabase.createIn(postgres));
      try (Server server = new Server(first)) {
        define(server);
        runFromManual(first, "pg_dump");
      }

      Shell second = shellOn(PostgresDatabase.createIn(postgres));
      runFromManual(second, "pg_restore");

      try (Server server = new Server(second)) {
        assertThat(server.rows("hello", "{}")).isEqualTo("[{\"v\":\"hello!\"}]");
        server.run("DROP API hello");
      }
    }
  }

  private void define(Server server) throws Exception {
    Path jar = Jar.of(BundleFixture.tagging("Loud", "!")).writeTo(folder.resolve("loud.jar"));
    server.run(
        """
        INSTALL BUNDLE '%s';
        CREATE FUNCTION loud AS 'shop.Loud';
        CREATE SQL FUNCTION hello;
        RETURN SELECT loud('hello') AS v;
        CREATE API hello WITH hello;
        """
            .formatted(jar));
    Files.delete(jar);
  }

  private Shell shellOn(PostgresDatabase database) {
    Shell shell =
        Shell.in(folder).with("SQLREC_DATA_DIR", folder.resolve(database.name()).toString());
    for (Map.Entry<String, String> setting : database.settings().entrySet()) {
      shell = shell.with(setting.getKey(), setting.getValue());
    }
    return shell;
  }

  private static void runFromManual(Shell shell, String words) throws Exception {
    String manual = Files.readString(Installation.HOME.resolve("docs/operations.md"));
    int place = manual.indexOf(words, manual.indexOf("## Backup"));
    String commands =
        manual.substring(
            manual.lastIndexOf("```sh", place) + "```sh".length(), manual.indexOf("```", place));

    Shell.Outcome outcome = shell.run(Path.of("sh"), "-euc", commands);

    assertThat(outcome.exitCode()).as(commands + outcome.err()).isZero();
  }
}
