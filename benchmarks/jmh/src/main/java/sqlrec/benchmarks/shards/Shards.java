package sqlrec.benchmarks.shards;

import static java.util.stream.Collectors.joining;
import static sqlrec.testkit.server.Servers.PASSWORD;
import static sqlrec.testkit.server.Servers.USER;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** Four databases of one PostgreSQL server. The row with id n is in the table of number n mod 4. */
final class Shards implements AutoCloseable {
  static final int COUNT = 4;

  final List<String> urls = new ArrayList<>();
  private final TestServer server = Servers.postgres();

  Shards(long rows, String key) throws SQLException {
    for (int shard = 0; shard < COUNT; shard++) {
      urls.add(
          "jdbc:postgresql://" + server.address() + "/" + PostgresDatabase.createIn(server).name());
      try (Connection connection = connect(shard);
          Statement statement = connection.createStatement()) {
        statement.execute(
            """
            CREATE UNLOGGED TABLE items (id BIGINT %s, score INT, title VARCHAR(99));
            INSERT INTO items SELECT id, id * 7919 %% 1000003, 'item-' || id FROM generate_series(%d::BIGINT, %d, %d) id;
            ANALYZE items
            """
                .formatted(key, shard, rows - 1, COUNT));
      }
    }
  }

  /** Not through DriverManager, from which the connector takes its drivers. */
  Connection connect(int shard) throws SQLException {
    Properties login = new Properties();
    login.putAll(Map.of("user", USER, "password", PASSWORD));
    return new org.postgresql.Driver().connect(urls.get(shard), login);
  }

  /** With no row cache, so that every lookup reaches its shard. */
  String createTable(String name, boolean hasKey, String... options) {
    return """
      CREATE TABLE %s (id BIGINT, score INT, title STRING%s)
      WITH ('connector' = 'jdbc', 'table-name' = 'items', 'username' = '%s', 'password' = '%s',
        'cache-ttl' = '0', 'shard.key' = 'id', 'shard.algorithm' = 'mod', %s%s);
      """
        .formatted(
            name,
            hasKey ? ", PRIMARY KEY (id) NOT ENFORCED" : "",
            USER,
            PASSWORD,
            Stream.of(options).map(option -> option + ", ").collect(joining()),
            IntStream.range(0, COUNT)
                .mapToObj(n -> "'shard.%d.url' = '%s'".formatted(n, urls.get(n)))
                .collect(joining(", ")));
  }

  @Override
  public void close() {
    server.close();
  }
}
