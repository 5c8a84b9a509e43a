package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.itest.BundleFixture.eventually;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LiveReloadTest {
  private static final String SCRIPT =
      "CREATE SQL FUNCTION f; RETURN SELECT %s AS n; CREATE API a WITH f;";

  @Test
  void aChangedFileIsPickedUpAndABrokenOneIsReportedAndLeftOut(@TempDir Path folder)
      throws Exception {
    Shell shell = Shell.in(folder).with("SQL_SCHEMA_DIR", "schema");
    shell.write("schema/a.sql", SCRIPT.formatted("1"));
    try (Server server = new Server(shell)) {
      server.run("CREATE OR REPLACE SQL FUNCTION f;\nRETURN SELECT 0 AS n");
      shell.write("schema/a.sql", SCRIPT.formatted("2"));
      eventually(() -> assertThat(server.rows("a", "{}")).isEqualTo("[{\"n\":2}]"));

      for (String broken : List.of("(", "nowhere")) {
        shell.write("schema/a.sql", SCRIPT.formatted(broken));
        eventually(
            () ->
                assertThat(Files.readString(folder.resolve("data/logs/sqlrec.log")))
                    .containsPattern(
                        "the last good definitions keep serving: .*"
                            + (broken.equals("(") ? "a.sql:1" : broken)));
        assertThat(server.rows("a", "{}")).isEqualTo("[{\"n\":2}]");
      }

      Files.delete(folder.resolve("schema/a.sql"));
      eventually(() -> assertThat(server.post("/api/v1/a", "{}").status()).isEqualTo(404));
    }
  }
}
