package sqlrec.itest.framework;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.test.common.annotation.InjectService;
import org.osgi.test.junit5.service.ServiceExtension;
import sqlrec.api.Settings;
import sqlrec.api.SqlText;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.EngineStarter;
import sqlrec.api.engine.Session;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;

/** One statement down each road that loads or generates classes, since loaders differ in Felix. */
@ExtendWith(ServiceExtension.class)
class EngineIT {
  private static final String GOODS =
      """
      CREATE TABLE goods (
        sku INT, brand STRING, price INT, PRIMARY KEY (sku) NOT ENFORCED
      ) WITH ('connector' = 'filesystem');
      INSERT INTO goods VALUES (1, 'ash', 30), (2, 'ash', 10), (3, 'elm', 20);
      """;
  private static final String PRICE_FUNCTION =
      """
      CREATE SQL FUNCTION price_of;
      DEFINE INPUT TABLE wanted (sku INT);
      CACHE TABLE priced AS
      SELECT goods.sku, goods.price FROM wanted JOIN goods ON goods.sku = wanted.sku;
      RETURN priced;
      """;

  @InjectService(timeout = 10_000)
  EngineStarter starter;

  private Settings settings;
  private Engine engine;

  @BeforeEach
  void start(@TempDir Path data) {
    settings = Settings.of(Map.of("SQLREC_DATA_DIR", data.toString()));
    engine = starter.start(settings);
  }

  @AfterEach
  void stop() {
    engine.close();
  }

  @Test
  void aCompiledQueryRuns() {
    assertThat(
            run("SELECT n * 2, UPPER(s) FROM (VALUES (1, 'é'), (2, 'ü')) AS t (n, s) WHERE n > 1"))
        .containsExactly("[4, Ü]");
  }

  @Test
  void aFilesystemTableIsCreatedWrittenAndRead() {
    assertThat(run(GOODS + "SELECT brand, SUM(price) FROM goods GROUP BY brand ORDER BY brand"))
        .containsExactly("[ash, 40]", "[elm, 20]");
  }

  @Test
  void aWindowFunctionRuns() {
    String query =
        "SELECT sku, RANK() OVER (PARTITION BY brand ORDER BY price) FROM goods ORDER BY sku";

    assertThat(run(GOODS + query)).containsExactly("[1, 2]", "[2, 1]", "[3, 1]");
  }

  @Test
  void aSetOperationFallsBackToEnumerable() {
    String query = "SELECT sku FROM goods WHERE price > 15 INTERSECT SELECT sku + 1 FROM goods";

    assertThat(run(GOODS + query)).containsExactly("[3]");
    assertThat(run("EXPLAIN " + query)).anyMatch(line -> line.contains("INTERSECT [fallback]"));
  }

  @Test
  void anAggregateOfTwoColumnsRuns() {
    String query = "SELECT brand, ARG_MAX(sku, price) FROM goods GROUP BY brand ORDER BY brand";

    assertThat(run(GOODS + query)).containsExactly("[ash, 1]", "[elm, 3]");
  }

  @Test
  void functionsThatCalciteTranslatesFindTheirLibraries() {
    String query =
        """
        SELECT JSON_VALUE(document, '$.a'), EXTRACT(YEAR FROM sold)
        FROM (VALUES ('{"a": "b"}', DATE '2024-02-29'), ('{"a": 7}', DATE '1999-12-31'))
          AS t (document, sold)
        """;

    assertThat(run(query)).containsExactly("[b, 2024]", "[7, 1999]");
  }

  @Test
  void aSqlFunctionIsCalled() {
    String call = "CACHE TABLE one AS SELECT 3 AS sku; CALL price_of(one)";

    assertThat(run(GOODS + PRICE_FUNCTION + call)).containsExactly("[3, 20]");
  }

  @Test
  void anApiAnswersAfterARestart() throws Exception {
    run(GOODS + PRICE_FUNCTION + "CREATE API prices WITH price_of");
    engine.close();
    engine = starter.start(settings);
    run("INSERT INTO goods VALUES (2, 'ash', 15)");

    ApiRequest request = engine.request("prices");
    Table wanted = new TableBuilder(request.inputs().getFirst().schema(), 1).addRow(2).build();
    try (ExecutorService loop = Executors.newSingleThreadExecutor()) {
      CompletableFuture<ApiRequest.Result> result =
          loop.submit(() -> request.run(List.of(wanted), Map.of(), Map.of(), loop)).get();

      assertThat(rows(result.get(60, SECONDS).table())).containsExactly("[2, 15]");
    }
  }

  /** Gives the rows of the script's last statement. */
  private List<String> run(String script) {
    try (Session session = engine.openSession(Map.of(), Map.of())) {
      return rows(
          session.split(SqlText.of(script)).stream().map(session::execute).toList().getLast());
    }
  }

  private static List<String> rows(Table table) {
    return IntStream.range(0, table.rowCount())
        .mapToObj(row -> Arrays.toString(table.row(row)))
        .toList();
  }
}
