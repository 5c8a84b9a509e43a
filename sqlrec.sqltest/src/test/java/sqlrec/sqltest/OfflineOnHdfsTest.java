package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sqlrec.api.Settings;
import sqlrec.api.connector.FilePath;
import sqlrec.connector.fs.FileSystemConnector;
import sqlrec.testkit.server.HdfsCluster;
import sqlrec.testkit.server.TestServer;

@Tag("heavy")
@Timeout(600)
class OfflineOnHdfsTest extends OfflineFixture {
  @Test
  void exportsLinksAndTheStorageWorkOnHdfs() {
    try (TestServer hdfs = HdfsCluster.start()) {
      String root = "hdfs://" + hdfs.address();
      FilePath top = new FileSystemConnector().path(root + "/", Settings.of(Map.of()));
      restart(Map.of("OFFLINE_DATA_PREFIX", root + "/offline"));
      run(
          """
          INSERT INTO t VALUES (1, 'a');
          SELECT * FROM t INTO OUTFILE '@/in/a.csv';
          SELECT 2 AS id, 'b' AS name INTO OUTFILE '@/in/a.csv' OPTIONS(mode='append');
          SELECT 3 AS id, 'c' AS name INTO OUTFILE '@/parts' OPTIONS(format='parquet');
          LOAD DATA INFILE '@/parts' INTO TABLE t OPTIONS(mode='append')"""
              .replace("@", root));
      assertThat(run("SELECT id FROM t")).containsExactly("1", "3");

      run("SET @@execute_mode = 'offline'; INSERT INTO t VALUES (0, 'replaced')");
      run("LOAD DATA INFILE '" + root + "/in/*.csv' INTO TABLE t OPTIONS(mode='overwrite')");
      run("ALTER TABLE t ADD offline_path '" + root + "/parts'");

      assertThat(run("SELECT * FROM t")).containsExactly("1|a", "2|b", "3|c");
      assertThatThrownBy(
              () -> run("SELECT 1 INTO OUTFILE '" + root + "/parts' OPTIONS(mode='overwrite')"))
          .hasMessageContaining("table `t` links");

      run("CREATE TABLE g (id BIGINT) WITH ('connector' = 'gated'); SET @@sync_job = false");
      Object job = client.rows("INSERT INTO t (id) SELECT id FROM g").getFirst().getFirst();
      gate.awaitArrivals(1);
      run("STOP JOB " + job);
      assertThat(top.child("offline/default/t").names()).hasSize(2);

      run("DROP TABLE t");
      assertThat(top.child("offline/default").names()).isEmpty();
      assertThat(top.child("parts").names()).hasSize(1);
    }
  }
}
