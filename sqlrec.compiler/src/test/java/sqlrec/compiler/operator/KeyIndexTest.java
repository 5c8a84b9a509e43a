package sqlrec.compiler.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.compiler.operator.key.DistinctInGroups;
import sqlrec.compiler.operator.key.KeyIndex;

class KeyIndexTest {
  private static final List<DataType> TYPES =
      List.of(DataType.BIGINT, DataType.DOUBLE, DataType.VARCHAR);

  private final Random random = new Random(7);

  @Test
  void keysAreNumberedInTheOrderFirstSeenAcrossBatches() {
    for (int round = 0; round < 200; round++) {
      List<DataType> types = randomTypes();
      KeyIndex index = new KeyIndex();
      Map<List<Object>, Integer> known = new HashMap<>();
      for (int batch = 0; batch < 4; batch++) {
        int size = random.nextInt(200);
        Column[] key = randomColumns(types, size);
        assertThat(index.find(key, size))
            .isEqualTo(
                IntStream.range(0, size)
                    .map(row -> known.getOrDefault(at(key, row), -1))
                    .toArray());
        assertThat(index.add(key, size))
            .isEqualTo(
                IntStream.range(0, size)
                    .map(row -> known.computeIfAbsent(at(key, row), _ -> known.size()))
                    .toArray());
        assertThat(index.size()).isEqualTo(known.size());
      }
    }
  }

  @Test
  void eachValuePassesOnceInEachGroup() {
    for (int round = 0; round < 200; round++) {
      List<DataType> types = randomTypes();
      DistinctInGroups distinct = new DistinctInGroups();
      Set<List<Object>> seen = new HashSet<>();
      for (int groupCount = 1; groupCount < 5; groupCount++) {
        int[] groups = random.ints(random.nextInt(200), 0, groupCount).toArray();
        Column[] value = randomColumns(types, groups.length);
        int[] rows = new int[groups.length];
        int count = distinct.firstRows(groups, groupCount, value, rows);
        assertThat(Arrays.copyOf(rows, count))
            .isEqualTo(
                IntStream.range(0, groups.length)
                    .filter(row -> seen.add(List.of(groups[row], at(value, row))))
                    .toArray());
      }
    }
  }

  private List<DataType> randomTypes() {
    return random.ints(1 + random.nextInt(2), 0, TYPES.size()).mapToObj(TYPES::get).toList();
  }

  private Column[] randomColumns(List<DataType> types, int size) {
    return types.stream().map(type -> randomColumn(type, size)).toArray(Column[]::new);
  }

  private Column randomColumn(DataType type, int size) {
    ColumnBuilder column = new ColumnBuilder(type, size);
    int range = 1 + random.nextInt(150);
    boolean hasNulls = random.nextBoolean();
    for (int row = 0; row < size; row++) {
      long number = random.nextInt(range);
      Object cell = type.equals(DataType.VARCHAR) ? ("v" + number).intern() : number * number;
      column.add(hasNulls && number == 1 ? null : cell);
    }
    return column.build();
  }

  private static List<Object> at(Column[] columns, int row) {
    return Arrays.stream(columns).map(column -> column.get(row)).toList();
  }
}
