package sqlrec.dialect.hive;

import static sqlrec.api.dialect.OwnFunction.strict;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.VARCHAR;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.TypeKind;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Texts;

/** Hive's functions on arrays, maps and structs. */
final class HiveCollections {
  private static final OwnFunction ITEM =
      Meanings.byTypes(
          "item",
          (collection, key) ->
              collection.kind() == TypeKind.MAP
                  ? strict(
                      collection.element(),
                      List.of(collection, collection.key()),
                      cells -> ((Map<?, ?>) cells[0]).get(cells[1]))
                  : strict(
                      Meanings.requireArray(collection).element(),
                      List.of(Meanings.requireArray(collection), BIGINT),
                      cells -> at((List<?>) cells[0], (Long) cells[1])));

  private static final OwnFunction ELEMENT_AT =
      Meanings.byTypes(
          "element_at",
          (collection, key) ->
              collection.kind() == TypeKind.MAP
                  ? ITEM.bind(List.of(collection, key))
                  : strict(
                      Meanings.requireArray(collection).element(),
                      List.of(Meanings.requireArray(collection), BIGINT),
                      cells -> {
                        List<?> list = (List<?>) cells[0];
                        long position = fromOne(cells[1]);
                        return at(list, position < 0 ? list.size() + position : position - 1);
                      }));

  private static final OwnFunction OR_EMPTY =
      Meanings.byType(
          "or_empty",
          type ->
              new ScalarCall(
                  type,
                  List.of(type),
                  false,
                  (_, cells) -> cells[0] == null ? List.of() : cells[0]));

  private static final OwnFunction NO_ARRAY =
      Meanings.byType("no_array", type -> strict(type, List.of(type), _ -> null));

  private static final OwnFunction SLICE =
      new OwnFunction(
          "slice",
          types -> {
            DataType array = Meanings.requireArray(Meanings.counted(types, 3, 3).getFirst());
            return strict(
                array,
                List.of(array, BIGINT, BIGINT),
                cells -> {
                  List<?> list = (List<?>) cells[0];
                  long position = fromOne(cells[1]);
                  if ((Long) cells[2] < 0) {
                    throw Meanings.badValue("the length is negative");
                  }
                  long start = position < 0 ? list.size() + position : position - 1;
                  int from = start < 0 ? list.size() : Math.clamp(start, 0, list.size());
                  return list.subList(
                      from, Math.clamp(Texts.sum(from, (Long) cells[2]), from, list.size()));
                });
          });

  private HiveCollections() {}

  static void addTo(Meanings meanings) {
    meanings
        .of(
            "ITEM",
            call -> call.argument(1) instanceof Term.Text ? call : ITEM.on(call.arguments()))
        .own(ELEMENT_AT)
        .own(SLICE)
        .of(
            "ARRAY, MAP",
            call ->
                call.count() == 0
                    ? empty(call.name())
                    : new Term.Call(call.name(), call.arguments(), false))
        .of("COLLECT_LIST, COLLECT_SET", call -> OR_EMPTY.on(call.taking(1, 1).renamed("COLLECT")))
        .of("MAP_KEYS, MAP_VALUES", OR_EMPTY::on)
        .of("ARRAY_CONTAINS", HiveCollections::contains)
        .of(
            "ARRAY_REMOVE",
            call ->
                Term.call(
                    "IF",
                    Term.call("IS NULL", call.argument(1)),
                    NO_ARRAY.on(call.argument(0)),
                    call))
        .of(
            "SIZE, CARDINALITY",
            call -> Term.call("COALESCE", call.renamed("CARDINALITY"), Term.number(-1)))
        .renamed("SORT_ARRAY", "ARRAY_SORT")
        .refused("ARRAY_SORT", "use sort_array")
        .refused("ARRAY_SLICE", "use slice")
        .of("NAMED_STRUCT", HiveCollections::namedStruct)
        .of(
            "STRUCT",
            call ->
                struct(IntStream.rangeClosed(1, call.count()).mapToObj(i -> "col" + i).toList())
                    .on(call.arguments()))
        .of(
            "EXPLODE, POSEXPLODE, INLINE, EXPLODE_OUTER, POSEXPLODE_OUTER",
            call -> {
              throw Term.refusal(call.name() + " within an expression", "use LATERAL VIEW");
            })
        .of(
            "$ROWS",
            call -> generator(Meanings.literal(call, 0)).on(call.taking(2, 2).argument(1)));
  }

  /** False for NULL. As a conjunction, it can still go to a store. */
  private static Term contains(Term.Call call) {
    Term result = call;
    for (Term argument : call.arguments()) {
      if (!(argument instanceof Term.Text || argument instanceof Term.Exact)) {
        result = Term.call("AND", result, Term.call("IS NOT NULL", argument));
      }
    }
    return result;
  }

  private static long fromOne(Object position) {
    if ((Long) position == 0) {
      throw Meanings.badValue("positions start at 1");
    }
    return (Long) position;
  }

  private static @Nullable Object at(List<?> list, long index) {
    return index < 0 || index >= list.size() ? null : list.get((int) index);
  }

  private static Term empty(String kind) {
    boolean isMap = kind.equals("MAP");
    DataType type = isMap ? DataType.map(VARCHAR, VARCHAR) : DataType.array(VARCHAR);
    return OwnFunction.of("empty_" + kind, type, List.of(), 0, _ -> isMap ? Map.of() : List.of())
        .on();
  }

  private static Term namedStruct(Term.Call call) {
    List<String> names = new ArrayList<>();
    List<Term> values = new ArrayList<>();
    for (int i = 0; i < Math.max(call.count(), 1); i += 2) {
      names.add(Meanings.literal(call, i));
      values.add(call.argument(i + 1));
    }
    return struct(names).on(values);
  }

  private static OwnFunction struct(List<String> names) {
    return new OwnFunction(
        "struct" + names,
        types ->
            new ScalarCall(
                DataType.row(
                    IntStream.range(0, names.size())
                        .mapToObj(i -> new Field(names.get(i), types.get(i)))
                        .toList()),
                types,
                false,
                (_, cells) -> Arrays.asList(cells.clone())));
  }

  /** The rows that a generator gives, as an array for UNNEST. */
  private static OwnFunction generator(String name) {
    boolean numbers = name.startsWith("POS");
    boolean isOuter = name.endsWith("_OUTER");
    return Meanings.byType(
        name,
        given -> {
          DataType type = given.kind() == TypeKind.MAP ? given : Meanings.requireArray(given);
          boolean spreads = name.startsWith("INLINE");
          if (spreads && (type.kind() == TypeKind.MAP || type.element().kind() != TypeKind.ROW)) {
            throw new SqlRecException(
                ErrorCode.INVALID, "expected an array of structs, not " + type);
          }
          List<Field> fields =
              new ArrayList<>(numbers ? List.of(new Field("pos", INTEGER)) : List.of());
          if (type.kind() == TypeKind.MAP) {
            fields.addAll(type.parts());
          } else {
            fields.addAll(
                spreads
                    ? type.element().parts()
                    : List.of(new Field(numbers ? "val" : "col", type.element())));
          }
          List<@Nullable Object> nulls = Collections.nCopies(fields.size(), null);
          return new ScalarCall(
              DataType.array(DataType.row(fields)),
              List.of(type),
              false,
              (_, cells) -> {
                List<?> rows =
                    spreads && cells[0] != null ? (List<?>) cells[0] : rowsOf(cells[0], numbers);
                return rows.isEmpty() && isOuter ? List.of(nulls) : rows;
              });
        });
  }

  private static List<?> rowsOf(@Nullable Object collection, boolean numbers) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    if (collection instanceof Map<?, ?> map) {
      map.forEach((key, value) -> rows.add(Arrays.asList(rows.size(), key, value)));
    } else if (collection instanceof List<?> list) {
      list.forEach(element -> rows.add(Arrays.asList(rows.size(), element)));
    }
    return numbers ? rows : rows.stream().map(row -> row.subList(1, row.size())).toList();
  }
}
