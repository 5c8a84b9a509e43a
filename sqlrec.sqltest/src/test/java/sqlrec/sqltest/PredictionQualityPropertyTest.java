package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TableBuilder;

class PredictionQualityPropertyTest {
  private static final Schema SCORED =
      Schema.of(
          new Field("g", DataType.INTEGER),
          new Field("label", DataType.BOOLEAN),
          new Field("p", DataType.DOUBLE));

  @Test
  void bothAggregatesAgreeWithTheirDefinitionsInPlainSql(@TempDir Path folder) {
    Random random = new Random(3);
    TableBuilder rows = new TableBuilder(SCORED, 0);
    for (int row = 0; row < 20_000; row++) {
      double probability = (1 + random.nextInt(19)) / 20.0;
      rows.addRow(
          random.nextInt(100),
          random.nextInt(20) == 0 ? null : random.nextDouble() < probability,
          random.nextInt(20) == 0 ? null : probability);
    }
    try (TestEngine engine = new TestEngine(folder);
        Client client = engine.connect()) {
      client.session().cache("scored", rows.build());

      assertClose(
          client.rows("SELECT auc(label, p) FROM scored GROUP BY g ORDER BY g"),
          client.rows(
              """
              SELECT AVG((SIGN(a.p - b.p) + 1) / 2) FROM scored AS a JOIN scored AS b ON a.g = b.g
              WHERE a.label AND NOT b.label GROUP BY a.g ORDER BY a.g
              """));
      assertClose(
          client.rows("SELECT log_loss(label, p) FROM scored GROUP BY g ORDER BY g"),
          client.rows(
              """
              SELECT AVG(-LN(CASE WHEN label THEN p WHEN NOT label THEN 1 - p END))
              FROM scored GROUP BY g ORDER BY g
              """));
    }
  }

  private static void assertClose(
      List<List<@Nullable Object>> actual, List<List<@Nullable Object>> expected) {
    assertThat(numbers(actual)).hasSize(100).containsExactly(numbers(expected), within(1e-12));
  }

  private static double[] numbers(List<List<@Nullable Object>> rows) {
    return rows.stream().mapToDouble(row -> Double.parseDouble(row.getFirst() + "")).toArray();
  }
}
