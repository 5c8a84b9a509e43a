package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.itest.Shell.Outcome;
import sqlrec.testkit.server.TestServer;

/** A pipeline kept as a folder of SQL: checked, applied, and served as it is. */
@Timeout(120)
class SqlFolderTest {
  private static final String CALLER =
      """
      CREATE API home WITH home;
      CREATE SQL FUNCTION home;
      CACHE TABLE picked AS CALL pick();
      RETURN SELECT %s FROM picked;
      """;
  private static final String CALLEE = "CREATE SQL FUNCTION pick;\nRETURN SELECT %s;\n";

  @TempDir Path folder;

  @Test
  void checkPrintsEveryErrorAndFullScanWithNoStoreReachable() throws Exception {
    Shell shell = Shell.in(folder).with("REDIS_URL", "redis://127.0.0.1:" + TestServer.freePort());
    shell.write(
        "sql/a.sql",
        """
        CREATE TABLE goods (sku INT, price INT, PRIMARY KEY (sku) NOT ENFORCED)
        WITH ('connector' = 'redis', 'url' = '${REDIS_URL}');
        CREATE SQL FUNCTION cheap;
        RETURN SELECT sku FROM goods WHERE price < 5;
        CREATE API cheap WITH cheap;
        """);

    Outcome doubtful = shell.sqlrec("check", "sql");

    assertThat(doubtful.out()).hasLineCount(1).contains("a.sql:4:1:", "full scan of `goods`");
    assertThat(doubtful.exitCode()).isZero();

    shell.write(
        "sql/b.sql",
        """
        CREATE SQL FUNCTION typos;
        CACHE TABLE one AS SELECT prize FROM goods;
        CACHE TABLE two AS SELECT sku FROM good;
        RETURN;
        """);
    shell.write("sql/more/c.sql", "CREATE API WITH;\nCREATE API lost WITH nothing;\n");

    Outcome broken = shell.sqlrec("check", "sql");

    assertThat(broken.out().lines())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("sql/a.sql:4:1: warning"),
            line -> assertThat(line).startsWith("sql/b.sql:2:27: error").contains("`prize`"),
            line -> assertThat(line).startsWith("sql/b.sql:3:36: error").contains("`good`"),
            line -> assertThat(line).startsWith("sql/more/c.sql:1:12: error"),
            line -> assertThat(line).startsWith("sql/more/c.sql:2:1: error").contains("`nothing`"));
    assertThat(broken.exitCode()).isOne();
  }

  @Test
  void applyChangesAllOrNothingAndADryRunNothing() throws Exception {
    Shell shell = Shell.in(folder);
    shell.write("sql/caller.sql", CALLER.formatted("sku"));
    shell.write("sql/pick.sql", CALLEE.formatted("1 AS sku"));
    try (Server server = new Server(shell)) {
      String url = "--url=" + server.address();

      assertThat(shell.sqlrec("apply", "sql", url).out().lines())
          .containsExactly(
              "create API home",
              "create SQL FUNCTION home",
              "create SQL FUNCTION pick",
              "3 change(s) applied");
      assertThat(server.rows("home", "{}")).isEqualTo("[{\"sku\":1}]");

      shell.write("sql/extra.sql", "CREATE API extra WITH pick;");
      shell.write("sql/pick.sql", CALLEE.formatted("2 AS item"));
      Outcome refused = shell.sqlrec("apply", "sql", url);

      assertThat(refused.err()).contains("caller.sql:4:15", "`sku`");
      assertThat(refused.exitCode()).isOne();

      shell.write("sql/caller.sql", CALLER.formatted("item"));

      assertThat(shell.sqlrec("apply", "sql", url, "--dry-run").out().lines())
          .containsExactly(
              "replace SQL FUNCTION home",
              "create API extra",
              "replace SQL FUNCTION pick",
              "3 change(s) would be applied");
      assertThat(server.rows("home", "{}")).isEqualTo("[{\"sku\":1}]");
      assertThat(server.run("SHOW APIS")).doesNotContain("extra");

      assertThat(shell.sqlrec("apply", "sql", url).exitCode()).isZero();
      assertThat(server.rows("home", "{}")).isEqualTo("[{\"item\":2}]");
      assertThat(server.rows("extra", "{}")).isEqualTo("[{\"item\":2}]");
    }
  }

  @Test
  void aSchemaFolderIsServedAndReadAgainOnFlushUnlessItIsBroken() throws Exception {
    Shell shell = Shell.in(folder).with("SQL_SCHEMA_DIR", "sql").with("PICKED", "7");
    shell.write("sql/caller.sql", CALLER.formatted("sku"));
    shell.write("sql/parts/pick.SQL", CALLEE.formatted("${PICKED} AS sku"));
    try (Server server = new Server(shell)) {
      assertThat(server.rows("home", "{}")).isEqualTo("[{\"sku\":7}]");
      assertThat(server.attempt("DROP API home")).contains("SQL_SCHEMA_DIR");

      shell.write("sql/parts/pick.SQL", CALLEE.formatted("8 AS sku"));
      server.run("FLUSH");
      assertThat(server.rows("home", "{}")).isEqualTo("[{\"sku\":8}]");

      shell.write("sql/parts/pick.SQL", CALLEE.formatted("9 +"));
      assertThat(server.attempt("FLUSH")).contains("pick.SQL:2:");
      assertThat(server.rows("home", "{}")).isEqualTo("[{\"sku\":8}]");
    }

    Outcome restart = shell.sqlrec("server");

    assertThat(restart.err()).hasLineCount(1).contains("pick.SQL:2:");
    assertThat(restart.exitCode()).isOne();
  }
}
