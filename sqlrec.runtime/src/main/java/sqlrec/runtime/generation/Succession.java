package sqlrec.runtime.generation;

import static sqlrec.runtime.generation.Refusals.refuseBroken;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.runtime.definition.Definitions;

/** The live generation and those that drain. One thread at a time changes it; any may lease. */
final class Succession {
  private final Set<Generation> draining = ConcurrentHashMap.newKeySet();
  private final GenerationMeters meters;
  private final EventDuties duties;
  private volatile Generation live;
  private volatile boolean closed;

  Succession(Generation first) {
    this.live = first;
    this.duties = new EventDuties(first.workers().settings());
    duties.assign(first);
    this.meters = new GenerationMeters(this);
    meters.applied(first, null);
  }

  Generation live() {
    return live;
  }

  List<Generation> draining() {
    return draining.stream().sorted(Comparator.comparingLong(Generation::number)).toList();
  }

  Generation lease() {
    while (!closed) {
      Generation generation = live;
      if (generation.tryRetain()) {
        return generation;
      }
    }
    throw new SqlRecException(ErrorCode.CANCELLED, "the engine is shutting down");
  }

  /** Builds a generation beside the live one, with the same extensions. */
  Generation successor(Definitions definitions) {
    return new Generation(definitions, live.extensions(), live.workers(), live, List.of());
  }

  /** Makes a generation live, unless {@code beforeSwitch} throws. */
  void switchTo(Generation next, Consumer<Generation> beforeSwitch) {
    try {
      beforeSwitch.accept(next);
    } catch (RuntimeException refusal) {
      meters.refused(next, live);
      retire(next);
      throw refusal;
    }
    Generation old = live;
    duties.assign(next);
    live = next;
    meters.applied(next, old);
    ProblemLog.report(next, old);
    retire(old);
  }

  /** Throws if an API or a rollout that works now would not, or a new rollout does not. */
  void refuseBrokenApis(Generation next) {
    refuseBroken(next, key -> key.kind() == Definition.Kind.API && live.api(key.name()) != null);
    Refusals.refuse(next.apis().rolloutsBrokenSince(live.apis()));
  }

  /** Gives no more leases. The result completes when every generation is closed. */
  CompletableFuture<Void> end() {
    if (!closed) {
      closed = true;
      meters.close();
      retire(live);
    }
    return CompletableFuture.allOf(
        draining.stream().map(Generation::retired).toArray(CompletableFuture[]::new));
  }

  private void retire(Generation generation) {
    draining.add(generation);
    var _ = generation.retired().thenRun(() -> draining.remove(generation));
    generation.release();
  }
}
