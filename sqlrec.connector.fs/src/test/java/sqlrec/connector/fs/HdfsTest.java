package sqlrec.connector.fs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.testkit.Rows.row;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.Table;
import sqlrec.testkit.Capability;
import sqlrec.testkit.Rows;
import sqlrec.testkit.TestContext;
import sqlrec.testkit.server.HdfsCluster;
import sqlrec.testkit.server.TestServer;

/** The tests of local files again, on files that Hadoop's client has put on HDFS. */
@Tag("heavy")
class HdfsTest extends LocalFilesTest {
  private static TestServer cluster;
  private static FileSystem hdfs;

  @BeforeAll
  static void startCluster() throws IOException {
    cluster = HdfsCluster.start();
    Configuration configuration = new Configuration();
    configuration.set("dfs.replication", "1");
    hdfs = FileSystem.newInstance(URI.create("hdfs://" + cluster.address()), configuration);
  }

  @AfterAll
  static void stopCluster() throws IOException {
    hdfs.close();
    cluster.close();
  }

  @Override
  String path(String name) {
    return "hdfs://" + cluster.address() + inCluster(name);
  }

  @Override
  void save(String name, Table rows) throws IOException {
    try (OutputStream out = hdfs.create(new Path(path(name)))) {
      Files.copy(format.write(folder.resolve("upload"), rows), out);
    }
  }

  @Override
  protected Set<Capability> lacks() {
    return Set.of(Capability.FILTER);
  }

  @Override
  protected Map<String, String> optionsForServerAt(int port, String password) {
    return Map.of(
        "path",
        "hdfs://127.0.0.1:" + port + "/down",
        "format",
        format.option(),
        "hadoop.ipc.client.connect.max.retries",
        "0",
        "hadoop.ssl.client.keystore.password",
        password);
  }

  @Test
  void aPathWithNoServerUsesTheConfigurationFolder() throws IOException {
    save("items", ids(1));
    Map<String, String> options = Map.of("path", "hdfs://" + inCluster("items"));
    Files.writeString(
        folder.resolve("core-site.xml"),
        "<configuration><property><name>fs.defaultFS</name><value>hdfs://%s</value></property></configuration>"
            .formatted(cluster.address()));

    assertThat(read(options, Map.of("HADOOP_CONF_DIR", folder.toString())))
        .containsExactly(row(1L));
    assertThatThrownBy(() -> read(options, Map.of())).hasMessageContaining("set HADOOP_CONF_DIR");
  }

  @Test
  void optionsDescribeANameServiceWhoseFirstServerIsDown() throws IOException {
    save("items", ids(1));
    Map<String, String> options =
        Map.of(
            "path",
            "hdfs://shop" + inCluster("items"),
            "hadoop.dfs.nameservices",
            "shop",
            "hadoop.dfs.ha.namenodes.shop",
            "a,b",
            "hadoop.dfs.namenode.rpc-address.shop.a",
            "127.0.0.1:" + TestServer.freePort(),
            "hadoop.dfs.namenode.rpc-address.shop.b",
            cluster.address(),
            "hadoop.dfs.client.failover.proxy.provider.shop",
            "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");

    assertThat(read(options, Map.of())).containsExactly(row(1L));
  }

  private String inCluster(String name) {
    return "/" + folder.getFileName() + "/" + name;
  }

  private List<List<Object>> read(Map<String, String> options, Map<String, String> environment) {
    Map<String, String> all = new HashMap<>(options);
    all.put("format", format.option());
    TableDefinition table = new TableDefinition("default", "t", IDS, -1, all);
    return Rows.scan(new FileSystemConnector().open(table, new TestContext(table, environment)));
  }
}
