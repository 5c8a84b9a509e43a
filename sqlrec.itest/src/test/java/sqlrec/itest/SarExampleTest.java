package sqlrec.itest;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.itest.Shell.Outcome;

@Timeout(120)
class SarExampleTest {
  private static final Path SAR = Installation.HOME.resolve("examples/movielens/sar.sql");
  private static final Path SPLIT = Installation.HOME.resolve("examples/movielens/split.py");
  private static final int CUTOFF = 10;
  private static final int DAY_SECONDS = 86_400;

  @TempDir Path folder;

  private record Rating(int user, int item, int stars, long time) {
    String line() {
      return user + "\t" + item + "\t" + stars + "\t" + time + "\n";
    }
  }

  @Test
  void theScriptGivesWhatPlainLoopsDo() throws Exception {
    Random random = new Random(7);
    List<Rating> train = new ArrayList<>();
    List<Rating> test = new ArrayList<>();
    for (int user = 1; user <= 60; user++) {
      for (int item = 1; item <= 90; item++) {
        if (random.nextDouble() < (item % 3 == user % 3 ? 0.7 : 0.1)) {
          long time = 880_000_000L + random.nextInt(120 * DAY_SECONDS);
          // The first user is new, and gets no list.
          (user == 1 || random.nextInt(4) == 0 ? test : train)
              .add(new Rating(user, item, 1 + random.nextInt(5), time));
        }
      }
    }
    write("train", train);
    write("test", test);

    Outcome outcome =
        Shell.in(folder)
            .with("TRAIN_FILE", "train")
            .with("TEST_FILE", "test")
            .sqlrec("sql", "--format", "csv", "-f", SAR.toString());

    assertThat(outcome.exitCode()).as(outcome.err()).isZero();
    List<String> lines = outcome.out().lines().toList();
    assertThat(lines.get(lines.size() - 2)).isEqualTo("ndcg,precision,recall");
    assertThat(Arrays.stream(lines.getLast().split(",")).mapToDouble(Double::parseDouble).toArray())
        .containsExactly(quality(train, test), within(1e-12));
  }

  @Test
  void theSplitDrawsAsNumPyDoesAndRoundsHalfToEven() throws Exception {
    // RandomState(42) begins .37 .95 .73 .60 .15602 .15599 .06 .87
    int[] users = {1, 2, 1, 1, 1, 1, 2, 1};
    String rows =
        IntStream.range(0, users.length)
            .mapToObj(row -> new Rating(users[row], row, 5, 0).line())
            .collect(joining());
    Files.writeString(folder.resolve("u.data"), "# user, item, rating, time\n" + rows);

    Outcome outcome = Shell.in(folder).run(SPLIT, "u.data", "split");

    // Of six rows, 4.5 rounds to four; of two, 1.5 rounds to both.
    assertThat(outcome.out()).as(outcome.err()).contains("train.data: 6 rows");
    assertThat(folder.resolve("split/test.data")).hasContent("1\t2\t5\t0\n1\t7\t5\t0\n");
  }

  @Test
  void theSplitNamesALineOfAnotherLayout() throws Exception {
    Files.writeString(folder.resolve("ratings.dat"), "1::1193::5::978300760\n");

    Outcome outcome = Shell.in(folder).run(SPLIT, "ratings.dat", "split");

    assertThat(outcome.err()).hasLineCount(1).contains("ratings.dat: line 1");
    assertThat(outcome.exitCode()).isOne();
  }

  private void write(String name, List<Rating> ratings) throws IOException {
    Files.writeString(folder.resolve(name), ratings.stream().map(Rating::line).collect(joining()));
  }

  /** NDCG, precision and recall. */
  private static double[] quality(List<Rating> train, List<Rating> test) {
    Map<Integer, Set<Integer>> truth =
        test.stream().collect(groupingBy(Rating::user, mapping(Rating::item, toSet())));
    double[] means = new double[3];
    truth.forEach(
        (user, relevant) -> {
          List<Integer> list = recommend(user, train);
          double ideal = 0;
          double gain = 0;
          double hits = 0;
          for (int place = 0; place < CUTOFF; place++) {
            double worth = 1 / Math.log(place + 2.0);
            ideal += place < relevant.size() ? worth : 0;
            if (place < list.size() && relevant.contains(list.get(place))) {
              gain += worth;
              hits++;
            }
          }
          means[0] += gain / ideal / truth.size();
          means[1] += hits / CUTOFF / truth.size();
          means[2] += hits / relevant.size() / truth.size();
        });
    return means;
  }

  private static List<Integer> recommend(int user, List<Rating> train) {
    long latest = train.stream().mapToLong(Rating::time).max().orElseThrow();
    Map<Integer, Set<Integer>> raters =
        train.stream().collect(groupingBy(Rating::item, mapping(Rating::user, toSet())));
    Map<Integer, Double> scores = new TreeMap<>();
    for (Rating own : train.stream().filter(rating -> rating.user() == user).toList()) {
      double affinity = own.stars() * Math.pow(0.5, (latest - own.time()) / (30.0 * DAY_SECONDS));
      Set<Integer> ofSeed = raters.getOrDefault(own.item(), Set.of());
      raters.forEach(
          (item, ofItem) -> {
            if (!ofItem.contains(user)) {
              Set<Integer> either = new HashSet<>(ofSeed);
              either.addAll(ofItem);
              int both = ofSeed.size() + ofItem.size() - either.size();
              scores.merge(item, affinity * both / either.size(), Double::sum);
            }
          });
    }
    return scores.entrySet().stream()
        .sorted(comparingDouble(score -> -score.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
