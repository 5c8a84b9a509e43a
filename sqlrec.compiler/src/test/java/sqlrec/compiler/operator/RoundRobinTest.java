package sqlrec.compiler.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RoundRobinTest {
  @Test
  void itemsComeRankByRankHoweverTheyAreBatched() {
    Random random = new Random(5);
    for (int round = 0; round < 500; round++) {
      int least = random.nextInt(3) * 10;
      int[] counts =
          random.ints(random.nextInt(12), least, least + 1 + random.nextInt(20)).toArray();
      List<List<Integer>> expected = new ArrayList<>();
      for (int rank = 0; rank < 40; rank++) {
        for (int source = 0; source < counts.length; source++) {
          if (rank < counts[source]) {
            expected.add(List.of(source, rank));
          }
        }
      }

      RoundRobin order = new RoundRobin(counts);
      List<List<Integer>> given = new ArrayList<>();
      while (given.size() < expected.size()) {
        int[] sources = new int[1 + random.nextInt(expected.size() - given.size())];
        int[] ranks = new int[sources.length];
        order.next(sources, ranks);
        for (int i = 0; i < sources.length; i++) {
          given.add(List.of(sources[i], ranks[i]));
        }
      }
      assertThat(given).isEqualTo(expected);
    }
  }
}
