package sqlrec.compiler.event;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;

/** A leaf of a timeline: neighbouring rows, in columns of their own. */
final class Bucket extends Timeline {
  static final Bucket EMPTY = new Bucket(Table.empty(Schema.of()), new long[0], new long[0]);

  private static final int MOST_ROWS = 256;
  private static final long OWN_BYTES = 200;
  private static final long COLUMN_BYTES = 64;

  private final Table rows;
  private final long[] times;
  private final long[] serials;
  private final long leastSerial;
  private final long greatestSerial;
  private final long bytes;

  /** Rows in order, on their way into a timeline. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Arrivals(Table rows, long[] times, long[] serials) {
    boolean precedes(int row, long time, long serial) {
      return times[row] < time || (times[row] == time && serials[row] < serial);
    }
  }

  Bucket(Table rows, long[] times, long[] serials) {
    this.rows = rows;
    this.times = times;
    this.serials = serials;
    long least = Long.MAX_VALUE;
    long greatest = 0;
    for (long serial : serials) {
      least = Math.min(least, serial);
      greatest = Math.max(greatest, serial);
    }
    leastSerial = least;
    greatestSerial = greatest;
    bytes =
        times.length == 0
            ? 0
            : OWN_BYTES
                + COLUMN_BYTES * rows.schema().size()
                + 2L * Long.BYTES * times.length
                + Footprint.of(rows);
  }

  @Override
  public int size() {
    return times.length;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public long timeAt(int place) {
    return times[place];
  }

  @Override
  public long serialAt(int place) {
    return serials[place];
  }

  @Override
  public int countBefore(long time) {
    int low = 0;
    for (int high = times.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (times[middle] < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public void read(int from, int to, RowSink sink) {
    if (from < to) {
      sink.accept(rows, from, to);
    }
  }

  @Override
  public void readSerials(int count, LongConsumer sink) {
    for (int place = 0; place < count; place++) {
      sink.accept(serials[place]);
    }
  }

  @Override
  public Timeline without(long[] leaving) {
    if (!mayHoldAnyOf(leaving)) {
      return this;
    }
    int[] kept = new int[size()];
    int count = 0;
    for (int place = 0; place < kept.length; place++) {
      if (Arrays.binarySearch(leaving, serials[place]) < 0) {
        kept[count++] = place;
      }
    }
    if (count == size()) {
      return this;
    }
    return count == 0
        ? EMPTY
        : picked(Arrays.copyOf(kept, count), new Arrivals(rows, times, serials));
  }

  @Override
  <S, C> void summarizeParts(int from, int to, Summarizer<S, C> summarizer, S into, C context) {
    summarizer.addRows(into, rows, from, to, context);
  }

  @Override
  List<Timeline> merged(Arrivals arrivals, int from, int to) {
    int[] order = new int[size() + to - from];
    for (int place = 0, own = 0, other = from; place < order.length; place++) {
      boolean arrives =
          own == size() || (other < to && arrivals.precedes(other, times[own], serials[own]));
      order[place] = arrives ? ~other++ : own++;
    }
    int count = Math.ceilDiv(order.length, MOST_ROWS);
    int each = Math.ceilDiv(order.length, count);
    List<Timeline> buckets = new ArrayList<>(count);
    for (int start = 0; start < order.length; start += each) {
      buckets.add(
          picked(Arrays.copyOfRange(order, start, Math.min(start + each, order.length)), arrivals));
    }
    return buckets;
  }

  @Override
  long firstTime() {
    return times[0];
  }

  @Override
  long firstSerial() {
    return serials[0];
  }

  @Override
  long leastSerial() {
    return leastSerial;
  }

  @Override
  long greatestSerial() {
    return greatestSerial;
  }

  /** Each pick is one of this bucket's places, or the complement of a row of the arrivals. */
  private Bucket picked(int[] picks, Arrivals arrivals) {
    long[] newTimes = new long[picks.length];
    long[] newSerials = new long[picks.length];
    for (int i = 0; i < picks.length; i++) {
      newTimes[i] = picks[i] < 0 ? arrivals.times()[~picks[i]] : times[picks[i]];
      newSerials[i] = picks[i] < 0 ? arrivals.serials()[~picks[i]] : serials[picks[i]];
    }
    Schema schema = arrivals.rows().schema();
    TableBuilder copy = new TableBuilder(schema, picks.length);
    for (int column = 0; column < schema.size(); column++) {
      for (int pick : picks) {
        copy.column(column)
            .addFrom((pick < 0 ? arrivals.rows() : rows).column(column), pick < 0 ? ~pick : pick);
      }
    }
    return new Bucket(copy.build(), newTimes, newSerials);
  }
}
