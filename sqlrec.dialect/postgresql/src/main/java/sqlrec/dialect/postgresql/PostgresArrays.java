package sqlrec.dialect.postgresql;

import static java.util.Objects.requireNonNull;
import static sqlrec.api.dialect.OwnFunction.strict;
import static sqlrec.api.table.DataType.BOOLEAN;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.VARCHAR;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Texts;

/** PostgreSQL's operators and functions on arrays, which here have one dimension. */
final class PostgresArrays {
  private static final OwnFunction ELEMENTS =
      new OwnFunction(
          "elements",
          _ -> {
            throw Term.refusal("ANY or ALL within a larger operand", "add parentheses");
          });

  /** Text, or arrays and their elements. A NULL array counts as empty. */
  private static final OwnFunction CONCATENATE =
      Meanings.byTypes(
          "concatenate",
          (a, b) -> {
            if (a.kind() != TypeKind.ARRAY && b.kind() != TypeKind.ARRAY) {
              return a.equals(VARCHAR) && b.equals(VARCHAR)
                  ? OwnFunction.operator("||", a, b)
                  : strict(
                      VARCHAR,
                      List.of(a, b),
                      cells -> PostgresTypes.text(cells[0], a) + PostgresTypes.text(cells[1], b));
            }
            DataType element = PostgresArithmetic.common(elementOf(a), elementOf(b));
            DataType array = DataType.array(element);
            List<DataType> parameters =
                Stream.of(a, b)
                    .map(
                        type ->
                            type.kind() == TypeKind.ARRAY || type.kind() == TypeKind.NULL
                                ? array
                                : element)
                    .toList();
            return new ScalarCall(
                array, parameters, false, (_, cells) -> joined(cells, parameters));
          });

  private static final OwnFunction ARRAY_LENGTH =
      Meanings.byTypes(
          "array_length",
          (array, _) ->
              strict(
                  INTEGER,
                  List.of(Meanings.requireArray(array), INTEGER),
                  cells ->
                      (Integer) cells[1] != 1 || ((List<?>) cells[0]).isEmpty()
                          ? null
                          : ((List<?>) cells[0]).size()));

  private static final OwnFunction ARRAY_POSITION =
      Meanings.byTypes(
          "array_position",
          (array, value) -> {
            DataType type =
                PostgresArithmetic.common(Meanings.requireArray(array).element(), value);
            return new ScalarCall(
                INTEGER,
                List.of(DataType.array(type), type),
                false,
                (_, cells) -> {
                  int index =
                      cells[0] == null ? -1 : new ArrayList<>((List<?>) cells[0]).indexOf(cells[1]);
                  return index < 0 ? null : index + 1;
                });
          });

  private static final OwnFunction STRING_TO_ARRAY =
      Meanings.byTypes(
          "string_to_array",
          (_, _) ->
              new ScalarCall(
                  DataType.array(VARCHAR),
                  List.of(VARCHAR, VARCHAR),
                  false,
                  (_, cells) ->
                      cells[0] instanceof String text ? split(text, (String) cells[1]) : null));

  private static final OwnFunction FLAT =
      Meanings.byType(
          "flat",
          type -> {
            if (Meanings.requireArray(type).element().kind() == TypeKind.ARRAY) {
              throw Term.refusal("an array of several dimensions", "");
            }
            return OwnFunction.cast(Meanings.requireArray(type));
          });

  /** The elements as functions write them. */
  private static final OwnFunction WRITTEN =
      Meanings.byType(
          "written",
          type -> {
            DataType array = Meanings.requireArray(type);
            return strict(
                DataType.array(VARCHAR),
                List.of(array),
                cells ->
                    ((List<?>) cells[0])
                        .stream()
                            .map(
                                each ->
                                    each == null
                                        ? null
                                        : PostgresTypes.output(each, array.element()))
                            .toList());
          });

  private PostgresArrays() {}

  static void addTo(Meanings meanings) {
    meanings
        .of("||, ARRAY_CAT", PostgresArrays::concatenate)
        .of(
            "ARRAY_APPEND",
            call ->
                CONCATENATE.on(call.taking(2, 2).argument(0), Term.call("ARRAY", call.argument(1))))
        .of(
            "ARRAY_PREPEND",
            call ->
                CONCATENATE.on(Term.call("ARRAY", call.taking(2, 2).argument(0)), call.argument(1)))
        .of(
            "ARRAY_LENGTH, ARRAY_UPPER",
            call -> ARRAY_LENGTH.on(Meanings.first(call, FLAT::on).arguments()))
        .converting("CARDINALITY", FLAT::on)
        .own(ARRAY_POSITION)
        .own(STRING_TO_ARRAY)
        .of(
            "ARRAY_TO_STRING",
            call -> Meanings.first(call, array -> WRITTEN.on(FLAT.on(array))).renamed("ARRAY_JOIN"))
        .refused("ARRAY_SORT", "use array_agg with ORDER BY")
        .own("@>", containment("contains", (a, b) -> b.stream().allMatch(each -> has(a, each))))
        .own("<@", containment("is_contained", (a, b) -> a.stream().allMatch(each -> has(b, each))))
        .own("&&", containment("overlaps", (a, b) -> a.stream().anyMatch(each -> has(b, each))))
        .of("$ROWS", call -> call.taking(2, 2).argument(1))
        .own("$ELEMENTS", ELEMENTS)
        .of(PostgresSyntax.QUANTIFIED, PostgresArrays::quantified);
  }

  /** Beside an array, a literal such as {@code '{b}'} is an array too. */
  private static Term concatenate(Term.Call call) {
    List<Term> sides = new ArrayList<>(call.taking(2, 2).arguments());
    for (int side = 0; side < 2; side++) {
      if (call.argument(side) instanceof Term.Text(String text) && text.matches("(?s)\\{.*\\}")) {
        sides.set(
            side,
            PostgresTypes.likeOther(
                call.argument(side),
                call.argument(1 - side),
                "array",
                type -> type.kind() == TypeKind.ARRAY));
      }
    }
    return CONCATENATE.on(sides);
  }

  /** With no delimiter, each character is an element. */
  private static List<String> split(String text, @Nullable String delimiter) {
    return delimiter == null || text.isEmpty()
        ? text.codePoints().mapToObj(Character::toString).toList()
        : Texts.pieces(text, delimiter);
  }

  private static Term quantified(Term.Call call) {
    List<Term> parts = Meanings.argumentsOf(ELEMENTS, call.argument(1));
    if (parts == null || parts.size() != 3) {
      throw Term.refusal("this form of ANY or ALL", "give it one array, and add parentheses");
    }
    String operator = ((Term.Text) parts.get(0)).value();
    boolean isAll = ((Term.Text) parts.get(1)).value().equals("ALL");
    IntPredicate holds =
        switch (operator) {
          case "=" -> order -> order == 0;
          case "<" -> order -> order < 0;
          case "<=" -> order -> order <= 0;
          case ">" -> order -> order > 0;
          case ">=" -> order -> order >= 0;
          default -> order -> order != 0;
        };
    return Meanings.byTypes(
            operator + (isAll ? "all" : "any"),
            (value, given) -> {
              DataType array =
                  given.equals(VARCHAR) ? DataType.array(VARCHAR) : Meanings.requireArray(given);
              DataType type = PostgresArithmetic.common(value, array.element());
              return new ScalarCall(
                  BOOLEAN,
                  List.of(type, given),
                  false,
                  (_, cells) -> quantify(cells[0], listOf(cells[1], given, type), holds, isAll));
            })
        .on(call.argument(0), parts.get(2));
  }

  private static @Nullable Boolean quantify(
      @Nullable Object value, @Nullable List<?> elements, IntPredicate holds, boolean isAll) {
    if (elements == null) {
      return null;
    }
    boolean isUnknown = false;
    for (Object element : elements) {
      if (value == null || element == null) {
        isUnknown = true;
      } else if (holds.test(Texts.compare(value, element)) != isAll) {
        return !isAll;
      }
    }
    return isUnknown ? null : isAll;
  }

  /** Either operand may be an array's text. */
  private static OwnFunction containment(String name, BiPredicate<List<?>, List<?>> holds) {
    return Meanings.byTypes(
        name,
        (a, b) -> {
          Stream.of(a, b).filter(type -> !type.equals(VARCHAR)).forEach(Meanings::requireArray);
          DataType type = PostgresArithmetic.common(elementOf(a), elementOf(b));
          return strict(
              BOOLEAN,
              List.of(a, b),
              cells ->
                  holds.test(
                      requireNonNull(listOf(cells[0], a, type)),
                      requireNonNull(listOf(cells[1], b, type))));
        });
  }

  private static @Nullable List<?> listOf(@Nullable Object cell, DataType from, DataType element) {
    return (List<?>) PostgresTypes.convert(cell, from, DataType.array(element), false);
  }

  private static boolean has(List<?> list, @Nullable Object element) {
    return element != null && list.contains(element);
  }

  private static DataType elementOf(DataType type) {
    return type.kind() == TypeKind.ARRAY ? type.element() : type;
  }

  private static @Nullable Object joined(@Nullable Object[] cells, List<DataType> types) {
    List<@Nullable Object> elements = new ArrayList<>();
    boolean hasAny = false;
    for (int i = 0; i < cells.length; i++) {
      if (types.get(i).kind() != TypeKind.ARRAY) {
        elements.add(cells[i]);
        hasAny = true;
      } else if (cells[i] instanceof List<?> list) {
        elements.addAll(list);
        hasAny = true;
      }
    }
    return hasAny ? elements : null;
  }
}
