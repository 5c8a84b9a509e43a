package sqlrec.compiler.operator;

/**
 * The language's order for unions and lookups: every source's first item, then every second, and so
 * on.
 */
public final class RoundRobin {
  private final int[] counts;
  private final int[] active;
  private int activeCount;

  /** The first round in which one of the active sources has no item. */
  private int changesAt;

  private int round;
  private int next;

  public RoundRobin(int[] counts) {
    this.counts = counts;
    this.active = Batches.range(counts.length);
    this.activeCount = counts.length;
  }

  /** Fills the arrays with the next items' sources and ranks. That many items must be left. */
  public void next(int[] sources, int[] ranks) {
    for (int filled = 0; filled < sources.length; ) {
      if (round == changesAt) {
        dropExhausted();
      }
      long unchanged = (long) (changesAt - round) * activeCount - next;
      int end = (int) Math.min(sources.length, filled + unchanged);
      fill(sources, ranks, filled, end);
      long reached = (long) next + end - filled;
      round += (int) (reached / activeCount);
      next = (int) (reached % activeCount);
      filled = end;
    }
  }

  /** After one lap the items repeat with a rank one higher, so each copy doubles what is there. */
  private void fill(int[] sources, int[] ranks, int start, int end) {
    int lap = Math.min(activeCount, end - start);
    for (int i = 0; i < lap; i++) {
      boolean wraps = next + i >= activeCount;
      sources[start + i] = active[wraps ? next + i - activeCount : next + i];
      ranks[start + i] = wraps ? round + 1 : round;
    }
    for (int done = lap, laps = 1; done < end - start; laps *= 2) {
      int length = Math.min(done, end - start - done);
      System.arraycopy(sources, start, sources, start + done, length);
      System.arraycopy(ranks, start, ranks, start + done, length);
      for (int i = start + done; i < start + done + length; i++) {
        ranks[i] += laps;
      }
      done += length;
    }
  }

  private void dropExhausted() {
    int kept = 0;
    int least = Integer.MAX_VALUE;
    for (int i = 0; i < activeCount; i++) {
      int source = active[i];
      if (counts[source] > round) {
        active[kept++] = source;
        least = Math.min(least, counts[source]);
      }
    }
    activeCount = kept;
    changesAt = least;
  }
}
