package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sqlrec.api.connector.ShardAlgorithm;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** A vendor's shard algorithm, and SQL sent to the shards, in the real framework. */
@Tag("heavy")
class ShardAlgorithmTest extends BundleFixture {
  @Test
  void anAlgorithmIsInstalledUsedUpgradedAndRemoved() throws Exception {
    try (TestServer postgres = Servers.postgres()) {
      PostgresDatabase database = PostgresDatabase.createIn(postgres);
      database.run("CREATE TABLE low (id bigint, title text); CREATE TABLE high (LIKE low)");
      String table =
          """
          CREATE TABLE items (id BIGINT, title STRING) WITH ('connector' = 'jdbc', 'username' = '%s', 'password' = '%s',
            'shard.key' = 'id', 'shard.algorithm' = 'split', 'shard.split.at' = '10',
            'shard.0.url' = '%3$s', 'shard.0.table-name' = 'low', 'shard.1.url' = '%3$s', 'shard.1.table-name' = 'high')
          """
              .formatted(Servers.USER, Servers.PASSWORD, database.settings().get("META_DB_URL"));
      assertThat(server.attempt(table)).contains("there is no shard algorithm 'split'");

      install("split-1.jar", algorithm("1.0.0", "<"));
      server.run(table);
      server.run("INSERT INTO items VALUES (9, 'a'), (10, 'B')");
      publish("least_title", "(SELECT MIN(title) FROM items)");
      assertThat(database.run("SELECT id FROM high")).containsExactly("10");
      assertThat(value("least_title")).isEqualTo("B");
      assertThat(server.run("EXPLAIN SELECT MIN(title) FROM items WHERE id = 10"))
          .contains("Route: shard(s) 1 of 2", "MIN(title_0)");
      assertThat(server.run("DESCRIBE BUNDLE shop.split"))
          .contains("shard algorithm", "least_title");

      install("split-2.jar", algorithm("2.0.0", "<="));
      server.run("INSERT INTO items VALUES (10, 'c')");
      server.run("ALTER TABLE items SET ('shard.split.at' = '20')");
      restart();
      server.run("INSERT INTO items VALUES (20, 'd')");
      assertThat(database.run("SELECT id FROM low ORDER BY id")).containsExactly("9", "10", "20");

      assertThat(server.attempt("UNINSTALL BUNDLE shop.split")).contains("would break");
      server.run(
          "DROP API least_title;\nDROP SQL FUNCTION least_title;\nDROP TABLE items;\nUNINSTALL BUNDLE shop.split");
      eventually(() -> assertThat(statesOf("shop.split")).isEmpty());
    }
  }

  private static Jar algorithm(String version, String relation) throws IOException {
    return Jar.of(
            """
            public class Split implements sqlrec.api.connector.ShardAlgorithm {
              public String name() { return "split"; }
              public Placement place(DataType type, int count, Map<String, String> options) {
                long at = Long.parseLong(options.get("at"));
                return key -> (Long) key %s at ? 0 : 1;
              }
            }
            """
                .formatted(relation))
        .asBundle("shop.split", version)
        .header("Import-Package", "sqlrec.api.connector,sqlrec.api.table")
        .component("Split", ShardAlgorithm.class, true, 0);
  }
}
