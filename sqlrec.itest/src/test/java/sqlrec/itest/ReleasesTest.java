package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** What each release stored, and what a vendor wrote for it, still gives the same answers. */
@Timeout(300)
class ReleasesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("sqlrec.itest.Release#all")
  void itsDataFolderOpensInAnotherPlace(Release release) throws Exception {
    try (Server server = new Server(release.withData(folder))) {
      release.dataAnswers().verify(server);
    }
  }

  @ParameterizedTest
  @MethodSource("sqlrec.itest.Release#all")
  void itsVendorsSourceCompilesAndUpgradesTheInstalledBundle(Release release) throws Exception {
    Path jar = release.vendor().buildTo(folder.resolve("rebuilt.jar"));
    Files.write(jar, Jar.read(jar).header("Bundle-Version", "1.0.1").bytes());
    Transcript answers = release.dataAnswers();

    try (Server server = new Server(release.withData(folder))) {
      assertThat(answers.ask(server, "> INSTALL BUNDLE 'rebuilt.jar';\n> SHOW BUNDLES").get("rows"))
          .anySatisfy(
              row ->
                  assertThat(row.toString())
                      .contains("\"com.example.shop\"", "\"1.0.1\"", "\"active\""));
      answers.verify(server);
    }
  }

  @Tag("heavy")
  @ParameterizedTest
  @MethodSource("sqlrec.itest.Release#all")
  void itsPostgresDumpServesANewReplica(Release release) throws Exception {
    try (TestServer postgres = Servers.postgres();
        Server server =
            new Server(release.withCatalog(PostgresDatabase.createIn(postgres), folder))) {
      release.postgresAnswers().verify(server);
    }
  }
}
