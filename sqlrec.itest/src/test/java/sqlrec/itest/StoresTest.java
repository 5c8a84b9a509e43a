package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.testkit.Servers.PASSWORD;
import static sqlrec.testkit.Servers.USER;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.testkit.Servers;
import sqlrec.testkit.TestServer;

/** Each connector's packed bundle, inside Felix, against its real store. */
@Timeout(300)
class StoresTest {
  private static final String REMOTE_TABLE =
      "CREATE TABLE IF NOT EXISTS items (id BIGINT PRIMARY KEY, title VARCHAR(20), heat INT)";

  @TempDir Path folder;

  @Test
  void aTableWithNoConnectorOutlivesTheProcessAndNotItsDefinition() throws Exception {
    try (Server server = new Server(Shell.in(folder))) {
      readAndWrite(server, "");
    }
    try (Server server = new Server(Shell.in(folder))) {
      assertThat(server.run("SELECT COUNT(*) AS n FROM items")).contains("[{\"n\":3}]");

      server.run("DROP TABLE items;\nCREATE TABLE items (word STRING)");
      assertThat(server.run("SELECT COUNT(*) AS n FROM items")).contains("[{\"n\":0}]");
    }
  }

  @Test
  void aFolderOfJsonFilesIsOneTable() throws Exception {
    Shell shell = Shell.in(folder);
    shell.write("items/a.json", "[{\"id\": 1, \"tags\": [\"tea\"]}]");
    shell.write("items/b.jsonl", "{\"id\": 2}\n{\"id\": 3}\n");
    String sql =
        """
        CREATE TABLE items (id INT, tags ARRAY<STRING>)
        WITH ('connector' = 'filesystem', 'path' = 'items', 'format' = 'json');
        SELECT id, tags[1] AS tag FROM items""";

    assertThat(shell.sqlrec("sql", "--format", "csv", "-e", sql).out().lines())
        .endsWith("1,tea", "2,NULL", "3,NULL");
  }

  @Test
  void anH2TableServesSql() throws Exception {
    try (Server server = new Server(Shell.in(folder).with("JDBC_ALLOW_H2_SCRIPTS", "true"))) {
      readAndWrite(server, jdbc("jdbc:h2:mem:shop;INIT=" + REMOTE_TABLE));
    }
  }

  @Test
  @Tag("heavy")
  void aPostgresTableServesSql() throws Exception {
    try (TestServer store = Servers.postgres()) {
      useDatabase("jdbc:postgresql://" + store.address() + "/postgres");
    }
  }

  @Test
  @Tag("heavy")
  void aMariaDbTableServesSql() throws Exception {
    try (TestServer store = Servers.mariadb()) {
      useDatabase("jdbc:mariadb://" + store.address() + "/" + USER);
    }
  }

  @Test
  @Tag("heavy")
  void aMongoCollectionServesSql() throws Exception {
    try (TestServer store = Servers.mongo();
        Server server = new Server(Shell.in(folder))) {
      readAndWrite(
          server,
          "WITH ('connector' = 'mongodb', 'uri' = 'mongodb://%s', 'database' = 'shop', 'collection' = 'items')"
              .formatted(store.address()));
    }
  }

  private void useDatabase(String url) throws Exception {
    try (Connection connection = DriverManager.getConnection(url, USER, PASSWORD);
        Statement statement = connection.createStatement()) {
      statement.execute(REMOTE_TABLE);
    }
    try (Server server = new Server(Shell.in(folder))) {
      readAndWrite(server, jdbc(url));
    }
  }

  private static String jdbc(String url) {
    return "WITH ('connector' = 'jdbc', 'url' = '%s', 'table-name' = 'items', 'username' = '%s', 'password' = '%s')"
        .formatted(url, USER, PASSWORD);
  }

  private static void readAndWrite(Server server, String options) throws Exception {
    server.run(
        """
        CREATE TABLE items (id BIGINT, title STRING, heat INT, PRIMARY KEY (id) NOT ENFORCED) %s;
        INSERT INTO items VALUES (1, 'tea', 5), (2, 'Tea', 7), (3, 'cup', NULL), (4, 'pot', 1);
        UPDATE items SET heat = heat + 1 WHERE title = 'tea';
        DELETE FROM items WHERE heat < 1.5"""
            .formatted(options));

    assertThat(server.run("SELECT id, heat FROM items WHERE id IN (1, 2, 3, 4)"))
        .contains("[{\"id\":1,\"heat\":6},{\"id\":2,\"heat\":7},{\"id\":3}]");
    assertThat(server.run("SELECT id FROM (VALUES ('Tea')) v (word) JOIN items ON title = word"))
        .contains("[{\"id\":2}]");
  }
}
