package sqlrec.sqltest;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Random joins of three to five tables, each written as {@code {o n}} or {@code {u n}}. */
record ManyJoins(Dice dice) {
  static final int MOST_TABLES = 5;

  String next() {
    int count = 3 + dice.below(MOST_TABLES - 2);
    List<String> where = new ArrayList<>();
    StringBuilder from = new StringBuilder(table(0));
    for (int n = 1; n < count; n++) {
      String link = link(n, dice.below(n));
      if (n == 1 && dice.oneIn(2)) {
        // Only a later table ties these two together.
        from.append(" CROSS JOIN ").append(table(n));
        where.add(link(n, 2));
      } else if (dice.oneIn(3)) {
        from.append(" CROSS JOIN ").append(table(n));
        where.add(link);
      } else {
        from.append(dice.oneIn(6) ? " LEFT JOIN " : " JOIN ")
            .append(table(n))
            .append(" ON ")
            .append(link);
      }
    }
    where.addAll(Dice.times(dice.below(3), () -> test(count)));
    String rest =
        " FROM " + from + (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where));
    String last = "t" + (count - 1);
    return dice.oneIn(2)
        ? "SELECT t1.s, COUNT(*), SUM(t0.i), MAX(" + last + ".m)" + rest + " GROUP BY t1.s"
        : IntStream.range(0, count)
            .mapToObj(n -> "t%d.id AS c%1$d".formatted(n))
            .collect(joining(", ", "SELECT ", ", " + last + ".s, t0.i + t2.i" + rest));
  }

  /** Only two are large, so that the written order ends soon too. */
  private String table(int n) {
    String name = "{%s %d}".formatted(n == 0 || n == 3 ? dice.pick("o", "o", "u") : "u", n);
    return dice.pick(
                "%s",
                "%s",
                "%s",
                "(SELECT id, usr, COALESCE(i, 7) AS i, m, s FROM %s WHERE usr <> 2)",
                "(SELECT MIN(id) AS id, usr, MAX(i) AS i, MAX(m) AS m, MIN(s) AS s FROM %s GROUP BY usr)")
            .formatted(name)
        + " t"
        + n;
  }

  private String link(int one, int other) {
    return dice.pick(
            "t%d.id = t%d.usr",
            "t%d.usr = t%d.id",
            "t%d.id = t%d.id + 1",
            "t%d.s = t%d.s",
            "t%d.id = t%d.i",
            "t%d.m IS NOT DISTINCT FROM t%d.m")
        .formatted(one, other);
  }

  private String test(int count) {
    return dice.pick(
            "t%d.id = 3",
            "t%d.id IN (1, 2, 5)",
            "t%d.s = 'a'",
            "t%d.i IS NULL",
            "t%d.i <= t%d.usr",
            "(t%d.i = 1 OR t%d.m > 0)",
            "t%d.usr + t%d.usr = t1.id",
            "t%d.usr IN (SELECT i FROM {u 0})",
            "GET('word') = 'a'")
        .formatted(dice.below(count), dice.below(count));
  }
}
