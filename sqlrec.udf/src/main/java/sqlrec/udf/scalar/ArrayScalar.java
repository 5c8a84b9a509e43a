package sqlrec.udf.scalar;

import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.BOOLEAN;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.VARCHAR;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Values;

/** Functions of arrays. Positions start at 1, and a NULL element equals another. */
public enum ArrayScalar implements Family {
  ARRAY_APPEND,
  ARRAY_PREPEND,
  ARRAY_CONCAT,
  ARRAY_DISTINCT,
  ARRAY_UNION,
  ARRAY_EXCEPT,
  ARRAY_INTERSECT,
  ARRAY_POSITION,
  ARRAY_REMOVE,
  ARRAY_REVERSE,
  ARRAY_SLICE,
  ARRAY_SORT,
  ARRAY_MIN,
  ARRAY_MAX,
  ARRAY_JOIN;

  @Override
  public ScalarCall declare(Signature call) {
    DataType array = call.array(0);
    return switch (this) {
      case ARRAY_APPEND ->
          withElement(call, (list, element) -> concat(list, Collections.singletonList(element)));
      case ARRAY_PREPEND ->
          withElement(call, (list, element) -> concat(Collections.singletonList(element), list));
      case ARRAY_REMOVE -> withElement(call, ArrayScalar::without);
      case ARRAY_POSITION ->
          call.takesArrayAndElement()
              .gives(INTEGER, a -> Elements.indexOf(a.list(0), a.value(1)) + 1);
      case ARRAY_CONCAT -> {
        DataType common =
            IntStream.range(0, call.count())
                .mapToObj(call::array)
                .reduce(array, Elements::commonType);
        yield call.takes(common)
            .andMore(common)
            .gives(common, a -> concat(Arrays.copyOf(a.values(), a.count(), List[].class)));
      }
      case ARRAY_DISTINCT -> call.takes(array).gives(array, a -> distinct(a.list(0), List.of()));
      case ARRAY_UNION ->
          call.takesTwoArrays()
              .givesFirstType(a -> distinct(concat(a.list(0), a.list(1)), List.of()));
      case ARRAY_EXCEPT ->
          call.takesTwoArrays().givesFirstType(a -> distinct(a.list(0), a.list(1)));
      case ARRAY_INTERSECT ->
          call.takesTwoArrays()
              .givesFirstType(a -> distinct(a.list(0), distinct(a.list(0), a.list(1))));
      case ARRAY_REVERSE ->
          call.takes(array).gives(array, a -> new ArrayList<>(a.list(0).reversed()));
      case ARRAY_SLICE ->
          call.takes(array, BIGINT)
              .optionally(BIGINT)
              .gives(array, a -> slice(a.list(0), a.whole(1), a.whole(2, -1)));
      case ARRAY_SORT -> {
        Comparator<Object> order = order(call);
        yield call.takes(array)
            .optionally(BOOLEAN, BOOLEAN)
            .gives(
                array,
                a ->
                    sorted(
                        a.list(0),
                        a.flag(1, true) ? order : order.reversed(),
                        a.flag(2, a.flag(1, true))));
      }
      case ARRAY_MIN, ARRAY_MAX -> {
        Comparator<Object> order = this == ARRAY_MIN ? order(call) : order(call).reversed();
        yield call.takes(array)
            .gives(
                array.element(),
                a -> a.list(0).stream().filter(Objects::nonNull).min(order).orElse(null));
      }
      case ARRAY_JOIN ->
          call.takes(array, VARCHAR)
              .optionally(VARCHAR)
              .gives(VARCHAR, a -> join(a, array.element()));
    };
  }

  /** A function of an array and an element, which may be NULL, that gives an array. */
  private static ScalarCall withElement(
      Signature call, BiFunction<List<?>, @Nullable Object, List<?>> body) {
    return call.takesArrayAndElement()
        .seesNulls()
        .givesFirstType(a -> a.orNull(0) == null ? null : body.apply(a.list(0), a.orNull(1)));
  }

  private static List<?> concat(List<?>... lists) {
    List<@Nullable Object> all = new ArrayList<>();
    for (List<?> list : lists) {
      all.addAll(list);
    }
    return all;
  }

  private static List<?> without(List<?> list, @Nullable Object unwanted) {
    List<@Nullable Object> kept = new ArrayList<>(list);
    kept.removeIf(element -> Objects.equals(Elements.key(element), Elements.key(unwanted)));
    return kept;
  }

  /** The first occurrence of each element that is not among the excluded. */
  private static List<?> distinct(List<?> list, List<?> excluded) {
    Set<@Nullable Object> seen = Elements.keys(excluded);
    List<@Nullable Object> kept = new ArrayList<>();
    for (Object element : list) {
      if (seen.add(Elements.key(element))) {
        kept.add(element);
      }
    }
    return kept;
  }

  /** Both ends are included. A negative one counts from the last element, and 0 means the first. */
  private static List<?> slice(List<?> list, long start, long end) {
    long first = Math.max(1, start < 0 ? start + list.size() + 1 : start);
    long last = Math.min(list.size(), end < 0 ? end + list.size() + 1 : Math.max(1, end));
    return first > last ? List.of() : list.subList((int) first - 1, (int) last);
  }

  private static List<?> sorted(List<?> list, Comparator<Object> order, boolean nullsFirst) {
    List<Object> values = new ArrayList<>(list.size());
    for (Object element : list) {
      if (element != null) {
        values.add(element);
      }
    }
    values.sort(order);
    List<?> nulls = Arrays.asList(new Object[list.size() - values.size()]);
    return nullsFirst ? concat(nulls, values) : concat(values, nulls);
  }

  @SuppressWarnings("unchecked") // The cells of every other kind are comparable.
  private static Comparator<Object> order(Signature call) {
    return switch (call.array(0).element().kind()) {
      case ARRAY, MAP, ROW, VARBINARY ->
          throw call.misfit(0, "an array of numbers, strings, booleans or times");
      case VARCHAR -> (a, b) -> CodePoints.compare((String) a, (String) b);
      default -> (a, b) -> ((Comparable<Object>) a).compareTo(b);
    };
  }

  private static String join(Cells cells, DataType elementType) {
    CodePoints.checkLength(
        (double) cells.list(0).size() * (cells.text(1).length() + cells.text(2, "").length()));
    StringJoiner joined = new StringJoiner(cells.text(1));
    for (Object element : cells.list(0)) {
      if (element != null) {
        joined.add(Values.text(element, elementType));
      } else if (cells.count() > 2) {
        joined.add(cells.text(2));
      }
    }
    return joined.toString();
  }
}
