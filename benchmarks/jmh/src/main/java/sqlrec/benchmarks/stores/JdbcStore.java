package sqlrec.benchmarks.stores;

import static sqlrec.testkit.server.Servers.PASSWORD;
import static sqlrec.testkit.server.Servers.USER;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import sqlrec.api.connector.Connector;
import sqlrec.connector.jdbc.JdbcConnector;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** One connection with no pool, and one statement that stays prepared. */
final class JdbcStore implements Store {
  private final AutoCloseable server;
  private final String url;
  private final Connection connection;
  private final PreparedStatement select;

  private JdbcStore(AutoCloseable server, String url, String bareSettings) throws SQLException {
    this.server = server;
    this.url = url;
    connection = DriverManager.getConnection(url + bareSettings, USER, PASSWORD);
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE items (id BIGINT PRIMARY KEY, category INT, score DOUBLE PRECISION, title VARCHAR(99))");
    }
    select =
        connection.prepareStatement(
            "SELECT id, category, score, title FROM items WHERE id IN (?"
                + ", ?".repeat(LookupBenchmark.KEYS - 1)
                + ")");
  }

  static Store postgres() throws SQLException {
    TestServer server = Servers.postgres();
    return new JdbcStore(server, "jdbc:postgresql://" + server.address() + "/postgres", "");
  }

  static Store mariadb() throws SQLException {
    TestServer server = Servers.mariadb();
    return new JdbcStore(
        server, "jdbc:mariadb://" + server.address() + "/" + USER, "?useServerPrepStmts=true");
  }

  /** In this process, where no network hides the engine's share. */
  static Store h2() throws SQLException {
    return new JdbcStore(() -> {}, "jdbc:h2:mem:shop", "");
  }

  @Override
  public Connector connector() {
    return new JdbcConnector();
  }

  @Override
  public String options() {
    return "'url' = '%s', 'table-name' = 'items', 'username' = '%s', 'password' = '%s'"
        .formatted(url, USER, PASSWORD);
  }

  @Override
  public List<Item> lookUp(long[] ids) throws SQLException {
    for (int i = 0; i < ids.length; i++) {
      select.setLong(i + 1, ids[i]);
    }
    List<Item> items = new ArrayList<>(ids.length);
    try (ResultSet rows = select.executeQuery()) {
      while (rows.next()) {
        items.add(new Item(rows.getLong(1), rows.getInt(2), rows.getDouble(3), rows.getString(4)));
      }
    }
    return items;
  }

  @Override
  public void close() throws Exception {
    try (server) {
      connection.close();
    }
  }
}
