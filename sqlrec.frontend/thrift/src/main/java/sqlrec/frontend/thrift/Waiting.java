package sqlrec.frontend.thrift;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Waits that no interrupt cuts short, since one would close the engine's files too. */
final class Waiting {
  private Waiting() {}

  /** Returns when any of the events is over, be it by a failure, or when the time is up. */
  static void atMost(Duration limit, CompletableFuture<?>... events) {
    CompletableFuture.anyOf(events)
        .handle((_, _) -> true)
        .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  static void forAny(CompletableFuture<?>... events) {
    CompletableFuture.anyOf(events).handle((_, _) -> true).join();
  }
}
