package sqlrec.frontend.thrift;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import sqlrec.api.meter.Meters;

/** The metrics of sessions or of operations: how many were opened and closed, and are open. */
final class Census implements AutoCloseable {
  private final AtomicInteger active = new AtomicInteger();
  private final Meters.Counter opened;
  private final Meters.Counter closed;
  private final Runnable removeGauge;

  Census(Meters meters, String kind) {
    opened = meters.counter("sqlrec_" + kind + "_open_count", Map.of());
    closed = meters.counter("sqlrec_" + kind + "_close_count", Map.of());
    removeGauge = meters.gauge("sqlrec_" + kind + "_active_count", Map.of(), active::get);
  }

  void countOpened() {
    opened.add(1);
    active.incrementAndGet();
  }

  void countClosed() {
    closed.add(1);
    active.decrementAndGet();
  }

  @Override
  public void close() {
    removeGauge.run();
  }
}
