package sqlrec.benchmarks.shards;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import sqlrec.testkit.server.Servers;

/** ShardingSphere-JDBC, in a class loader of its own, since it has another version of Calcite. */
final class ShardingSphere {
  private ShardingSphere() {}

  /** The calling thread keeps that loader as its context, where ShardingSphere finds its parts. */
  static Connection connect(Path jars, Shards shards) throws Exception {
    List<URL> classPath = new ArrayList<>();
    try (Stream<Path> files = Files.list(jars)) {
      for (Path jar : files.sorted().toList()) {
        classPath.add(jar.toUri().toURL());
      }
    }
    ClassLoader loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    Path rules = Files.writeString(jars.resolveSibling("shards.yaml"), rules(shards));
    return loader
        .loadClass("org.apache.shardingsphere.driver.ShardingSphereDriver")
        .asSubclass(Driver.class)
        .getConstructor()
        .newInstance()
        .connect("jdbc:shardingsphere:absolutepath:" + rules.toAbsolutePath(), new Properties());
  }

  private static String rules(Shards shards) {
    StringBuilder yaml = new StringBuilder("dataSources:\n");
    for (int shard = 0; shard < Shards.COUNT; shard++) {
      yaml.append(
          """
            ds_%d:
              dataSourceClassName: com.zaxxer.hikari.HikariDataSource
              driverClassName: org.postgresql.Driver
              jdbcUrl: %s
              username: %s
              password: %s
              maximumPoolSize: 4
          """
              .formatted(shard, shards.urls.get(shard), Servers.USER, Servers.PASSWORD));
    }
    return yaml
        + """
        rules:
        - !SHARDING
          tables:
            items:
              actualDataNodes: ds_${0..%d}.items
              databaseStrategy:
                standard:
                  shardingColumn: id
                  shardingAlgorithmName: by_id
          shardingAlgorithms:
            by_id:
              type: INLINE
              props:
                algorithm-expression: ds_${id %% %d}
        """
            .formatted(Shards.COUNT - 1, Shards.COUNT);
  }
}
