package sqlrec.api.meter;

import java.util.Map;
import java.util.function.DoubleSupplier;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The process's metrics, registered as a service. Finding a meter is slow and recording is fast, so
 * keep the meter. The same name and tags give the same meter. Names are exposed as given, so the
 * engine's own start with {@code sqlrec_}. Safe for any thread.
 */
@ProviderType
public interface Meters {
  Counter counter(String name, Map<String, String> tags);

  Timer timer(String name, Map<String, String> tags);

  Summary summary(String name, Map<String, String> tags);

  /** Exposes a value until the returned action is run. */
  Runnable gauge(String name, Map<String, String> tags, DoubleSupplier value);

  /** All meters, in Prometheus's text format. */
  String scrape();

  /** Counts events. */
  @ProviderType
  interface Counter {
    void add(long amount);
  }

  /** Records durations. */
  @ProviderType
  interface Timer {
    void record(long nanoseconds);
  }

  /** Records sizes. */
  @ProviderType
  interface Summary {
    void record(double amount);
  }
}
