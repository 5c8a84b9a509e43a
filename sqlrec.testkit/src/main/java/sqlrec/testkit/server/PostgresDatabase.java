package sqlrec.testkit.server;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.UUID;

/** One test's own database in {@link Servers#postgres}. The driver must be on the class path. */
public record PostgresDatabase(String address, String name) {
  public static PostgresDatabase createIn(TestServer server) {
    String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    new PostgresDatabase(server.address(), "postgres").run("CREATE DATABASE " + name);
    return new PostgresDatabase(server.address(), name);
  }

  /** The same database, by way of a relay that leads to its server. */
  public PostgresDatabase through(Relay relay) {
    return new PostgresDatabase(TestServer.LOOPBACK + ":" + relay.port(), name);
  }

  /** What makes an engine keep its catalog here. */
  public Map<String, String> settings() {
    return Map.of(
        "META_DB_URL", url(), "META_DB_USER", Servers.USER, "META_DB_PASSWORD", Servers.PASSWORD);
  }

  /** Runs statements, and gives the first column if the first is a query. */
  public List<String> run(String sql) {
    List<String> values = new ArrayList<>();
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          values.add(rows.getString(1));
        }
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private String url() {
    return "jdbc:postgresql://" + address + "/" + name;
  }

  /** Not through DriverManager, from which our bundles take their drivers. */
  private Connection connect() throws SQLException {
    Properties login = new Properties();
    login.putAll(Map.of("user", Servers.USER, "password", Servers.PASSWORD));
    for (Driver driver : ServiceLoader.load(Driver.class)) {
      if (driver.acceptsURL(url())) {
        return driver.connect(url(), login);
      }
    }
    throw new SQLException("PostgreSQL's driver is not on the class path");
  }
}
