package sqlrec.compiler.request;

import java.util.Arrays;
import sqlrec.compiler.analysis.feature.FeatureWindows;
import sqlrec.compiler.event.Timeline;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.parser.feature.FeatureFrame;

/** Finds a frame's stored rows in the timelines of a window's tables, without reading them. */
final class FrameSearch {
  /** The place of a request's row, which no stored row of its time comes after. */
  static final int AFTER_ALL = Integer.MAX_VALUE;

  private FrameSearch() {}

  /**
   * The stretches are one key's rows in each table, in the order in which ties count. The asking
   * row has a {@code place} in the last.
   */
  static Stretch[] find(
      Stretch[] whole,
      int place,
      FrameCalls.Reading reading,
      long time,
      int timeColumn,
      QueryRun run) {
    FeatureFrame frame = reading.frameAt(time);
    if (time == Timeline.NO_TIME && reading.timeless() == FeatureWindows.Timeless.LAST) {
      return afterAllTimes(whole[0], place, reading.frame(), timeColumn, run);
    }
    Stretch[] seen = new Stretch[whole.length];
    Arrays.setAll(
        seen,
        i -> reading.timeless() == FeatureWindows.Timeless.FIRST ? whole[i] : whole[i].timed());
    if (place != AFTER_ALL) {
      seen[seen.length - 1] = seen[seen.length - 1].places(0, place);
    }
    return narrow(seen, frame, time, timeColumn, run);
  }

  /**
   * For a row with no time where such rows sort last. It gives the timed rows, and then the rest.
   */
  private static Stretch[] afterAllTimes(
      Stretch whole, int place, FeatureFrame frame, int timeColumn, QueryRun run) {
    Stretch timed = whole.timed();
    Stretch peers = whole.places(0, Math.min(place, timed.from()));
    if (!frame.countsRows()) {
      return frame.start() == FeatureFrame.UNBOUNDED
          ? new Stretch[] {timed, peers}
          : new Stretch[] {peers};
    }
    long reach =
        frame.kept() == FeatureFrame.UNBOUNDED ? Integer.MAX_VALUE : frame.skipped() + frame.kept();
    Stretch[] parts = {
      timed.newestPassing(reach, timeColumn, run), peers.newestPassing(reach, timeColumn, run)
    };
    long newer = 0;
    for (int i = parts.length - 1; i >= 0; i--) {
      long end = parts[i].to() + newer;
      newer += parts[i].size();
      parts[i] = parts[i].places(end - reach, end - frame.skipped());
    }
    return parts;
  }

  private static Stretch[] narrow(
      Stretch[] whole, FeatureFrame frame, long time, int timeColumn, QueryRun run) {
    long skipped = frame.skipped();
    long kept = frame.kept();
    Stretch[] found = new Stretch[whole.length];
    for (int i = 0; i < found.length; i++) {
      found[i] = whole[i].between(frame.earliest(time), frame.latest(time));
      if (kept != FeatureFrame.UNBOUNDED || skipped > 0) {
        found[i] =
            found[i].newestPassing(
                kept == FeatureFrame.UNBOUNDED ? kept : skipped + kept, timeColumn, run);
      }
    }
    int[] ends = startsOfNewest(found, skipped);
    Arrays.setAll(found, i -> found[i].places(0, ends[i]));
    int[] starts = startsOfNewest(found, kept);
    Arrays.setAll(found, i -> found[i].places(starts[i], Integer.MAX_VALUE));
    return found;
  }

  /** Where so many of the newest rows of all stretches together start in each. */
  private static int[] startsOfNewest(Stretch[] stretches, long count) {
    int[] starts = new int[stretches.length];
    if (count >= countFrom(stretches, Timeline.NO_TIME)) {
      Arrays.setAll(starts, i -> stretches[i].from());
    } else if (count == 0 || stretches.length == 1) {
      Arrays.setAll(starts, i -> stretches[i].to() - (int) count);
    } else {
      long edge = latestTimeWith(stretches, count);
      long surplus = countFrom(stretches, edge) - count;
      for (int i = 0; i < starts.length; i++) {
        Stretch ties = stretches[i].between(edge, edge);
        int dropped = (int) Math.min(surplus, ties.size());
        starts[i] = ties.from() + dropped;
        surplus -= dropped;
      }
    }
    return starts;
  }

  /** The latest time from which on there are at least so many rows. */
  private static long latestTimeWith(Stretch[] stretches, long count) {
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (Stretch stretch : stretches) {
      if (stretch.size() > 0) {
        low = Math.min(low, stretch.timeline().timeAt(stretch.from()));
        high = Math.max(high, stretch.timeline().timeAt(stretch.to() - 1));
      }
    }
    while (low < high) {
      long middle = high - ((high - low) >>> 1);
      if (countFrom(stretches, middle) >= count) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  private static long countFrom(Stretch[] stretches, long time) {
    long count = 0;
    for (Stretch stretch : stretches) {
      count +=
          stretch.to()
              - Math.clamp(stretch.timeline().countBefore(time), stretch.from(), stretch.to());
    }
    return count;
  }
}
