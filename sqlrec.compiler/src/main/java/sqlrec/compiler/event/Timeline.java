package sqlrec.compiler.event;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import sqlrec.api.table.Table;

/**
 * The rows of one key, by time and then by serial. A place is a row's position in that order.
 *
 * <p>It is an immutable tree whose leaves are buckets of rows. A change copies only the path to its
 * bucket, so readers need no lock, and a summary that a node holds can never be out of date.
 */
public abstract sealed class Timeline permits Bucket, Span {
  /** The time of a row that has none. */
  public static final long NO_TIME = Long.MIN_VALUE;

  /** A race loses an entry, which is then computed again. */
  private volatile List<Summary> summaries = List.of();

  /** It lasts as long as the program that made it. */
  private record Summary(WeakReference<Summarizer<?, ?>> maker, Object value) {}

  /** Takes rows from {@code start} up to, not including, {@code end}. */
  @FunctionalInterface
  public interface RowSink {
    void accept(Table rows, int start, int end);
  }

  /** Condenses runs of rows. It is told apart from others by identity. */
  public interface Summarizer<S, C> {
    S empty();

    void addRows(S into, Table rows, int start, int end, C context);

    /** Leaves {@code later} as it is. */
    void merge(S into, S later);
  }

  Timeline() {}

  public static Timeline empty() {
    return Bucket.EMPTY;
  }

  public abstract int size();

  /** An estimate of the heap that it holds. */
  public abstract long bytes();

  public abstract long timeAt(int place);

  public abstract long serialAt(int place);

  /** How many rows are earlier than a time. */
  public abstract int countBefore(long time);

  /** Hands over the rows from one place up to, not including, another, in their order. */
  public abstract void read(int from, int to, RowSink sink);

  /** Hands over the serials of so many of the oldest rows. */
  public abstract void readSerials(int count, LongConsumer sink);

  /** How many rows are no later than a time. */
  public final int countThrough(long time) {
    return time == Long.MAX_VALUE ? size() : countBefore(time + 1);
  }

  /** How many rows stand before the one with this time and serial, be it here or not. */
  public final int countBefore(long time, long serial) {
    int low = countBefore(time);
    for (int high = countThrough(time); low < high; ) {
      int middle = (low + high) >>> 1;
      if (serialAt(middle) < serial) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * With one or more further rows, which are in order and whose serials are new. It takes the
   * arrays over.
   */
  public final Timeline with(Table rows, long[] times, long[] serials) {
    List<Timeline> level = merged(new Bucket.Arrivals(rows, times, serials), 0, times.length);
    while (level.size() > 1) {
      level = Span.over(level);
    }
    return level.getFirst();
  }

  /** Less the rows that have these serials, which ascend. It is this object if there are none. */
  public abstract Timeline without(long[] serials);

  /** Adds the rows between two places to a summary, whole buckets by their own summaries. */
  public final <S, C> void summarize(
      int from, int to, Summarizer<S, C> summarizer, S into, C context) {
    if (from >= to) {
      // Also keeps summaries off the empty timeline, which all tables share.
      return;
    }
    if (from <= 0 && to >= size()) {
      summarizer.merge(into, summary(summarizer, context));
    } else {
      summarizeParts(from, to, summarizer, into, context);
    }
  }

  abstract <S, C> void summarizeParts(
      int from, int to, Summarizer<S, C> summarizer, S into, C context);

  /** One or more nodes that hold this one's rows and some of the arrivals. */
  abstract List<Timeline> merged(Bucket.Arrivals arrivals, int from, int to);

  abstract long firstTime();

  abstract long firstSerial();

  abstract long leastSerial();

  abstract long greatestSerial();

  final boolean mayHoldAnyOf(long[] serials) {
    int found = Arrays.binarySearch(serials, leastSerial());
    return found >= 0 || (-found - 1 < serials.length && serials[-found - 1] <= greatestSerial());
  }

  @SuppressWarnings("unchecked") // Each summary is of its maker's type.
  private <S, C> S summary(Summarizer<S, C> summarizer, C context) {
    List<Summary> known = summaries;
    for (int i = 0; i < known.size(); i++) {
      if (known.get(i).maker().refersTo(summarizer)) {
        return (S) known.get(i).value();
      }
    }
    S value = summarizer.empty();
    summarizeParts(0, size(), summarizer, value, context);
    summaries =
        Stream.concat(
                known.stream().filter(summary -> !summary.maker().refersTo(null)),
                Stream.of(new Summary(new WeakReference<>(summarizer), value)))
            .toList();
    return value;
  }
}
