package sqlrec.udf.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

class SeenIntegersTest {
  private static final Schema IDS = Schema.of(new Field("id", DataType.BIGINT));

  @Test
  void exactlyTheSeenIdsAreDropped() {
    Random random = new Random(17);
    for (int round = 0; round < 1000; round++) {
      long[] ids = random.longs(2 + random.nextInt(60)).toArray();
      ids[0] = 0;
      ids[1] = 1;
      long[] seen = random.ints(random.nextInt(40), 0, ids.length).mapToLong(i -> ids[i]).toArray();
      Table input = new Table(IDS, new Column[] {column(ids)}, ids.length);

      Table kept = new SeenIntegers(column(seen)).dropFrom(input, input.column(0));

      assertThat(IntStream.range(0, kept.rowCount()).mapToLong(kept.column(0)::getLong).toArray())
          .isEqualTo(
              Arrays.stream(ids)
                  .filter(id -> Arrays.stream(seen).noneMatch(s -> s == id))
                  .toArray());
    }
  }

  private static Column column(long[] ids) {
    return Column.ofLongs(DataType.BIGINT, ids, null, ids.length);
  }
}
