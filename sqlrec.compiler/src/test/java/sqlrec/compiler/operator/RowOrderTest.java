package sqlrec.compiler.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.compiler.operator.order.CellOrder;
import sqlrec.compiler.operator.order.RowOrder;

class RowOrderTest {
  private static final Schema SCHEMA =
      Schema.of(
          new Field("narrow", DataType.BIGINT),
          new Field("wide", DataType.BIGINT),
          new Field("middle", DataType.BIGINT),
          new Field("real", DataType.DOUBLE),
          new Field("text", DataType.VARCHAR),
          new Field("spread", DataType.BIGINT),
          new Field("score", DataType.DOUBLE));
  private static final List<List<Object>> CELLS =
      List.of(
          Arrays.asList(null, 1L, 2L, 3L),
          Arrays.asList(null, Long.MIN_VALUE, -1L, 0L, Long.MAX_VALUE),
          Arrays.asList(0L, 1L << 40, 1L << 55),
          Arrays.asList(null, Double.NEGATIVE_INFINITY, -1.5, -0.0, 0.0, 1e-300, Double.NaN),
          Arrays.asList(null, "", "a", "ab", "\uFFFD", "🍵"),
          List.of(new Random(1).longs(1000, -5000, 5000).boxed().toArray()),
          List.of(new Random(2).doubles(200, -1, 10).boxed().toArray()));

  @Test
  void packedSortEqualsStableSortByComparison() {
    Random random = new Random(11);
    for (int round = 0; round < 500; round++) {
      TableBuilder builder = new TableBuilder(SCHEMA, 0);
      for (int row = random.nextInt(300); row > 0; row--) {
        builder.addRow(
            CELLS.stream().map(cells -> cells.get(random.nextInt(cells.size()))).toArray());
      }
      Table table = builder.build();
      List<RowOrder.Key> keys =
          random
              .ints(random.nextInt(5), 0, SCHEMA.size())
              .mapToObj(
                  column -> new RowOrder.Key(column, random.nextBoolean(), random.nextBoolean()))
              .toList();
      Comparator<Integer> reference =
          keys.stream()
              .map(key -> comparator(table, key))
              .reduce((left, right) -> 0, Comparator::thenComparing);

      int[] expected =
          IntStream.range(0, table.rowCount())
              .boxed()
              .sorted(reference)
              .mapToInt(row -> row)
              .toArray();
      int limit = random.nextInt(table.rowCount() + 1);
      assertThat(new RowOrder(keys).sort(table, () -> {}))
          .as("round %d by %s", round, keys)
          .isEqualTo(expected);
      assertThat(Arrays.copyOf(new RowOrder(keys).sort(table, limit, () -> {}), limit))
          .as("the first %d of round %d by %s", limit, round, keys)
          .isEqualTo(Arrays.copyOf(expected, limit));
    }
  }

  @Test
  void textIsOrderedByCodePoint() {
    assertThat(CellOrder.compare("\uFFFD", "🍵")).isNegative();
  }

  private static Comparator<Integer> comparator(Table table, RowOrder.Key key) {
    Comparator<Object> values =
        key.descending() ? (left, right) -> CellOrder.compare(right, left) : CellOrder::compare;
    return Comparator.comparing(
        table.column(key.column())::get,
        key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
  }
}
