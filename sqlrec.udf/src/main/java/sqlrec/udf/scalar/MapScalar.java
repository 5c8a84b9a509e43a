package sqlrec.udf.scalar;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.udf.support.Refusals;

/** Functions of maps. Of two equal keys, the later one's value is kept. */
public enum MapScalar implements Family {
  MAP_KEYS,
  MAP_VALUES,
  MAP_ENTRIES,
  MAP_FROM_ARRAYS,
  MAP_UNION;

  @Override
  public ScalarCall declare(Signature call) {
    return switch (this) {
      case MAP_KEYS ->
          call.takes(call.map(0))
              .gives(DataType.array(call.map(0).key()), a -> new ArrayList<>(a.map(0).keySet()));
      case MAP_VALUES ->
          call.takes(call.map(0))
              .gives(
                  DataType.array(call.map(0).element()), a -> new ArrayList<>(a.map(0).values()));
      case MAP_ENTRIES ->
          call.takes(call.map(0))
              .gives(DataType.array(DataType.row(call.map(0).parts())), a -> entries(a.map(0)));
      case MAP_FROM_ARRAYS ->
          call.takes(call.array(0), call.array(1))
              .gives(
                  DataType.map(call.array(0).element(), call.array(1).element()),
                  a -> zip(a.list(0), a.list(1)));
      case MAP_UNION -> {
        DataType common =
            IntStream.range(0, call.count())
                .mapToObj(call::map)
                .reduce(call.map(0), Elements::commonType);
        yield call.takes(common).andMore(common).gives(common, MapScalar::union);
      }
    };
  }

  private static List<?> entries(Map<?, ?> map) {
    List<List<?>> entries = new ArrayList<>(map.size());
    map.forEach((key, value) -> entries.add(Arrays.asList(key, value)));
    return entries;
  }

  private static Map<?, ?> zip(List<?> keys, List<?> values) {
    if (keys.size() != values.size()) {
      throw Refusals.badValue(
          "the arrays differ in length: " + keys.size() + " and " + values.size());
    }
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      map.put(keys.get(i), values.get(i));
    }
    return map;
  }

  private static Map<?, ?> union(Cells cells) {
    Map<@Nullable Object, @Nullable Object> union = new LinkedHashMap<>();
    for (int i = 0; i < cells.count(); i++) {
      union.putAll(cells.map(i));
    }
    return union;
  }
}
