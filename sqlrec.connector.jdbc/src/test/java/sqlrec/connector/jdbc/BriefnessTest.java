package sqlrec.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BriefnessTest {
  private static final long QUICK = 300_000;
  private static final long SLOW = 40_000_000;

  private final Briefness briefness = new Briefness();

  @Test
  void aStatementIsBriefOnceItHasRunQuickly() {
    assertThat(briefness.expectedNanos()).isZero();
    briefness.tookInPool(3_000_000);
    assertThat(briefness.expectedNanos()).isZero();
    briefness.tookInPool(QUICK);
    assertThat(briefness.expectedNanos()).isEqualTo(QUICK);
  }

  @Test
  void oneThatIsOftenSlowSeldomGetsALane() {
    assertThat(runsInLane(100)).isLessThan(1000);
  }

  @Test
  void aRarePauseIsSoonForgiven() {
    assertThat(runsInLane(5000)).isGreaterThan(97_000);
  }

  @Test
  void oneThatALaneAlwaysFailsRestsTwiceAsLongEachTime() {
    briefness.tookInPool(QUICK);
    List<Integer> rests = new ArrayList<>();
    while (rests.size() < 3) {
      briefness.wentBadly();
      briefness.wentBadly();
      int runs = 0;
      for (; briefness.expectedNanos() == 0; runs++) {
        briefness.tookInPool(QUICK);
      }
      rests.add(runs);
    }

    assertThat(rests).containsExactly(100, 200, 400);
  }

  /** Of 100,000. */
  private int runsInLane(int runsPerSlowOne) {
    int inLane = 0;
    for (int run = 0; run < 100_000; run++) {
      long nanos = run % runsPerSlowOne == 0 ? SLOW : QUICK;
      if (briefness.expectedNanos() > 0) {
        inLane++;
        briefness.tookInLane(nanos);
      } else {
        briefness.tookInPool(nanos);
      }
    }
    return inLane;
  }
}
