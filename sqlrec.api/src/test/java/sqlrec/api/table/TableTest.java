package sqlrec.api.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TableTest {
  private static final Schema SCHEMA =
      Schema.of(
          new Field("id", DataType.INTEGER),
          new Field("score", DataType.DOUBLE),
          new Field("tag", DataType.VARCHAR));

  @Test
  void viewsOfViewsReadLikeCopies() {
    Random random = new Random(3);
    List<List<Object>> expected = new ArrayList<>();
    TableBuilder builder = new TableBuilder(SCHEMA, 0);
    for (int i = 0; i < 200; i++) {
      expected.add(
          Arrays.asList(
              i % 7 == 0 ? null : i, i % 5 == 0 ? null : i / 2.0, i % 3 == 0 ? null : "t" + i));
      builder.addRow(expected.getLast().toArray());
    }
    Table table = builder.build();
    for (int round = 0; round < 20; round++) {
      int[] picks = random.ints(150, 0, table.rowCount()).toArray();
      int start = random.nextInt(3);
      List<List<Object>> picked =
          Arrays.stream(picks).mapToObj(expected::get).toList().subList(start, 140);
      table = table.select(picks, picks.length).slice(start, 140);
      expected = new ArrayList<>(picked);
      if (round % 5 == 0) {
        table = Table.concat(SCHEMA, List.of(table, table));
        expected.addAll(picked);
      }
      assertThat(IntStream.range(0, table.rowCount()).mapToObj(table::row).map(Arrays::asList))
          .containsExactlyElementsOf(expected);
    }
  }

  @Test
  void missingColumnNamesTheNearestOne() {
    assertThat(SCHEMA.require("SCORE", "ranked")).isEqualTo(1);
    assertThatThrownBy(() -> SCHEMA.require("scroe", "ranked"))
        .hasMessage("no column `scroe` in `ranked`; did you mean `score`?");
    assertThatThrownBy(() -> SCHEMA.require("price", "ranked"))
        .hasMessage("no column `price` in `ranked`");
  }
}
