package sqlrec.compiler.event;

import java.util.concurrent.CompletableFuture;

/** A stored table that can have indexes. */
public interface EventSource {
  /** Never blocks. The result waits while the index is filled, or catches up with writes. */
  CompletableFuture<Timelines> timelines(Arrangement arrangement);
}
