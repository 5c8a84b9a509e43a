package sqlrec.runtime.generation;

import org.slf4j.LoggerFactory;
import sqlrec.api.SqlRecException;
import sqlrec.runtime.definition.Entry;

/** Loads services ahead of the change that needs them, so that no other change waits for that. */
public record ServiceLoading(Generations generations) {
  /**
   * Throws if the service cannot be loaded. The generation that the change builds takes it over.
   */
  public void withLoaded(Entry.Service service, Runnable change) {
    Generation generation = generations.lease();
    try {
      Runnable release = generation.services().preload(service);
      try {
        change.run();
      } finally {
        release.run();
      }
    } finally {
      generation.release();
    }
  }

  public boolean isAnyBroken() {
    return !generations.live().services().broken().isEmpty();
  }

  /** Tries the broken services again, and puts those that load to work. */
  public void mend() {
    for (Entry.Service service : generations.live().services().broken()) {
      try {
        withLoaded(service, generations::rebuild);
        LoggerFactory.getLogger(ServiceLoading.class)
            .info("{} works again", Entry.describe(service.key()));
      } catch (SqlRecException stillBroken) {
        LoggerFactory.getLogger(ServiceLoading.class).debug(stillBroken.reason());
      }
    }
  }
}
