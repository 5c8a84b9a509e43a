package sqlrec.udf.ranking;

/**
 * One diversity rule: in each of a run of windows, a value's count should lie within bounds.
 *
 * @param firstWindow the output position, from 0, where the first window starts
 * @param value the value to count, or empty to count each value separately
 */
record Rule(
    int column,
    String value,
    int windowSize,
    int firstWindow,
    int windowCount,
    long least,
    long most,
    double weight) {
  static final long UNBOUNDED = Long.MAX_VALUE;

  /** How far a count is outside the bounds. */
  long miss(int count) {
    return Math.max(0, Math.max(least - count, count - most));
  }

  /** Where the earliest window that covers a position starts. */
  int earliestStart(int position) {
    return Math.max(firstWindow, position - windowSize + 1);
  }

  /** Where the latest such window starts: before {@link #earliestStart} if there is none. */
  int latestStart(int position) {
    return (int) Math.min(position, (long) firstWindow + windowCount - 1);
  }
}
