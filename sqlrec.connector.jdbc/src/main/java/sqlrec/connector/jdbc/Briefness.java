package sqlrec.connector.jdbc;

import java.time.Duration;

/**
 * Judges by its past runs whether a statement may share a lane with others. After a bad run it
 * rests in the pool, for twice as many runs each time, unless it had long done well.
 */
final class Briefness {
  private static final long LONGEST_USUAL = Duration.ofMillis(2).toNanos();
  private static final long SLOW = Duration.ofMillis(10).toNanos();
  private static final int SHORTEST_REST = 100;
  private static final int LONGEST_REST = 100_000;
  private static final int GOOD_RECORD = 2000;

  private long usualNanos = SLOW;
  private int restLeft;
  private int nextRest = SHORTEST_REST;
  private long goodRuns;

  /** How long a run is expected to take, or 0 if it belongs in the pool. */
  synchronized long expectedNanos() {
    return restLeft > 0 || usualNanos > LONGEST_USUAL ? 0 : usualNanos;
  }

  synchronized void tookInPool(long nanos) {
    measure(nanos);
    restLeft = Math.max(0, restLeft - 1);
  }

  synchronized void tookInLane(long nanos) {
    measure(nanos);
    if (nanos > SLOW) {
      wentBadly();
    } else if (++goodRuns >= GOOD_RECORD) {
      nextRest = SHORTEST_REST;
    }
  }

  /** A run had too many rows, or a lane did not answer it. Runs that fail together count once. */
  synchronized void wentBadly() {
    if (restLeft == 0) {
      restLeft = nextRest;
      nextRest = Math.min(2 * nextRest, LONGEST_REST);
      goodRuns = 0;
    }
  }

  /** The usual time falls at once and rises slowly, since a busy loop makes any run look slow. */
  private void measure(long nanos) {
    usualNanos = Math.clamp(nanos, 1, Math.min(SLOW, usualNanos + usualNanos / 4 + 1));
  }
}
