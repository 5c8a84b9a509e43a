package sqlrec.testkit.server;

import static sqlrec.testkit.server.TestServer.LOOPBACK;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The stores that the built-in connectors are tested against. */
public final class Servers {
  /**
   * The user of the SQL servers. Its database is postgres in PostgreSQL, and this name in MariaDB.
   */
  public static final String USER = "sqlrec";

  public static final String PASSWORD = "only-for-tests";

  private static final String POSTGRES_READY = "database system is ready to accept connections";

  private Servers() {}

  public static TestServer postgres() {
    return TestServer.start(
        new TestServer.Image(
            "postgres:18-alpine",
            5432,
            Map.of("POSTGRES_USER", USER, "POSTGRES_PASSWORD", PASSWORD),
            2),
        Servers::postgresCommands,
        POSTGRES_READY);
  }

  /** Never a container, so that it can be frozen and killed. */
  public static TestServer localPostgres() {
    return TestServer.start(Servers::postgresCommands, POSTGRES_READY);
  }

  public static TestServer mariadb() {
    return TestServer.start(
        new TestServer.Image(
            "mariadb:11",
            3306,
            Map.of(
                "MARIADB_RANDOM_ROOT_PASSWORD", "yes",
                "MARIADB_DATABASE", USER,
                "MARIADB_USER", USER,
                "MARIADB_PASSWORD", PASSWORD),
            2),
        (folder, port) -> {
          Files.writeString(
              folder.resolve("init.sql"),
              """
              CREATE DATABASE %1$s;
              GRANT ALL ON %1$s.* TO %1$s@'%%' IDENTIFIED BY '%2$s';
              """
                  .formatted(USER, PASSWORD));
          String data = "--datadir=" + folder.resolve("data");
          return List.of(
              List.of("mariadb-install-db", "--no-defaults", data, "--skip-test-db", "--force"),
              List.of(
                  "mariadbd",
                  "--no-defaults",
                  data,
                  "--user=" + System.getProperty("user.name"),
                  "--init-file=" + folder.resolve("init.sql"),
                  "--socket=socket",
                  "--innodb-flush-log-at-trx-commit=0",
                  "--bind-address=" + LOOPBACK,
                  "--port=" + port));
        },
        "ready for connections");
  }

  /** It takes anyone, with no password. */
  public static TestServer mongo() {
    return TestServer.start(
        new TestServer.Image("mongo:8", 27017, Map.of(), 1),
        (_, port) ->
            List.of(
                words(
                    "mongod --dbpath . --nounixsocket --bind_ip " + LOOPBACK + " --port " + port)),
        "Waiting for connections");
  }

  /** A database whose driver SQLRec does not ship, run from its jar. Its name is shop. */
  public static TestServer hsqldb(Path jar) {
    return TestServer.start(
        (_, port) ->
            List.of(
                List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    jar.toAbsolutePath().toString(),
                    "org.hsqldb.server.Server",
                    "--address",
                    LOOPBACK,
                    "--port",
                    Integer.toString(port),
                    "--dbname.0",
                    "shop",
                    "--database.0",
                    "mem:shop;user=" + USER + ";password=" + PASSWORD)),
        "is online");
  }

  private static List<List<String>> postgresCommands(Path folder, int port) throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    Files.setPosixFilePermissions(
        Files.writeString(folder.resolve("password"), PASSWORD),
        PosixFilePermissions.fromString("rw-r--r--"));
    return List.of(
        notAsRoot("initdb -D data -N -E UTF8 -A scram-sha-256 --pwfile=password -U " + USER),
        notAsRoot("postgres -D data -F --unix_socket_directories= -h " + LOOPBACK + " -p " + port));
  }

  /** PostgreSQL refuses to run as root. */
  private static List<String> notAsRoot(String command) {
    List<String> line = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      line.addAll(words("setpriv --reuid=65534 --regid=65534 --clear-groups"));
    }
    line.addAll(words(command));
    return line;
  }

  private static List<String> words(String command) {
    return List.of(command.split(" "));
  }
}
