package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sqlrec.api.SqlRecException;
import sqlrec.sqltest.RandomQueries.Query;
import sqlrec.sqltest.RandomQueries.Shape;

/** Our operators give the rows that stock Calcite gives, on random tables and queries. */
class OperatorPropertyTest {
  /** Enough for several batches, and for a top-n to discard rows on the way. */
  private static final int MANY = 10_000;

  private static final MathContext DIGITS = new MathContext(14);

  /** The sizes of {@code a} and {@code b}, and how many values their numbers are drawn from. */
  private record Sizes(int a, int b, int spread) {}

  private static final List<Sizes> SIZES =
      List.of(
          new Sizes(0, 5, 5),
          new Sizes(5, 0, 5),
          new Sizes(30, 20, 6),
          new Sizes(MANY, 12, 8),
          new Sizes(12, MANY / 2, 3000));

  private final StagedStore store = new StagedStore(Runnable::run);

  @ParameterizedTest
  @EnumSource(Shape.class)
  void rowsEqualThoseOfCalcite(Shape shape, @TempDir Path folder) throws SQLException {
    List<String> differences = new ArrayList<>();
    int rowsSeen = 0;
    try (TestEngine engine = new TestEngine(folder, store);
        Client stored = engine.connect();
        Client cached = engine.connect();
        CalciteOracle calcite = new CalciteOracle(store, "a", "b")) {
      // With its key, b is joined by lookups.
      stored.runScript(
          """
          CREATE TABLE a (%1$s) WITH ('connector' = 'staged');
          CREATE TABLE b (%1$s, PRIMARY KEY (i) NOT ENFORCED) WITH ('connector' = 'staged')
          """
              .formatted(RandomQueries.COLUMNS));
      for (int seed : Dice.seeds(12).toArray()) {
        Dice dice = new Dice(seed);
        Query query = new RandomQueries(dice).next(shape);
        try (PreparedStatement oracle = calcite.prepare(query.sql())) {
          for (Sizes sizes : SIZES) {
            store.set("a", RandomQueries.rows(dice, sizes.a(), sizes.spread()));
            store.set("b", RandomQueries.rows(dice, sizes.b(), sizes.spread()));
            Client client = dice.oneIn(2) ? stored : cached;
            cached.runScript(
                "CACHE TABLE a AS SELECT * FROM `default`.a; CACHE TABLE b AS SELECT * FROM `default`.b");
            List<String> expected = printed(CalciteOracle.rows(oracle), query);
            String difference = difference(expected, client, query);
            rowsSeen += expected.size();
            if (difference != null) {
              differences.add(
                  "seed %d, %s: %s%n  %s".formatted(seed, sizes, query.sql(), difference));
              break;
            }
          }
        }
      }
    }
    assertThat(differences).withFailMessage(() -> String.join("\n", differences)).isEmpty();
    assertThat(rowsSeen).isPositive();
  }

  private static @Nullable String difference(List<String> expected, Client client, Query query) {
    List<String> actual;
    try {
      actual = printed(client.rows(query.sql()), query);
    } catch (SqlRecException failure) {
      return "fails: " + failure.getMessage();
    }
    int row = 0;
    while (row < Math.min(expected.size(), actual.size())
        && expected.get(row).equals(actual.get(row))) {
      row++;
    }
    return actual.equals(expected)
        ? null
        : "from row %d we give %s and Calcite %s"
            .formatted(
                row,
                actual.stream().skip(row).limit(3).toList(),
                expected.stream().skip(row).limit(3).toList());
  }

  private static List<String> printed(List<List<@Nullable Object>> rows, Query query) {
    Stream<String> lines =
        rows.stream()
            .map(row -> row.stream().map(OperatorPropertyTest::printed).toList().toString());
    return (query.ordered() ? lines : lines.sorted()).toList();
  }

  /** Numbers compare by value, since our sums and averages have wider types. */
  private static String printed(@Nullable Object cell) {
    return cell instanceof Number number
        ? new BigDecimal(number.toString(), DIGITS).stripTrailingZeros().toPlainString()
        : String.valueOf(cell);
  }
}
