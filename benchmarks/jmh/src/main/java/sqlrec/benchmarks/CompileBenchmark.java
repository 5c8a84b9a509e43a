package sqlrec.benchmarks;

import java.io.IOException;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import sqlrec.api.table.Table;

/** One statement from text to a program. {@code EXPLAIN} does all of that, and runs nothing. */
@Warmup(iterations = 8, time = 1)
public class CompileBenchmark extends Timed {
  private static final Map<String, String> STATEMENTS =
      Map.of(
          "filter",
          "SELECT id, 2 * score + 1 AS boosted FROM items WHERE score > 0.5 AND brand <> 'x'",
          "join",
          "SELECT a.id, b.score FROM items a JOIN items b ON a.id = b.id ORDER BY b.score LIMIT 10",
          "aggregate",
          "SELECT brand, COUNT(*) AS n, MAX(score) AS best FROM items GROUP BY brand HAVING COUNT(*) > 1",
          "window",
          "SELECT id, score - AVG(score) OVER (PARTITION BY brand) AS lift FROM items");

  @Param({"filter", "join", "aggregate", "window"})
  public String statement;

  private EmbeddedEngine engine;

  @Setup
  public void start() throws IOException {
    engine = new EmbeddedEngine("");
    engine.execute("CACHE TABLE items AS SELECT 1 AS id, 'tea' AS brand, 0.5e0 AS score");
  }

  @TearDown
  public void stop() throws IOException {
    engine.close();
  }

  @Benchmark
  public Table compile() {
    return engine.execute("EXPLAIN " + STATEMENTS.get(statement));
  }
}
