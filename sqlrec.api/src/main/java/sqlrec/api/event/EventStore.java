package sqlrec.api.event;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/** A stored table that may be an event table. */
@ConsumerType
public interface EventStore {
  /** The same for the table's life; null if, as it is defined, it cannot have indexes. */
  @Nullable EventLog eventLog();

  /** Whether these are the options of an event table, for which a connector opens such a store. */
  static boolean isAskedFor(Map<String, String> options) {
    return options.keySet().stream().anyMatch(option -> option.matches("index\\..+\\.by"));
  }
}
