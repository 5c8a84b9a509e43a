package sqlrec.metrics;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import sqlrec.api.meter.Meters;

/**
 * The running totals of one series. Micrometer's own timers read the clock on every record, which a
 * request cannot afford fifty times, so here the maximum ages only when it is scraped.
 */
final class Cell implements Meters.Counter, Meters.Timer, Meters.Summary {
  private final LongAdder count = new LongAdder();
  private final DoubleAdder sum = new DoubleAdder();

  // Doubles that are not negative have the same order as their bits.
  private final AtomicLong maximumBits = new AtomicLong();
  private volatile long earlierMaximumBits;

  @Override
  public void add(long amount) {
    if (amount > 0) {
      count.add(amount);
    }
  }

  @Override
  public void record(long nanoseconds) {
    record((double) nanoseconds);
  }

  @Override
  public void record(double amount) {
    if (amount >= 0) {
      count.increment();
      sum.add(amount);
      long bits = Double.doubleToRawLongBits(amount);
      if (bits > maximumBits.get()) {
        maximumBits.accumulateAndGet(bits, Math::max);
      }
    }
  }

  long count() {
    return count.sum();
  }

  double sum() {
    return sum.sum();
  }

  /** The largest value of this window and the one before. */
  double maximum() {
    return Double.longBitsToDouble(Math.max(maximumBits.get(), earlierMaximumBits));
  }

  void startWindow() {
    earlierMaximumBits = maximumBits.getAndSet(0);
  }
}
