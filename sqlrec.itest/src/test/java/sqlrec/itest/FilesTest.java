package sqlrec.itest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.itest.BundleFixture.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.Settings;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.connector.fs.FileSystemConnector;
import sqlrec.testkit.Rows;
import sqlrec.testkit.server.HdfsCluster;
import sqlrec.testkit.server.TestServer;

/** The packed bundles of files and of Hadoop, inside Felix. */
@Timeout(300)
class FilesTest {
  @TempDir Path folder;

  @Test
  void aLargeFileIsCopiedAndHadoopLoadsOnlyForParquet() throws Exception {
    Path classes = folder.resolve("classes.log");
    Shell shell =
        Shell.in(folder)
            .with("BUNDLE_LEAK_CHECK_SECONDS", "1")
            .with("SQLREC_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xlog:class+load:file=" + classes);
    shell.write(
        "many.csv",
        IntStream.range(0, 125_000).mapToObj(id -> "\n" + id).collect(joining("", "id", "\nlast")));
    try (Server server = new Server(shell)) {
      server.run("CREATE TABLE ids (id INT);\n" + table("many", "many.csv", "csv"));

      assertThat(server.attempt("INSERT INTO ids SELECT id FROM many"))
          .contains("many.csv, line 125002", "; 120000 rows were written");
      assertThat(sum(server, "ids")).containsExactly("{\"n\":120000,\"most\":119999}");
      assertThat(Files.readString(classes))
          .contains(" sqlrec.connector.fs.format.CsvFile ")
          .doesNotContain(" org.apache.hadoop.");

      server.run(table("few", parquet("few").toString(), "parquet"));
      assertThat(sum(server, "few")).containsExactly("{\"n\":2,\"most\":8}");
      replaceAndUnload(server);
    }
  }

  @Test
  @Tag("heavy")
  void filesOnHdfsAreReadAndTheBundleThatReadThemUnloads() throws Exception {
    Shell shell = Shell.in(folder).with("BUNDLE_LEAK_CHECK_SECONDS", "1");
    shell.write("upload/csv/0", "id\n7\n8");
    shell.write("upload/json/0", "{\"id\": 7} {\"id\": 8}");
    parquet("upload/parquet");
    List<String> formats = List.of("csv", "json", "parquet");
    try (TestServer hdfs = HdfsCluster.start();
        Server server = new Server(shell)) {
      HdfsCluster.put(hdfs, folder.resolve("upload"), "/shop");
      for (String format : formats) {
        server.run(table("in_" + format, "hdfs://" + hdfs.address() + "/shop/" + format, format));
      }
      for (String format : formats) {
        assertThat(sum(server, "in_" + format)).containsExactly("{\"n\":2,\"most\":8}");
      }
      replaceAndUnload(server);
      assertThat(sum(server, "in_parquet")).containsExactly("{\"n\":2,\"most\":8}");
    }
  }

  private void replaceAndUnload(Server server) throws Exception {
    Path jar =
        Jar.builtIn("sqlrec.connector.fs")
            .header("Bundle-Version", "9")
            .writeTo(folder.resolve("new.jar"));
    assertThat(server.run("INSTALL BUNDLE '" + jar + "';\nFLUSH")).contains(" is live");
    eventually(
        () ->
            assertThat(server.select("SHOW BUNDLES"))
                .filteredOn(row -> !row.contains("\"active\""))
                .isEmpty());
  }

  private Path parquet(String name) throws IOException {
    Schema schema = Schema.of(new Field("id", DataType.INTEGER));
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    new FileSystemConnector()
        .path(file.toString(), Settings.of(Map.of()))
        .writeRows(
            schema,
            Map.of("format", "parquet"),
            false,
            out -> out.accept(Rows.table(schema, List.of(List.of(7), List.of(8)))));
    return file;
  }

  private static String table(String name, String path, String format) {
    return "CREATE TABLE %s (id INT) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = '%s')"
        .formatted(name, path, format);
  }

  private static List<String> sum(Server server, String table) throws Exception {
    return server.select("SELECT COUNT(*) AS n, MAX(id) AS most FROM " + table);
  }
}
