package sqlrec.compiler.event;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/** An inner node of a timeline. None of its parts is empty. */
final class Span extends Timeline {
  private static final int MOST_PARTS = 16;

  private final Timeline[] parts;

  /** The first place of each part, and then the size. */
  private final int[] starts;

  private final long firstTime;
  private final long leastSerial;
  private final long greatestSerial;
  private final long bytes;

  private Span(List<Timeline> nodes) {
    parts = nodes.toArray(Timeline[]::new);
    starts = new int[parts.length + 1];
    long least = Long.MAX_VALUE;
    long greatest = 0;
    long total = 0;
    for (int i = 0; i < parts.length; i++) {
      starts[i + 1] = Math.addExact(starts[i], parts[i].size());
      least = Math.min(least, parts[i].leastSerial());
      greatest = Math.max(greatest, parts[i].greatestSerial());
      total += parts[i].bytes();
    }
    firstTime = parts[0].firstTime();
    leastSerial = least;
    greatestSerial = greatest;
    bytes = total;
  }

  /** As few spans as hold the nodes. */
  static List<Timeline> over(List<Timeline> nodes) {
    int each = Math.ceilDiv(nodes.size(), Math.ceilDiv(nodes.size(), MOST_PARTS));
    List<Timeline> spans = new ArrayList<>();
    for (int start = 0; start < nodes.size(); start += each) {
      spans.add(new Span(nodes.subList(start, Math.min(start + each, nodes.size()))));
    }
    return spans;
  }

  @Override
  public int size() {
    return starts[parts.length];
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public long timeAt(int place) {
    int part = partOf(place);
    return parts[part].timeAt(place - starts[part]);
  }

  @Override
  public long serialAt(int place) {
    int part = partOf(place);
    return parts[part].serialAt(place - starts[part]);
  }

  @Override
  public int countBefore(long time) {
    int part = parts.length - 1;
    while (part > 0 && parts[part].firstTime() >= time) {
      part--;
    }
    return starts[part] + parts[part].countBefore(time);
  }

  @Override
  public void read(int from, int to, RowSink sink) {
    for (int part = partOf(from); starts[part] < to; part++) {
      parts[part].read(within(part, from), within(part, to), sink);
    }
  }

  @Override
  public void readSerials(int count, LongConsumer sink) {
    for (int part = 0; starts[part] < count; part++) {
      parts[part].readSerials(within(part, count), sink);
    }
  }

  @Override
  public Timeline without(long[] serials) {
    if (!mayHoldAnyOf(serials)) {
      return this;
    }
    List<Timeline> kept = new ArrayList<>(parts.length);
    int size = 0;
    for (Timeline part : parts) {
      Timeline rest = part.without(serials);
      if (rest.size() > 0) {
        kept.add(rest);
        size += rest.size();
      }
    }
    if (size == size()) {
      return this;
    }
    return kept.size() > 1 ? new Span(kept) : kept.isEmpty() ? Bucket.EMPTY : kept.getFirst();
  }

  @Override
  <S, C> void summarizeParts(int from, int to, Summarizer<S, C> summarizer, S into, C context) {
    for (int part = partOf(from); starts[part] < to; part++) {
      parts[part].summarize(within(part, from), within(part, to), summarizer, into, context);
    }
  }

  @Override
  List<Timeline> merged(Bucket.Arrivals arrivals, int from, int to) {
    List<Timeline> nodes = new ArrayList<>(parts.length + 1);
    for (int part = 0, start = from; part < parts.length; part++) {
      int end = part == parts.length - 1 ? to : start;
      while (end < to
          && arrivals.precedes(end, parts[part + 1].firstTime(), parts[part + 1].firstSerial())) {
        end++;
      }
      if (end == start) {
        nodes.add(parts[part]);
      } else {
        nodes.addAll(parts[part].merged(arrivals, start, end));
      }
      start = end;
    }
    return over(nodes);
  }

  @Override
  long firstTime() {
    return firstTime;
  }

  @Override
  long firstSerial() {
    return parts[0].firstSerial();
  }

  @Override
  long leastSerial() {
    return leastSerial;
  }

  @Override
  long greatestSerial() {
    return greatestSerial;
  }

  private int partOf(int place) {
    int found = Arrays.binarySearch(starts, place);
    return found >= 0 ? found : -found - 2;
  }

  private int within(int part, int place) {
    return Math.clamp(place - starts[part], 0, parts[part].size());
  }
}
