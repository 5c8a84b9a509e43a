package sqlrec.metrics;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.meter.Meters;

/**
 * The running totals of one series. Micrometer's own timers read the clock on every record, which a
 * request cannot afford fifty times, so here the maximum ages only when it is scraped.
 */
final class Cell implements Meters.Counter, Meters.Timer, Meters.Summary {
  private static final int STRIPES = 32;

  /** Places in a stripe, far enough from its ends to share no cache line with another. */
  private static final int COUNT = 6;

  private static final int SUM_BITS = 7;
  private static final int STRIPE_LENGTH = 14;

  /**
   * Totals by thread. A {@code LongAdder} splits only after two threads collide, and until then its
   * cache line travels between the cores on every record.
   */
  private final AtomicReferenceArray<@Nullable AtomicLongArray> stripes =
      new AtomicReferenceArray<>(STRIPES);

  // Doubles that are not negative have the same order as their bits.
  private final AtomicLong maximumBits = new AtomicLong();
  private volatile long earlierMaximumBits;

  @Override
  public void add(long amount) {
    if (amount > 0) {
      ownStripe().addAndGet(COUNT, amount);
    }
  }

  @Override
  public void record(long nanoseconds) {
    record((double) nanoseconds);
  }

  @Override
  public void record(double amount) {
    if (amount >= 0) {
      AtomicLongArray stripe = ownStripe();
      stripe.incrementAndGet(COUNT);
      long before;
      do {
        before = stripe.get(SUM_BITS);
      } while (!stripe.compareAndSet(
          SUM_BITS, before, Double.doubleToRawLongBits(Double.longBitsToDouble(before) + amount)));
      long bits = Double.doubleToRawLongBits(amount);
      if (bits > maximumBits.get()) {
        maximumBits.accumulateAndGet(bits, Math::max);
      }
    }
  }

  long count() {
    return usedStripes().mapToLong(stripe -> stripe.get(COUNT)).sum();
  }

  double sum() {
    return usedStripes().mapToDouble(stripe -> Double.longBitsToDouble(stripe.get(SUM_BITS))).sum();
  }

  /** The largest value of this window and the one before. */
  double maximum() {
    return Double.longBitsToDouble(Math.max(maximumBits.get(), earlierMaximumBits));
  }

  void startWindow() {
    earlierMaximumBits = maximumBits.getAndSet(0);
  }

  /** Virtual threads come and go, so they share one. */
  private AtomicLongArray ownStripe() {
    Thread thread = Thread.currentThread();
    int index = thread.isVirtual() ? 0 : (int) thread.threadId() & (STRIPES - 1);
    AtomicLongArray stripe = stripes.get(index);
    if (stripe != null) {
      return stripe;
    }
    AtomicLongArray fresh = new AtomicLongArray(STRIPE_LENGTH);
    return Objects.requireNonNullElse(stripes.compareAndExchange(index, null, fresh), fresh);
  }

  private Stream<AtomicLongArray> usedStripes() {
    return IntStream.range(0, STRIPES).mapToObj(stripes::get).filter(Objects::nonNull);
  }
}
