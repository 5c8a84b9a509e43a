package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.itest.Shell.Outcome;

/** Real Hive clients, each plain and with SASL, run one script against the packed server. */
@Tag("heavy")
@Timeout(900)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HiveClientsTest {
  private static final Path CLIENTS = Installation.HOME.resolve("sqlrec.itest/src/test/clients");
  private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin/java");
  private static final Path PYTHON = Path.of("python3");

  /** impyla's pages are the largest, at 10,240 rows. */
  private static final int ROWS = 25_000;

  /** It holds no emoji, because beeline's line reader drops them. */
  private static final String SCRIPT =
      """
      CREATE OR REPLACE SQL FUNCTION twice;
      DEFINE INPUT TABLE numbers (n INT);
      RETURN SELECT 'twice' AS what, n * 2 AS n FROM numbers;
      CACHE TABLE mine AS SELECT 21 AS n;
      CALL twice(mine);
      SELECT * FROM nowhere;
      SHOW TABLES;
      !tables
      !columns goods
      CACHE TABLE d AS SELECT * FROM (VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9) AS t (n);
      CACHE TABLE ids AS SELECT a.n + 10 * b.n + 100 * c.n + 1000 * e.n + 10000 * f.n AS id \
      FROM d a, d b, d c, d e, d f WHERE f.n < 3;
      CACHE TABLE sample AS SELECT 0 AS k, TRUE AS b, CAST(-1 AS TINYINT) AS t, \
      CAST(2 AS SMALLINT) AS s, 3 AS i, 9007199254740993 AS l, CAST(0.1 AS FLOAT) AS f, \
      CAST(2.5 AS DOUBLE) AS r, 'é推荐' AS v, 1.50 AS n, DATE '1970-01-03' AS dt, \
      TIME '00:00:01' AS tm, TIMESTAMP '1970-01-01 00:00:02' AS ts, X'616263' AS x, \
      ARRAY[1, 2] AS a, MAP['k', 1] AS m;
      SELECT 'row' AS what, id, sample.* FROM ids LEFT JOIN sample ON MOD(id, 3) = k WHERE id < %d;
      """
          .formatted(ROWS);

  private static final String SAMPLE =
      "\t0\ttrue\t-1\t2\t3\t9007199254740993\t0.1\t2.5\té推荐\t1.50\t2\t1000\t2000\t\"YWJj\"\t[1,2]\t{\"k\":1}";

  private final Set<String> fetched = new HashSet<>();
  private Shell shell;
  private Server server;

  @BeforeAll
  void startServer(@TempDir Path folder) throws Exception {
    shell = Shell.in(folder);
    server = new Server(shell);
    server.run(
        "CREATE TABLE goods (sku BIGINT, embedding ARRAY<FLOAT>, PRIMARY KEY (sku) NOT ENFORCED)");
    shell.write("script.sql", SCRIPT);
  }

  @AfterAll
  void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ";auth=noSasl"})
  void beeline(String options) throws Exception {
    verify(
        java(
            "hive-3",
            "org.apache.hive.beeline.BeeLine",
            "-u",
            "jdbc:" + server.thriftAddress() + "/default" + options,
            "--outputformat=tsv2",
            "--force=true",
            "--silent=true",
            "-f",
            "script.sql"));
  }

  @ParameterizedTest
  @CsvSource({
    "hive-3, org.apache.hive.jdbc.HiveDriver, ''",
    "hive-3, org.apache.hive.jdbc.HiveDriver, ;auth=noSasl",
    "hive-4, org.apache.hive.jdbc.HiveDriver, ''",
    "hive-4, org.apache.hive.jdbc.HiveDriver, ;auth=noSasl",
    "kyuubi, org.apache.kyuubi.jdbc.KyuubiHiveDriver, ''",
    "kyuubi, org.apache.kyuubi.jdbc.KyuubiHiveDriver, ;auth=noSasl"
  })
  void aJdbcDriver(String client, String driver, String options) throws Exception {
    String url = "jdbc:" + server.thriftAddress() + "/default" + options;
    Outcome outcome =
        java(client, CLIENTS.resolve("JdbcScript.java").toString(), driver, url, "script.sql");

    verify(outcome);
    assertThat(outcome.exitCode()).as(outcome.err()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"pyhive, PLAIN", "pyhive, NOSASL", "impyla, PLAIN", "impyla, NOSASL"})
  void aPythonClient(String client, String mechanism) throws Exception {
    String packages = shell.folder().resolve("python").toString();
    fetch(
        "python",
        PYTHON,
        "-m",
        "pip",
        "install",
        "--target",
        packages,
        "--requirement",
        CLIENTS.resolve("requirements.txt").toString());
    Outcome outcome =
        shell
            .with("PYTHONPATH", packages)
            .with("PYTHONUTF8", "1")
            .run(
                PYTHON,
                CLIENTS.resolve("dbapi_script.py").toString(),
                client,
                mechanism,
                String.valueOf(server.thriftAddress().getPort()),
                "script.sql");

    verify(outcome);
    assertThat(outcome.exitCode()).as(outcome.err()).isZero();
  }

  private void verify(Outcome outcome) throws Exception {
    List<String> lines = outcome.out().lines().toList();
    List<String> others = lines.stream().filter(line -> !line.startsWith("row\t")).toList();
    assertThat(others).as(outcome.err()).contains("twice\t42", "goods");
    assertThat(others)
        .filteredOn(line -> line.matches("goods|hive\tdefault\tgoods\tTABLE.*"))
        .as("SHOW TABLES, and the catalog call")
        .hasSize(2);
    assertThat(others)
        .anyMatch(line -> line.matches(".*embedding\t.*(ARRAY<FLOAT>|FLOAT ARRAY).*"));
    assertThat(outcome.err().lines().filter(line -> line.contains("exec error: ")))
        .isNotEmpty()
        .allMatch(line -> line.contains("nowhere"));

    Set<String> missing = new HashSet<>();
    for (int id = 0; id < ROWS; id++) {
      missing.add("row\t" + id + (id % 3 == 0 ? SAMPLE : "\tNULL".repeat(16)));
    }
    assertThat(
            lines.stream()
                .filter(line -> line.startsWith("row\t") && !missing.remove(line))
                .limit(3))
        .as("wrong or repeated rows")
        .isEmpty();
    assertThat(missing.stream().limit(3)).as(outcome.err()).isEmpty();
    BundleFixture.eventually(
        () -> assertThat(server.metric("sqlrec_session_active_count")).isZero());
  }

  private Outcome java(String client, String... arguments) throws Exception {
    Path jars = shell.folder().resolve(client);
    fetch(
        client,
        Installation.HOME.resolve("mvnw"),
        "--batch-mode",
        "--quiet",
        "--file",
        CLIENTS.resolve("pom.xml").toString(),
        "--activate-profiles",
        client,
        "dependency:copy-dependencies",
        "-DoutputDirectory=" + jars);
    List<String> line =
        new ArrayList<>(
            List.of(
                "-XX:TieredStopAtLevel=1",
                "-Dstdout.encoding=UTF-8",
                "-Duser.home=" + shell.folder(),
                "-Djline.terminal=none",
                "-cp"));
    try (Stream<Path> files = Files.list(jars)) {
      line.add(files.map(Path::toString).sorted().collect(Collectors.joining(File.pathSeparator)));
    }
    line.addAll(List.of(arguments));
    return shell.run(JAVA, line.toArray(String[]::new));
  }

  /**
   * Runs an installer once, with the caller's environment, which knows the way to the registries.
   */
  private void fetch(String client, Path installer, String... arguments) throws Exception {
    if (!fetched.contains(client)) {
      Outcome outcome =
          new Shell(shell.folder(), System.getenv())
              .with("JAVA_HOME", System.getProperty("java.home"))
              .run(installer, arguments);
      assertThat(outcome.exitCode()).as(outcome.out() + outcome.err()).isZero();
      fetched.add(client);
    }
  }
}
