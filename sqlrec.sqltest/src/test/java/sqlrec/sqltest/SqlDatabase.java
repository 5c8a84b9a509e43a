package sqlrec.sqltest;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** A database of a test's server, reached past the engine. */
record SqlDatabase(String url) {
  static SqlDatabase inPostgres(TestServer server) {
    return new SqlDatabase(
        "jdbc:postgresql://" + server.address() + "/" + PostgresDatabase.createIn(server).name());
  }

  static SqlDatabase inMariaDb(TestServer server) {
    return new SqlDatabase("jdbc:mariadb://" + server.address() + "/" + Servers.USER);
  }

  /** The options of a table in this database. */
  String table(String name) {
    return "%s, 'url' = '%s', 'table-name' = '%s'".formatted(login(), url, name);
  }

  /** The options of a table whose shards are {@code name_0} and so on, in these databases. */
  static String sharded(String name, String key, String algorithm, List<SqlDatabase> shards) {
    return IntStream.range(0, shards.size())
        .mapToObj(
            n ->
                ", 'shard.%1$d.url' = '%2$s', 'shard.%1$d.table-name' = '%3$s_%1$d'"
                    .formatted(n, shards.get(n).url, name))
        .collect(
            joining(
                "",
                "%s, 'shard.key' = '%s', 'shard.algorithm' = '%s'"
                    .formatted(login(), key, algorithm),
                ""));
  }

  /** Gives the first column of a query. */
  List<String> run(String sql) {
    Properties login = new Properties();
    login.putAll(Map.of("user", Servers.USER, "password", Servers.PASSWORD));
    Driver driver =
        url.startsWith("jdbc:h2")
            ? new org.h2.Driver()
            : url.startsWith("jdbc:mariadb")
                ? new org.mariadb.jdbc.Driver()
                : new org.postgresql.Driver();
    try (Connection connection = driver.connect(url, login);
        Statement statement = connection.createStatement()) {
      List<String> values = new ArrayList<>();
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

  private static String login() {
    return "'connector' = 'jdbc', 'username' = '%s', 'password' = '%s'"
        .formatted(Servers.USER, Servers.PASSWORD);
  }
}
