package sqlrec.sqltest;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Random queries on the tables {@code a} and {@code b}, and random rows for them. No expression can
 * fail or round, so two right engines agree exactly. In a template, {@code #} is a table's alias.
 */
final class RandomQueries {
  static final String COLUMNS =
      "id INT, i INT, l BIGINT, t SMALLINT, d DOUBLE, m DECIMAL(12, 2), s STRING, f BOOLEAN";

  private static final List<String> WORDS = List.of("", "a", "ab", "b", "Ba", "abc", "z");

  /** A query, and whether the order of its rows is promised. */
  record Query(String sql, boolean ordered) {}

  /** What a query exercises. */
  enum Shape {
    FILTER,
    SORT,
    JOIN,
    NESTED_JOINS,
    AGGREGATE,
    WINDOW,
    SET_OPERATION,
    SUBQUERY
  }

  private final Dice dice;

  RandomQueries(Dice dice) {
    this.dice = dice;
  }

  /** Rows numbered by {@code id}, whose other numbers are drawn from so many values. */
  static List<List<@Nullable Object>> rows(Dice dice, int count, int spread) {
    return IntStream.range(0, count)
        .mapToObj(
            id ->
                Arrays.<@Nullable Object>asList(
                    id,
                    dice.orNull(dice.below(spread) - 2),
                    dice.orNull((dice.oneIn(9) ? 1L << 32 : 0L) + dice.below(spread)),
                    dice.orNull((short) (dice.below(spread) - 1)),
                    dice.orNull((dice.below(spread) - 2) / 2.0),
                    dice.orNull(BigDecimal.valueOf((dice.below(spread) - 2) * 50L, 2)),
                    dice.orNull(dice.pick(WORDS)),
                    dice.orNull(dice.oneIn(2))))
        .toList();
  }

  Query next(Shape shape) {
    return switch (shape) {
      case FILTER ->
          new Query(
              "SELECT id, %s, %s, %s FROM a x WHERE %s%s"
                  .formatted(
                      number("x", 2), text("x"), condition("x", 1), condition("x", 2), limit()),
              true);
      case SORT ->
          new Query(
              "SELECT id FROM a x%s ORDER BY %s%s".formatted(where("x"), order("x"), limit()),
              true);
      case JOIN -> new Query(join(), false);
      case NESTED_JOINS -> new Query(nestedJoins(), false);
      case AGGREGATE -> new Query(aggregation(), false);
      case WINDOW ->
          new Query("SELECT id, %s, %s FROM a x".formatted(window(), window()) + where("x"), false);
      case SET_OPERATION -> new Query(setOperation(), false);
      case SUBQUERY -> new Query(subquery(), false);
    };
  }

  private String join() {
    String on =
        dice.pick(
            List.of(
                keys(),
                keys() + " AND " + keys(),
                keys() + " AND " + condition(dice.pick("x", "y"), 0),
                keys() + " AND x.id > y.id",
                "x.i = y.i AND x.d <> y.d",
                "x.l = y.i",
                "x.s IS NOT DISTINCT FROM y.s AND x.f = y.f",
                "x.i < y.t AND x.s = y.s OR x.id = y.id"));
    return "SELECT %s FROM a x %s JOIN %s y ON %s%s"
        .formatted(
            dice.oneIn(4) ? "COUNT(*), SUM(x.id), MAX(y.s)" : "x.id, y.id, x.s, y.d",
            joinKind(),
            dice.oneIn(4) ? "(SELECT * FROM b z WHERE " + condition("z", 0) + ")" : "b",
            on,
            where(dice.pick("x", "y")));
  }

  /** Conditions that may or may not move down through outer joins and derived tables. */
  private String nestedJoins() {
    return "SELECT x.id, y.id, z.id, z.t FROM %s x %s JOIN %s y ON x.i = y.i AND %s %s JOIN %s z ON z.id = %s.t%s"
        .formatted(
            derived("a"),
            joinKind(),
            derived("b"),
            condition(dice.pick("x", "y"), 0),
            joinKind(),
            derived("b"),
            dice.pick("x", "y"),
            where(dice.pick("x", "y", "z")));
  }

  private String derived(String table) {
    return dice.pick(
        table,
        "(SELECT * FROM %s w WHERE %s)".formatted(table, condition("w", 0)),
        "(SELECT id, i, l, COALESCE(t, 1) AS t, d, m, 'ab' AS s, f FROM %s)".formatted(table),
        "(SELECT * FROM %s ORDER BY id DESC LIMIT 9)".formatted(table));
  }

  private String joinKind() {
    return dice.pick("INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL");
  }

  private String keys() {
    return dice.oneIn(5) ? "x.s = y.s" : numberColumn("x") + " = " + numberColumn("y");
  }

  private String aggregation() {
    String keys = dice.pick("s", "i", "l, f", "d", "m, s", "t, i, f");
    String values = several(3, this::aggregate);
    return switch (dice.below(6)) {
      case 0 -> "SELECT %s FROM a x%s".formatted(values, where("x"));
      case 1 -> "SELECT DISTINCT %s FROM a x%s".formatted(keys, where("x"));
      case 2 ->
          "SELECT %s, COUNT(*), SUM(id), GROUPING(%1$s) FROM a x WHERE id >= 0 GROUP BY %s (%1$s) HAVING COUNT(*) > 0"
              .formatted(keys, dice.pick("ROLLUP", "CUBE"));
      default ->
          "SELECT %s, %s FROM a x%s GROUP BY %1$s%s"
              .formatted(keys, values, where("x"), dice.pick("", "", " HAVING MIN(t) < 2"));
    };
  }

  private String aggregate() {
    String call =
        dice.pick(
            "COUNT(*)",
            "COUNT(" + column("x") + ")",
            "COUNT(DISTINCT " + column("x") + ")",
            "SUM(" + wide("x") + ")",
            "SUM(DISTINCT x.l)",
            "AVG(x.d)",
            dice.pick("MIN(", "MAX(") + dice.pick(numberColumn("x"), "x.s") + ")");
    return dice.oneIn(5) ? call + " FILTER (WHERE " + condition("x", 0) + ")" : call;
  }

  private String window() {
    String partition = dice.pick("", "PARTITION BY s ", "PARTITION BY i, f ", "PARTITION BY d ");
    String withTies = partition + "ORDER BY " + order("x");
    String total = withTies + ", id";
    String fold = dice.pick("SUM(" + wide("x") + ")", "COUNT(s)", "MIN(d)", "MAX(l)", "COUNT(*)");
    return dice.pick(
        "%s OVER (%s)".formatted(dice.pick("RANK()", "DENSE_RANK()"), withTies),
        "ROW_NUMBER() OVER (%s)".formatted(total),
        "%s(l, %d) OVER (%s)".formatted(dice.pick("LAG", "LEAD"), 1 + dice.below(2), total),
        "%s OVER (%s)".formatted(fold, partition),
        "%s OVER (%s)".formatted(fold, withTies),
        "%s OVER (%s ROWS BETWEEN %d PRECEDING AND %d FOLLOWING)"
            .formatted(
                dice.pick(fold, "FIRST_VALUE(i)", "LAST_VALUE(s)"),
                total,
                dice.below(3),
                dice.below(3)));
  }

  private String setOperation() {
    String left = dice.pick("i", "l", "d", "m");
    return "SELECT %s, s FROM a x%s %s SELECT %s, s FROM b y%s"
        .formatted(
            left,
            where("x"),
            dice.pick("UNION", "UNION", "UNION ALL", "INTERSECT", "EXCEPT"),
            dice.pick(left, "t"),
            where("y"));
  }

  private String subquery() {
    String same = dice.pick("y.i = x.i", "y.s = x.s", "y.l = x.l");
    String test =
        dice.pick(
            "EXISTS (SELECT 1 FROM b y WHERE %s AND %s)".formatted(same, condition("y", 0)),
            "%s IN (SELECT %s FROM b y%s)"
                .formatted(dice.pick("x.i", "x.l"), dice.pick("y.i", "y.l"), where("y")),
            "x.s IN (SELECT y.s FROM b y%s)".formatted(where("y")),
            "x.t < (SELECT MAX(y.t) FROM b y WHERE %s)".formatted(same),
            "x.d >= (SELECT MIN(y.d) FROM b y%s)".formatted(where("y")));
    return dice.pick(
        "SELECT id FROM a x WHERE " + test,
        "SELECT id FROM a x WHERE NOT (" + test + ")",
        "SELECT id, " + test + " FROM a x",
        "SELECT id, (SELECT COUNT(*) FROM b y WHERE " + same + ") FROM a x");
  }

  private String where(String alias) {
    return dice.oneIn(2) ? "" : " WHERE " + condition(alias, 1);
  }

  private String order(String alias) {
    List<String> columns = Dice.times(1 + dice.below(3), () -> column(alias));
    return columns.stream()
        .distinct()
        .map(key -> key + dice.pick("", " DESC") + dice.pick("", " NULLS FIRST", " NULLS LAST"))
        .collect(joining(", "));
  }

  private String limit() {
    return dice.pick("", "", " LIMIT 3", " LIMIT 5 OFFSET 2", " LIMIT 2000 OFFSET 1499");
  }

  private String condition(String alias, int depth) {
    if (depth > 0 && !dice.oneIn(3)) {
      return dice.pick("(%s AND %s)", "(%s OR %s)", "(NOT (%s) OR %s)", "((%s) IS NOT TRUE AND %s)")
          .formatted(condition(alias, depth - 1), condition(alias, depth - 1));
    }
    String comparison = dice.pick(" = ", " <> ", " < ", " <= ", " > ", " >= ");
    return dice.pick(
            number(alias, depth) + comparison + number(alias, 0),
            numberColumn(alias) + comparison + dice.below(4),
            "#.s" + comparison + "'ab'",
            column(alias) + dice.pick(" IS NULL", " IS NOT NULL"),
            dice.pick("#.i", "#.l") + dice.pick(" IN ", " NOT IN ") + "(0, 2, 3)",
            "#.i IN (-1, 1, 3, 5, 7, 9, 11, 13, 15)",
            numberColumn(alias) + " BETWEEN 0 AND 2",
            "#.s LIKE " + dice.pick("'a%'", "'%b_'", "'_'"),
            "#.i IS DISTINCT FROM #.l",
            "#.f")
        .replace("#", alias);
  }

  private String number(String alias, int depth) {
    if (depth == 0) {
      return numberColumn(alias);
    }
    String left = number(alias, depth - 1);
    String right = number(alias, depth - 1);
    return dice.pick(
        "(%s + %s)".formatted(left, right),
        "(%s - %s)".formatted(left, right),
        "(%s.i * %d)".formatted(alias, dice.below(5) - 2),
        "(%s.l / 2)".formatted(alias),
        "MOD(%s.i, 3)".formatted(alias),
        "ABS(%s)".formatted(left),
        "COALESCE(%s, %s)".formatted(left, right),
        "CHAR_LENGTH(%s.s)".formatted(alias),
        "CASE WHEN %s THEN %s ELSE %s END".formatted(condition(alias, 0), left, right));
  }

  private String text(String alias) {
    return dice.pick("#.s || 'x'", "UPPER(#.s)", "SUBSTRING(#.s FROM 2)", "CAST(#.l AS VARCHAR)")
        .replace("#", alias);
  }

  private String column(String alias) {
    return alias + dice.pick(".i", ".l", ".t", ".d", ".m", ".s", ".f");
  }

  private String numberColumn(String alias) {
    return alias + dice.pick(".i", ".i", ".l", ".t", ".d", ".m");
  }

  /** Calcite sums in the argument's own type, which a SMALLINT would overflow. */
  private String wide(String alias) {
    return alias + dice.pick(".i", ".l", ".d", ".m");
  }

  private String several(int most, Supplier<String> next) {
    return String.join(", ", Dice.times(1 + dice.below(most), next));
  }
}
