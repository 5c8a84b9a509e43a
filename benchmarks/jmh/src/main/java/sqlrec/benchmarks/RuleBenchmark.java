package sqlrec.benchmarks;

import java.io.IOException;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;

/**
 * One request that fills a page under two rules: no brand twice in a window, and an advert in each.
 * No candidate is an advert, which is the worst case: each place tries them all.
 */
public class RuleBenchmark extends Timed {
  private static final int PAGE = 20;
  private static final int WINDOW = 5;
  private static final int WINDOWS = PAGE - WINDOW + 1;

  @Param({"300", "3000"})
  public int candidates;

  private EmbeddedEngine engine;
  private String[] brands;
  private String[] kinds;
  private Table items;

  @Setup
  public void start() throws IOException {
    Random random = new Random(2);
    brands = random.ints(candidates, 0, 12).mapToObj(n -> "brand" + n).toArray(String[]::new);
    kinds = random.ints(candidates, 0, 3).mapToObj(n -> "kind" + n).toArray(String[]::new);
    TableBuilder rows =
        new TableBuilder(
            Schema.of(
                new Field("id", DataType.INTEGER),
                new Field("brand", DataType.VARCHAR),
                new Field("kind", DataType.VARCHAR)),
            candidates);
    for (int i = 0; i < candidates; i++) {
      rows.addRow(i, brands[i], kinds[i]);
    }
    items = rows.build();
    engine =
        EmbeddedEngine.serving(
            """
        DEFINE INPUT TABLE items (id INT, brand STRING, kind STRING);
        CACHE TABLE rules AS
        SELECT %d AS window_size, 1 AS window_start, %d AS window_num, 1 AS diversity_num, 1.0 AS weight, v.*
        FROM (VALUES ('brand', '', '<='), ('kind', 'advert', '>=')) AS v(diversity_column, diversity_value, op);
        RETURN CALL rule_diversity(items, rules, '%d')"""
                .formatted(WINDOW, WINDOWS, PAGE));
  }

  @TearDown
  public void stop() throws IOException {
    engine.close();
  }

  @Benchmark
  public Table sql() throws InterruptedException {
    return engine.call(items);
  }

  /** Counts each window again for each candidate. */
  @Benchmark
  public int[] plain() {
    int[] page = new int[PAGE];
    boolean[] used = new boolean[candidates];
    for (int place = 0; place < PAGE; place++) {
      int best = -1;
      int fewest = Integer.MAX_VALUE;
      for (int row = 0; row < candidates && fewest > 0; row++) {
        page[place] = row;
        int misses = used[row] ? Integer.MAX_VALUE : misses(page, place);
        if (misses < fewest) {
          fewest = misses;
          best = row;
        }
      }
      page[place] = best;
      used[best] = true;
    }
    return page;
  }

  private int misses(int[] page, int place) {
    int misses = 0;
    int commonest = 0;
    boolean hasAdvert = false;
    for (int start = place; start >= Math.max(0, place - WINDOW + 1); start--) {
      int same = 0;
      for (int other = start; other <= place; other++) {
        same += brands[page[other]].equals(brands[page[start]]) ? 1 : 0;
      }
      commonest = Math.max(commonest, same);
      hasAdvert |= kinds[page[start]].equals("advert");
      if (start < WINDOWS) {
        misses += commonest - 1 + (hasAdvert ? 0 : 1);
      }
    }
    return misses;
  }
}
