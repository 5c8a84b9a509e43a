package sqlrec.sqltest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Unions and lookup joins give their rows in the order that the language promises. */
class RowOrderPropertyTest {
  private static final List<Integer> SIZES = List.of(0, 1, 3, 7, 40, 5000);
  private static final List<Integer> LIMITS = List.of(0, 1, 5, 50, 4097, 1_000_000, 1_000_000);

  private final StagedStore store = new StagedStore(Runnable::run);
  private TestEngine engine;
  private Client client;

  @BeforeEach
  void createTables(@TempDir Path folder) {
    engine = new TestEngine(folder, store);
    client = engine.connect();
    client.runScript(
        """
        CREATE TABLE source (k INT, n INT) WITH ('connector' = 'staged');
        CREATE TABLE unkeyed (k INT, n INT) WITH ('connector' = 'staged');
        CREATE TABLE keyed (k INT, n INT, PRIMARY KEY (k) NOT ENFORCED) WITH ('connector' = 'staged')
        """);
  }

  @AfterEach
  void close() {
    client.close();
    engine.close();
  }

  @Test
  void unionTakesTurnsAmongItsBranches() {
    for (int seed : Dice.seeds(40).toArray()) {
      Dice dice = new Dice(seed);
      List<List<List<@Nullable Object>>> branches = new ArrayList<>();
      List<String> selects = new ArrayList<>();
      for (int count = 2 + dice.below(3); branches.size() < count; ) {
        String name = "branch" + branches.size();
        branches.add(cache(name, rows(dice, dice.pick(SIZES), 5)));
        selects.add("SELECT k, n FROM " + name);
      }
      boolean all = dice.oneIn(2);
      int offset = dice.oneIn(3) ? dice.below(5) : 0;
      int limit = dice.pick(LIMITS);
      String query =
          "%s LIMIT %d OFFSET %d"
              .formatted(String.join(all ? " UNION ALL " : " UNION ", selects), limit, offset);
      Stream<List<@Nullable Object>> merged = inTurns(branches);
      assertRows(seed, query, (all ? merged : merged.distinct()).skip(offset).limit(limit));
    }
  }

  @Test
  void lookupJoinTakesTurnsAmongTheLeftRows() {
    for (int seed : Dice.seeds(80).toArray()) {
      Dice dice = new Dice(seed);
      int leftSize = dice.pick(SIZES);
      int rightSize = dice.pick(SIZES);
      int keys = 4 + Math.min(leftSize, rightSize) / 3;
      List<List<@Nullable Object>> left = cache("l", rows(dice, leftSize, keys + 1));
      List<List<@Nullable Object>> right = rows(dice, rightSize, keys);
      String table = dice.pick("keyed", "keyed", "unkeyed");
      store.set(table, right);
      boolean outer = dice.oneIn(2);
      int skippedInOn = dice.oneIn(3) ? dice.below(3) : -1;
      int skippedInWhere = dice.oneIn(3) ? dice.below(3) : -1;
      int limit = dice.pick(LIMITS);
      String query =
          "SELECT l.n, r.n FROM l %s JOIN %s r ON %s%s%s LIMIT %d"
              .formatted(
                  outer ? "LEFT" : "INNER",
                  table,
                  dice.pick("l.k = r.k", "r.k = CAST(l.k AS BIGINT)", "CAST(l.k AS STRING) = r.k"),
                  skippedInOn < 0 ? "" : " AND r.n % 3 <> " + skippedInOn,
                  skippedInWhere < 0 ? "" : " WHERE (r.n % 3 = " + skippedInWhere + ") IS NOT TRUE",
                  limit);
      Map<Object, List<List<@Nullable Object>>> matches =
          right.stream()
              .filter(row -> row.getFirst() != null && passes(row, skippedInOn))
              .collect(groupingBy(row -> requireNonNull(row.getFirst())));
      assertRows(
          seed,
          query,
          inTurns(left.stream().map(row -> pairs(row, matches, outer)).toList())
              .filter(pair -> passes(pair, skippedInWhere))
              .limit(limit));
    }
  }

  private static List<List<@Nullable Object>> pairs(
      List<@Nullable Object> left,
      Map<Object, List<List<@Nullable Object>>> matches,
      boolean outer) {
    List<List<@Nullable Object>> pairs = new ArrayList<>();
    for (List<@Nullable Object> match : matches.getOrDefault(left.getFirst(), List.of())) {
      pairs.add(Arrays.asList(left.getLast(), match.getLast()));
    }
    if (pairs.isEmpty() && outer) {
      pairs.add(Arrays.asList(left.getLast(), null));
    }
    return pairs;
  }

  private static boolean passes(List<@Nullable Object> row, int skippedRemainder) {
    return !(row.getLast() instanceof Integer n) || n % 3 != skippedRemainder;
  }

  /** Every source's first item, then every second one, and so on. */
  private static <T> Stream<T> inTurns(List<List<T>> sources) {
    return IntStream.range(0, sources.stream().mapToInt(List::size).max().orElse(0))
        .boxed()
        .flatMap(
            round ->
                sources.stream()
                    .filter(source -> round < source.size())
                    .map(source -> source.get(round)));
  }

  /** A key drawn from so many values, and the row's number. */
  private static List<List<@Nullable Object>> rows(Dice dice, int count, int keys) {
    return IntStream.range(0, count)
        .mapToObj(n -> Arrays.<@Nullable Object>asList(dice.orNull(dice.below(keys)), n))
        .toList();
  }

  private List<List<@Nullable Object>> cache(String name, List<List<@Nullable Object>> rows) {
    store.set("source", rows);
    client.execute("CACHE TABLE " + name + " AS SELECT * FROM source");
    return rows;
  }

  private void assertRows(int seed, String query, Stream<List<@Nullable Object>> expected) {
    assertThat(client.rows(query)).as("seed %d: %s", seed, query).isEqualTo(expected.toList());
  }
}
