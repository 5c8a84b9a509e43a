package sqlrec.itest;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.testkit.server.Servers.PASSWORD;
import static sqlrec.testkit.server.Servers.USER;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** A driver that SQLRec does not ship, from its first jar in the deploy folder to its removal. */
@Tag("heavy")
class JdbcDriverTest extends BundleFixture {
  private static final Path OLD = Path.of("target/libraries/hsqldb-old.jar");
  private static final Path CURRENT = Path.of("target/libraries/hsqldb-current.jar");
  private static final String BUNDLE = "org.hsqldb.hsqldb";
  private static final String SESSIONS =
      "SELECT session_id FROM information_schema.system_sessions WHERE user_name = 'SHOP'";

  @Test
  void aDriverIsDroppedInUsedSwappedUnderLoadAndUnloaded() throws Exception {
    try (TestServer database = Servers.hsqldb(CURRENT);
        URLClassLoader jar = new URLClassLoader(new URL[] {CURRENT.toUri().toURL()});
        Connection admin = connect(jar, urlOf(database));
        Statement bare = admin.createStatement()) {
      bare.execute("CREATE TABLE items (id BIGINT PRIMARY KEY, title VARCHAR(20))");
      bare.execute("CREATE USER shop PASSWORD 'first' ADMIN");
      assertThat(server.attempt(table(database, "first")))
          .contains("no driver for jdbc:hsqldb; copy its jar into the deploy folder");

      deploy(OLD, "2.7.3");
      server.run(table(database, "first"));
      server.run("INSERT INTO items VALUES (1, 'tea'), (1, 'cup')");
      assertThat(column(bare, "SELECT title FROM items")).containsExactly("cup");

      long sent = swapUnderLoad();
      assertThat(column(bare, "SELECT COUNT(*) FROM items WHERE id < 0"))
          .containsExactly("" + sent);
      assertThat(server.run("DESCRIBE BUNDLE " + BUNDLE))
          .contains("org.hsqldb.jdbc.JDBCDriver", "add_item");

      swapConnector();
      changePassword(database, bare);

      restart();
      assertThat(server.run("SELECT title FROM items WHERE id = 1")).contains("cup");
      assertThat(server.attempt("UNINSTALL BUNDLE " + BUNDLE)).contains("would break");
      server.run("DROP API add_item;\nDROP SQL FUNCTION add_item;\nDROP TABLE items");
      Files.delete(deployed("hsqldb.jar"));
      eventually(() -> assertThat(statesOf(BUNDLE)).isEmpty());
      eventually(() -> assertThat(column(bare, SESSIONS)).isEmpty());
    }
  }

  private long swapUnderLoad() throws Exception {
    Load load = StoresTest.insertLoad(server, "(id) SELECT -id");
    try (load) {
      StoresTest.awaitTraffic(load);
      deploy(CURRENT, "2.7.4");
      StoresTest.awaitTraffic(load);
    }
    assertThat(load.faults()).isEmpty();
    return load.sent();
  }

  /** The driver stays, and must not hold on to the connector's old version. */
  private void swapConnector() throws Exception {
    String connector = "sqlrec.connector.jdbc";
    Path jar = Jar.builtIn(connector).header("Bundle-Version", "9").writeTo(file("jdbc.jar"));

    assertThat(offer(jar)).contains(" is live");
    eventually(() -> assertThat(statesOf(connector)).containsExactly("active"));
  }

  private void changePassword(TestServer database, Statement bare) throws Exception {
    List<String> oldSessions = column(bare, SESSIONS);
    assertThat(oldSessions).isNotEmpty();
    bare.execute("ALTER USER shop SET PASSWORD 'second'");
    shell.write("sql/items.sql", table(database, "second"));

    Shell.Outcome applied = shell.sqlrec("apply", "sql", "--url=" + server.address());

    assertThat(applied.exitCode()).as(applied.err()).isZero();
    assertThat(server.run("SELECT title FROM items WHERE id = 1")).contains("cup");
    eventually(
        () ->
            assertThat(column(bare, SESSIONS))
                .isNotEmpty()
                .doesNotContainAnyElementsOf(oldSessions));
  }

  /** Returns once no other version is left in memory. */
  private void deploy(Path jar, String version) throws Exception {
    Files.copy(jar, deployed("hsqldb.jar"), REPLACE_EXISTING);
    eventually(
        () -> assertThat(rowsOf(BUNDLE)).singleElement().asString().contains(version, "active"));
  }

  private static String table(TestServer database, String password) {
    return """
        CREATE TABLE items (id BIGINT, title STRING, PRIMARY KEY (id) NOT ENFORCED)
        WITH ('connector' = 'jdbc', 'url' = '%s', 'table-name' = 'items', 'username' = 'SHOP', 'password' = '%s')"""
        .formatted(urlOf(database), password);
  }

  private static String urlOf(TestServer database) {
    return "jdbc:hsqldb:hsql://" + database.address() + "/shop";
  }

  private static Connection connect(ClassLoader jar, String url) throws Exception {
    Properties login = new Properties();
    login.putAll(Map.of("user", USER, "password", PASSWORD));
    Driver driver =
        (Driver) jar.loadClass("org.hsqldb.jdbc.JDBCDriver").getConstructor().newInstance();
    return driver.connect(url, login);
  }

  private static List<String> column(Statement bare, String query) throws Exception {
    List<String> cells = new ArrayList<>();
    try (ResultSet rows = bare.executeQuery(query)) {
      while (rows.next()) {
        cells.add(rows.getString(1));
      }
    }
    return cells;
  }
}
