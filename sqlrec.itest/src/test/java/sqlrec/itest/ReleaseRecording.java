package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** Run only by {@code bin/record-release}: has this build write a {@link Release}'s fixtures. */
class ReleaseRecording {
  private static final String PASSWORD = "only-for-fixtures";

  /** What a server makes anew, and a backup does not need. */
  private static final List<String> SCRATCH =
      List.of("logs", "bundle-cache", "shell", "python", "loaded");

  private final Release release = new Release(System.getProperty("sqlrec.release"));

  @TempDir Path folder;

  @Test
  void thisBuildIsRecorded() throws Exception {
    Files.writeString(release.api(), ApiSurface.of(Installation.bundle("sqlrec.api")).text());
    Path jar = release.vendor().buildTo(folder.resolve("shop.jar"));
    recordDataFolder(jar);
    try (Server server = new Server(release.withData(place("reopened")))) {
      release.dataAnswers().record(server);
    }
    try (TestServer postgres = Servers.localPostgres()) {
      recordDump(jar, PostgresDatabase.createIn(postgres));
      Shell restored = release.withCatalog(PostgresDatabase.createIn(postgres), place("restored"));
      try (Server server = new Server(restored)) {
        release.postgresAnswers().record(server);
      }
    }
  }

  private void recordDataFolder(Path jar) throws Exception {
    Shell shell = Shell.in(place("sqlrec"));
    define(shell, jar, "catalog.sql", "rows.sql");
    String addAdmin = "echo $1 | \"$0\" user add admin --role admin --password";
    output(shell.run(Path.of("sh"), "-c", addAdmin, Shell.SQLREC.toString(), PASSWORD));
    String token =
        output(shell.sqlrec("user", "add", "website", "--role", "caller", "--api", "feed"));
    Files.writeString(
        release.file("logins.properties"), "admin=" + PASSWORD + "\nwebsite=" + token);

    delete(release.file("data"));
    Release.copy(
        shell.folder().resolve("data"),
        release.file("data"),
        file -> SCRATCH.stream().noneMatch(file::startsWith));
    // The answers must come from the copy alone.
    delete(shell.folder());
  }

  private void recordDump(Path jar, PostgresDatabase database) throws Exception {
    Shell shell = Release.shellOn(database, place("sqlrec"));
    define(shell, jar, "catalog.sql");
    String url =
        "postgresql://%s:%s@%s/%s"
            .formatted(Servers.USER, Servers.PASSWORD, database.address(), database.name());
    String dump = output(shell.run(Path.of("pg_dump"), "--column-inserts", "--no-owner", url));
    // Only psql knows the first two, and only PostgreSQL 17 and later the third.
    Files.writeString(
        release.file("postgres.sql"),
        dump.replace(shell.folder().resolve("data").toString(), Release.DATA_FOLDER)
            .replaceAll("(?m)^(\\\\restrict |\\\\unrestrict |SET transaction_timeout ).*\n", ""));
    delete(shell.folder());
  }

  private void define(Shell shell, Path jar, String... scripts) throws Exception {
    Files.copy(jar, shell.folder().resolve(jar.getFileName()));
    try (Server server = new Server(shell.with("MODEL_PYTHON", Clicks.python().toString()))) {
      for (String script : scripts) {
        server.run(Files.readString(release.file(script)));
      }
    }
  }

  private Path place(String name) throws Exception {
    return Files.createDirectory(folder.resolve(name));
  }

  private static String output(Shell.Outcome outcome) {
    assertThat(outcome.exitCode()).as(outcome.err()).isZero();
    return outcome.out();
  }

  private static void delete(Path tree) throws Exception {
    if (Files.exists(tree)) {
      try (Stream<Path> files = Files.walk(tree)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
