package sqlrec.udf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.VARCHAR;
import static sqlrec.udf.Request.cells;
import static sqlrec.udf.Request.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;

/** Each function against its definition in the manual, written with no thought for speed. */
class RankingPropertyTest {
  private static final int TRIALS = 400;

  private final Request request = new Request();
  private final Random random = new Random(20240229);

  private record PlainRule(
      int size, int start, int windows, String value, String op, int n, double weight) {
    int miss(int c) {
      return switch (op) {
        case ">" -> Math.max(0, n + 1 - c);
        case ">=" -> Math.max(0, n - c);
        case "<" -> Math.max(0, c - Math.max(0, n - 1));
        case "<=" -> Math.max(0, c - n);
        default -> Math.abs(c - n);
      };
    }

    double cost(List<List<String>> page) {
      int position = page.size() - 1;
      double cost = 0;
      for (int first = start - 1; first < start - 1 + windows; first++) {
        if (first <= position && position < first + size) {
          List<List<String>> window = page.subList(first, page.size());
          List<String> all = window.stream().flatMap(List::stream).toList();
          if (!value.isEmpty()) {
            cost += weight * miss((int) window.stream().filter(row -> row.contains(value)).count());
          } else if (!page.getLast().isEmpty()) {
            cost +=
                weight
                    * all.stream()
                        .mapToInt(tag -> miss(Collections.frequency(all, tag)))
                        .max()
                        .orElseThrow();
          }
        }
      }
      return cost;
    }
  }

  @Test
  void ruleDiversityEqualsItsDefinition() {
    for (int trial = 0; trial < TRIALS; trial++) {
      Table input = taggedRows();
      List<PlainRule> rules =
          some(
              random.nextInt(4),
              () ->
                  new PlainRule(
                      random.nextInt(1, 6),
                      random.nextInt(1, 5),
                      random.nextInt(1, 9),
                      oneOf("", "", "", "1", "2", "02"),
                      oneOf(">", ">=", "<", "<=", "="),
                      random.nextInt(4),
                      random.nextInt(5) / 2.0));
      Table ruleTable =
          table(
              "window_size",
              each(rules, PlainRule::size),
              "window_start",
              each(rules, PlainRule::start),
              "window_num",
              each(rules, PlainRule::windows),
              "diversity_column",
              each(rules, _ -> "tags"),
              "diversity_value",
              each(rules, PlainRule::value),
              "op",
              each(rules, PlainRule::op),
              "diversity_num",
              each(rules, PlainRule::n),
              "weight",
              each(rules, PlainRule::weight));
      int length = random.nextInt(-1, 20);
      assertThat(cells(request.call("rule_diversity", input, ruleTable, length), "id"))
          .as("trial %d", trial)
          .isEqualTo(plainPage(input, rules, length));
    }
  }

  @Test
  void windowDiversifyEqualsItsOneRule() {
    for (int trial = 0; trial < TRIALS; trial++) {
      Table input = taggedRows();
      int size = random.nextInt(1, 7);
      int most = random.nextInt(4);
      int length = random.nextInt(-1, 30);
      PlainRule rule = new PlainRule(size, 1, Math.max(1, length - size + 1), "", "<=", most, 1);
      assertThat(cells(request.call("window_diversify", input, "tags", size, most, length), "id"))
          .as("trial %d", trial)
          .isEqualTo(plainPage(input, List.of(rule), length));
    }
  }

  private static List<Integer> plainPage(Table input, List<PlainRule> rules, int length) {
    List<List<String>> tags =
        each(
            cells(input, "tags"),
            cell ->
                (cell instanceof List<?> array ? array.stream() : Stream.of(cell))
                    .filter(Objects::nonNull)
                    .map(Object::toString)
                    .toList());
    return greedily(
        input.rowCount(),
        length,
        (picked, row) -> {
          List<List<String>> page = new ArrayList<>(each(picked, tags::get));
          page.add(tags.get(row));
          return -(rules.stream().mapToDouble(rule -> rule.cost(page)).sum() * 1_000_000 + row);
        });
  }

  @Test
  void dppEqualsItsDefinitionWhileAnyGainIsLeft() {
    for (int trial = 0; trial < TRIALS; trial++) {
      int dimensions = random.nextInt(2, 8);
      int count = random.nextInt(1, 20);
      List<List<Double>> vectors = some(count, () -> some(dimensions, random::nextGaussian));
      List<Double> scores = some(count, random::nextDouble);
      scores.set(random.nextInt(count), -1.0);
      double theta = random.nextDouble(0.05, 0.9);
      int length = random.nextInt(1, dimensions + 2);
      List<Double> q = each(scores, r -> Math.exp((r < 0 ? 1e-10 : r) * theta / (2 * (1 - theta))));
      double[] d = q.stream().mapToDouble(quality -> quality * quality).toArray();
      List<double[]> earlier = new ArrayList<>();
      List<Integer> picked = new ArrayList<>();
      while (picked.size() < Math.min(length, count)) {
        int s = best(count, picked, row -> d[row]);
        double[] c = new double[count];
        Arrays.setAll(
            c,
            j ->
                (q.get(s) * q.get(j) * (1 + cosine(vectors.get(s), vectors.get(j))) / 2
                        - earlier.stream().mapToDouble(p -> p[s] * p[j]).sum())
                    / Math.sqrt(Math.max(d[s], 1e-10)));
        Arrays.setAll(d, j -> Math.max(0, d[j] - c[j] * c[j]));
        earlier.add(c);
        picked.add(s);
      }
      Table input = table("id", ids(count), "vec", vectors, "pts", scores);
      assertThat(cells(request.call("dpp_diversity", input, "vec", "pts", theta, length), "id"))
          .as("trial %d", trial)
          .isEqualTo(picked);
    }
  }

  @Test
  void unboxedFloatsGiveThePageThatDoublesDo() {
    for (int trial = 0; trial < TRIALS; trial++) {
      int dimensions = random.nextInt(2, 20);
      int count = random.nextInt(1, 40);
      List<List<Double>> vectors =
          some(count, () -> some(dimensions, () -> (double) (float) random.nextGaussian()));
      vectors.set(random.nextInt(count), vectors.getFirst());
      vectors.set(random.nextInt(count), some(dimensions, () -> 0.0));
      List<Object> floats =
          each(vectors, vector -> Values.convert(vector, DataType.array(DataType.FLOAT)));
      List<Double> scores = some(count, random::nextDouble);
      Table boxed = table("id", ids(count), "vec", vectors, "pts", scores);
      Table unboxed = table("id", ids(count), "vec", floats, "pts", scores);
      for (String function : List.of("dpp_diversity", "mmr_diversity")) {
        assertThat(cells(request.call(function, unboxed, "vec", "pts", 0.5, 30), "id"))
            .as("%s, trial %d", function, trial)
            .isEqualTo(cells(request.call(function, boxed, "vec", "pts", 0.5, 30), "id"));
      }
      assertThat((Double) request.scalar("cosine", floats.getFirst(), floats.getLast()))
          .isCloseTo(
              (Double) request.scalar("cosine", vectors.getFirst(), vectors.getLast()),
              within(1e-12));
    }
  }

  @Test
  void mmrEqualsItsDefinition() {
    for (int trial = 0; trial < TRIALS; trial++) {
      int count = random.nextInt(15);
      List<List<Double>> vectors = some(count, () -> some(3, random::nextGaussian));
      List<Double> scores = some(count, random::nextGaussian);
      double lambda = random.nextInt(5) / 4.0;
      int length = random.nextInt(1, 18);
      List<Integer> expected =
          greedily(
              count,
              length,
              (picked, row) ->
                  picked.isEmpty()
                      ? scores.get(row)
                      : lambda * scores.get(row)
                          - (1 - lambda)
                              * Collections.max(
                                  each(
                                      picked,
                                      other -> cosine(vectors.get(row), vectors.get(other)))));
      Table input = table("id", ids(count), "vec", vectors, "pts", scores);
      assertThat(cells(request.call("mmr_diversity", input, "vec", "pts", lambda, length), "id"))
          .as("trial %d", trial)
          .isEqualTo(expected);
    }
  }

  @Test
  void weightedMergeEqualsItsDefinition() {
    for (int trial = 0; trial < TRIALS; trial++) {
      List<Table> channels = channels();
      List<Integer> weights = some(channels.size(), () -> random.nextInt(1, 4));
      String key = oneOf("key", "key", "", null);
      int limit = random.nextInt(1, 40);
      List<Iterator<Integer>> cursors =
          each(channels, channel -> ids(channel.rowCount()).iterator());
      Set<Object> emitted = new HashSet<>();
      List<Object> expected = new ArrayList<>();
      while (cursors.stream().anyMatch(Iterator::hasNext)) {
        for (int i = 0; i < channels.size(); i++) {
          int quota = weights.get(i);
          while (quota > 0 && cursors.get(i).hasNext()) {
            Object[] row = channels.get(i).row(cursors.get(i).next());
            if (emitted.add(row[0]) || !"key".equals(key)) {
              expected.add(row[1]);
              quota--;
            }
          }
        }
      }
      Table merged =
          merge(
              "weighted_merge",
              key,
              String.join(", ", each(weights, String::valueOf)),
              limit,
              channels);
      assertThat(cells(merged, "label"))
          .as("trial %d", trial)
          .isEqualTo(expected.stream().limit(limit).toList());
    }
  }

  @Test
  void rrfMergeEqualsItsDefinition() {
    record Fused(Object label, double score, int bestRank, int table) {}
    for (int trial = 0; trial < TRIALS; trial++) {
      List<Table> channels = channels();
      int k = oneOf(0, 1, 60);
      int limit = random.nextInt(1, 20);
      List<List<Object>> keys = each(channels, channel -> cells(channel, "key"));
      List<Fused> expected =
          keys.stream()
              .flatMap(List::stream)
              .distinct()
              .map(
                  key -> {
                    List<Integer> ranks = each(keys, channel -> channel.indexOf(key) + 1);
                    List<Integer> found = ranks.stream().filter(rank -> rank > 0).sorted().toList();
                    int table = ranks.indexOf(found.getFirst());
                    double score =
                        found.stream().map(rank -> 1.0 / (k + rank)).reduce(0.0, Double::sum);
                    return new Fused(
                        channels.get(table).row(found.getFirst() - 1)[1],
                        score,
                        found.getFirst(),
                        table);
                  })
              .sorted(
                  Comparator.comparing(Fused::score)
                      .reversed()
                      .thenComparing(Fused::bestRank)
                      .thenComparing(Fused::table))
              .limit(limit)
              .toList();
      Table merged = merge("rrf_merge", "key", k, limit, channels);
      assertThat(cells(merged, "label"))
          .as("trial %d", trial)
          .isEqualTo(each(expected, Fused::label));
      assertThat(cells(merged, "rrf_score")).isEqualTo(each(expected, Fused::score));
    }
  }

  @Test
  void dedupEqualsAnAntiJoinOnText() {
    for (int trial = 0; trial < TRIALS; trial++) {
      Table input = table("key", values(random.nextInt(60), 80, oneOf(INTEGER, BIGINT, VARCHAR)));
      Table seen = table("key", values(random.nextInt(60), 80, oneOf(INTEGER, BIGINT, VARCHAR)));
      List<String> texts = each(cells(seen, "key"), String::valueOf);
      assertThat(cells(request.call("dedup", input, seen, "key", "key"), "key"))
          .as("trial %d", trial)
          .isEqualTo(
              cells(input, "key").stream()
                  .filter(key -> !texts.contains(String.valueOf(key)))
                  .toList());
    }
  }

  private Table merge(String name, Object key, Object second, int limit, List<Table> channels) {
    return request.call(
        name, Stream.concat(Stream.of(key, second, limit), channels.stream()).toArray());
  }

  private List<Table> channels() {
    DataType type = oneOf(BIGINT, VARCHAR);
    return some(
        random.nextInt(1, 5),
        () -> {
          int count = random.nextInt(12);
          return table(
              "key",
              values(count, 15, type),
              "label",
              new Request.Typed(some(count, random::nextLong), DataType.array(BIGINT)));
        });
  }

  private Table taggedRows() {
    int count = random.nextInt(30);
    int range = oneOf(2, 4, 6, 80);
    DataType type = oneOf(INTEGER, VARCHAR);
    return table(
        "id",
        ids(count),
        "tags",
        random.nextBoolean()
            ? values(count, range, type)
            : new Request.Typed(
                some(
                    count,
                    () ->
                        random.nextInt(8) == 0
                            ? null
                            : values(random.nextInt(5), range, type).value()),
                DataType.array(DataType.array(type))));
  }

  private Request.Typed values(int count, int range, DataType type) {
    return new Request.Typed(
        some(
            count,
            () -> random.nextInt(10) == 0 ? null : Values.convert(random.nextInt(-1, range), type)),
        DataType.array(type));
  }

  private static List<Integer> greedily(
      int count, int length, BiFunction<List<Integer>, Integer, Double> merit) {
    List<Integer> picked = new ArrayList<>();
    while (picked.size() < Math.min(length, count)) {
      picked.add(best(count, picked, row -> merit.apply(picked, row)));
    }
    return picked;
  }

  private static int best(int count, List<Integer> picked, Function<Integer, Double> merit) {
    return ids(count).stream()
        .filter(row -> !picked.contains(row))
        .reduce((a, b) -> merit.apply(b) > merit.apply(a) ? b : a)
        .orElseThrow();
  }

  private static double cosine(List<Double> a, List<Double> b) {
    return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  }

  private static double dot(List<Double> a, List<Double> b) {
    return IntStream.range(0, a.size()).mapToDouble(i -> a.get(i) * b.get(i)).sum();
  }

  private static List<Integer> ids(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  private static <T> List<T> some(int count, Supplier<T> supplier) {
    return new ArrayList<>(Stream.generate(supplier).limit(count).toList());
  }

  private static <T, R> List<R> each(List<T> list, Function<T, R> function) {
    return list.stream().map(function).toList();
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
