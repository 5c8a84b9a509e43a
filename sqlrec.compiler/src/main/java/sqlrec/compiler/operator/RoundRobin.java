package sqlrec.compiler.operator;

/**
 * The language's order for unions and lookups: every source's first item, then every second, and so
 * on.
 */
final class RoundRobin {
  private final int[] counts;
  private final int[] active;
  private int activeCount;
  private int next;
  private int kept;
  private int round;

  RoundRobin(int[] counts) {
    this.counts = counts;
    this.active = new int[counts.length];
    for (int source = 0; source < counts.length; source++) {
      if (counts[source] > 0) {
        active[activeCount++] = source;
      }
    }
  }

  /** Fills the arrays with the next items' sources and ranks. That many items must be left. */
  void next(int[] sources, int[] ranks) {
    for (int i = 0; i < sources.length; i++) {
      if (next == activeCount) {
        activeCount = kept;
        next = 0;
        kept = 0;
        round++;
      }
      int source = active[next++];
      sources[i] = source;
      ranks[i] = round;
      if (counts[source] > round + 1) {
        active[kept++] = source;
      }
    }
  }
}
