package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sqlrec.api.Settings;
import sqlrec.connector.fs.FileSystemConnector;
import sqlrec.runtime.service.ModelFolders;
import sqlrec.testkit.server.HdfsCluster;
import sqlrec.testkit.server.TestServer;

@Tag("heavy")
@Timeout(600)
class ModelsOnHdfsTest extends ModelFixture {
  @Test
  void aModelUnderTheDefaultFileSystemIsTrainedServedAndDroppedThere() throws IOException {
    try (TestServer hdfs = HdfsCluster.start()) {
      String place = "hdfs://" + hdfs.address() + "/user/sqlrec/models/two";
      Files.writeString(
          folder.resolve("core-site.xml"),
          "<configuration><property><name>fs.defaultFS</name><value>hdfs://%s/</value></property></configuration>"
              .formatted(hdfs.address()));
      settings.put("HADOOP_CONF_DIR", folder.toString());
      Settings withAMetastore =
          Settings.of(
              Map.of(
                  "HADOOP_CONF_DIR",
                  folder.toString(),
                  "HIVE_METASTORE_URI",
                  "thrift://" + hdfs.address()));
      assertThat(
              new ModelFolders(withAMetastore, new FileSystemConnector())
                  .standard("two")
                  .location())
          .isEqualTo(place);
      settings.put("MODEL_BASE_PATH", "/user/sqlrec/models");
      settings.put("CLIENT_DIR", folder.resolve("volume").toString());
      restart();

      client.runScript(
          """
          CREATE MODEL two (x DOUBLE) WITH ('model' = 'towers', 'factor' = '2');
          TRAIN MODEL two CHECKPOINT = 'day 1' ON t;
          TRAIN MODEL two CHECKPOINT = 'day 1' ON t WITH ('factor' = '3');
          EXPORT MODEL two CHECKPOINT = 'day 1';
          CREATE SERVICE s ON MODEL two CHECKPOINT = 'day 1_export/user'
          """);
      restart();

      assertThat(described("MODEL two CHECKPOINT = 'day 1'"))
          .containsEntry("MODEL_PATH", place)
          .containsEntry("Metric auc:", "0.75");
      assertThat(engine.inspect().curves("two", "day 1")).contains(InspectorTest.CURVES);
      assertThat(engine.inspect().curves("two", "day 1_export/user")).isEmpty();
      assertThat(column("CALL call_service('s', t)", 3)).containsExactly(3.0, 6.0, 9.0);
      assertThat(exists(place + "/day 1_export/item/factor")).isTrue();
      assertThat(filesUnder("volume")).isZero();
      refuses(
          "CREATE MODEL o WITH ('model' = 'scale', 'MODEL_PATH' = '" + place + "')",
          "exists already");

      platforms.addFirst(new StubCluster());
      client.execute("CREATE SERVICE s ON MODEL two CHECKPOINT = 'day 1_export/item'");
      assertThat(filesUnder("volume")).isOne();

      client.runScript("DROP SERVICE s; DROP MODEL two");
      assertThat(exists(place)).isFalse();
      assertThat(filesUnder("volume")).isZero();
      eventually(() -> assertThat(folder.resolve("loaded")).isEmptyDirectory());
    }
  }

  private static boolean exists(String uri) {
    return new FileSystemConnector().exists(uri, Settings.of(Map.of()));
  }

  private long filesUnder(String name) throws IOException {
    try (var paths = Files.walk(folder.resolve(name))) {
      return paths.filter(Files::isRegularFile).count();
    }
  }
}
