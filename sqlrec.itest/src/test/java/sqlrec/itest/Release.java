package sqlrec.itest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sqlrec.testkit.server.PostgresDatabase;

/** What one release has left under {@code releases/}. See docs/compatibility.md. */
record Release(String version) {
  private static final Path ALL = Installation.HOME.resolve("releases");

  /** Stands in a dump for the data folder, since replicas know a model by its absolute path. */
  static final String DATA_FOLDER = "@DATA_FOLDER@";

  static List<Release> all() throws IOException {
    try (Stream<Path> folders = Files.list(ALL)) {
      return folders
          .filter(Files::isDirectory)
          .sorted()
          .map(folder -> new Release(folder.getFileName().toString()))
          .toList();
    }
  }

  Path file(String name) {
    return ALL.resolve(version).resolve(name);
  }

  Path api() {
    return file("api.txt");
  }

  BndProject vendor() {
    return new BndProject(file("vendor"));
  }

  Transcript dataAnswers() {
    return new Transcript(file("data-answers.txt"), file("logins.properties"));
  }

  Transcript postgresAnswers() {
    return new Transcript(file("postgres-answers.txt"), file("logins.properties"));
  }

  /** A shell on a copy of its data folder. */
  Shell withData(Path folder) throws IOException {
    copy(file("data"), folder.resolve("data"), _ -> true);
    return Shell.in(folder);
  }

  /** A shell on its dump, restored into an empty database, and on what a dump does not hold. */
  Shell withCatalog(PostgresDatabase database, Path folder) throws IOException {
    String dump = Files.readString(file("postgres.sql"));
    database.run(dump.replace(DATA_FOLDER, folder.resolve("data").toString()));
    copy(file("data"), folder.resolve("data"), Release::isBesideADump);
    return shellOn(database, folder);
  }

  static Shell shellOn(PostgresDatabase database, Path folder) {
    Shell shell = Shell.in(folder).with("REPLICA_NAME", "replica");
    for (Map.Entry<String, String> setting : database.settings().entrySet()) {
      shell = shell.with(setting.getKey(), setting.getValue());
    }
    return shell;
  }

  /** Copies the files whose relative paths pass. */
  static void copy(Path from, Path to, Predicate<Path> isWanted) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.filter(Files::isRegularFile).map(from::relativize).toList()) {
        if (isWanted.test(file)) {
          Files.createDirectories(to.resolve(file).getParent());
          Files.copy(from.resolve(file), to.resolve(file));
        }
      }
    }
  }

  private static boolean isBesideADump(Path file) {
    return file.startsWith("models") || file.startsWith("users");
  }

  @Override
  public String toString() {
    return version;
  }
}
