package sqlrec.runtime.bundle;

import java.util.concurrent.CompletableFuture;
import sqlrec.runtime.extension.Providers;
import sqlrec.runtime.generation.Generations;

/** The engine that runs on the bundles. */
public interface Host {
  Generations generations();

  /**
   * Moves to other providers, or changes nothing and throws.
   *
   * @param mayBreakUnused whether functions that no API uses may stop working
   * @param record makes the change durable, just before traffic moves
   */
  void adopt(Providers next, boolean mayBreakUnused, Runnable record);

  /** Completes when the front ends replaced so far have closed their connections. */
  CompletableFuture<Void> listenersRetired();
}
