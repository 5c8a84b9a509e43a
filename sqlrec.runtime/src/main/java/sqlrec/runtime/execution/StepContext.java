package sqlrec.runtime.execution;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.meter.Meters;
import sqlrec.api.table.Table;
import sqlrec.api.trace.TraceContext;
import sqlrec.compiler.query.Budget;
import sqlrec.compiler.query.Matches;
import sqlrec.runtime.service.OpenService;
import sqlrec.runtime.service.ServiceContext;
import sqlrec.runtime.trace.OpenSpan;

/** What queries and functions see of the statement that they run in. */
final class StepContext implements ServiceContext {
  private static final Logger LOG = LoggerFactory.getLogger(StepContext.class);

  private static final long LONGEST_ON_LOOP_NANOS = 2_000_000;

  private final StepRun step;
  private final Invocation invocation;
  private final Scope scope;
  private long time;
  private boolean onLoop = true;
  private boolean timed;
  private long loopDeadline;
  private boolean isHeavy = true;
  private @Nullable Computation computation;

  /** Stops work that has no side effects, so that it can start again on a virtual thread. */
  static final class LeaveLoop extends Error {
    private static final long serialVersionUID = 1;

    private LeaveLoop() {
      super(null, null, false, false);
    }
  }

  /** Stops a query, so that it can start again on the loop once a read has ended. */
  static final class AwaitRead extends Error {
    private static final long serialVersionUID = 1;

    final transient CompletableFuture<?> read;

    private AwaitRead(CompletableFuture<?> read) {
      super(null, null, false, false);
      this.read = read;
    }
  }

  StepContext(StepRun step) {
    this.step = step;
    this.invocation = step.invocation();
    this.scope = step.scope();
  }

  /** For work that may start again, and whose cost its input's size does not tell. */
  void leaveLoopIfSlow() {
    timed = true;
    loopDeadline = System.nanoTime() + LONGEST_ON_LOOP_NANOS;
  }

  /**
   * Like {@link #leaveLoopIfSlow}, from the first check on, so that a small query reads no clock.
   */
  void leaveLoopIfLong() {
    timed = true;
    loopDeadline = 0;
  }

  /** Does work that mostly waits, on a virtual thread. */
  void offloadBlocking(Supplier<@Nullable Table> work, Outcome<Table> outcome) {
    onLoop = false;
    invocation.request.offload(work, scope, outcome);
  }

  /** Does work that computes, on a virtual thread that takes turns with other such work. */
  void offload(Supplier<@Nullable Table> work, Outcome<Table> outcome) {
    offloadBlocking(
        () -> {
          try (Computation own = new Computation(invocation.request, isHeavy)) {
            computation = own;
            return work.get();
          }
        },
        outcome);
  }

  /** Has an {@code ASYNC} call's write wait for a store that is down. */
  CompletableFuture<Void> persist(Function<Table, CompletableFuture<Void>> store, Table rows) {
    Patience patience = invocation.request.patience;
    return patience == null ? store.apply(rows) : patience.persist(() -> store.apply(rows), scope);
  }

  @Override
  public Table slot(int slot) {
    return invocation.slots[slot];
  }

  @Override
  public OpenService service(String name) {
    return invocation.request.generation.service(name);
  }

  @Override
  public void charge(int rows) {
    awaitTurn();
    if (onLoop && !invocation.request.spend(rows)) {
      throw new LeaveLoop();
    }
  }

  @Override
  public Budget budget() {
    return invocation.request.memory();
  }

  @Override
  public void keep(long bytes) {
    invocation.keptBytes.addAndGet(bytes);
  }

  @Override
  public void beforeBlocking() {
    if (onLoop) {
      isHeavy = false;
      throw new LeaveLoop();
    }
  }

  @Override
  public boolean isOnLoop() {
    return onLoop;
  }

  @Override
  public void startAgainAfter(CompletableFuture<?> read) {
    throw new AwaitRead(read);
  }

  @Override
  public boolean toleratesJoinFailure(SqlRecException failure) {
    boolean tolerated =
        failure.code() == ErrorCode.STORE
            && scope.reason() == null
            && invocation.request.generation.workers().degradesJoins();
    if (tolerated) {
      invocation.request.noteDegraded(step.meters().name());
      step.count("join_ignore_exception", Map.of());
      LOG.warn(
          "a join goes on with no matches (log_id {}): {}",
          variable(Variables.LOG_ID),
          failure.getMessage());
    }
    return tolerated;
  }

  @Override
  public void noteLookup(int keys, CompletableFuture<Matches> matches) {
    if (scope.observer != null) {
      scope.observer.noteLookup(keys, matches);
    }
  }

  @Override
  public void noteSearch() {
    if (scope.observer != null) {
      scope.observer.noteSearch();
    }
  }

  @Override
  public void checkCancelled() {
    awaitTurn();
    if (onLoop && timed) {
      long now = System.nanoTime();
      loopDeadline = loopDeadline == 0 ? now + LONGEST_ON_LOOP_NANOS : loopDeadline;
      if (now - loopDeadline > 0) {
        throw new LeaveLoop();
      }
    }
  }

  /** Throws if it is cancelled, before or after the wait. */
  private void awaitTurn() {
    if (computation != null && scope.reason() == null) {
      computation.awaitTurn();
    }
    SqlRecException reason = scope.reason();
    if (reason != null) {
      throw reason;
    }
  }

  @Override
  public @Nullable String variable(String name) {
    return invocation.request.variables.get(name);
  }

  @Override
  public Map<String, String> variables() {
    return Map.copyOf(invocation.request.variables);
  }

  @Override
  public void setVariable(String name, @Nullable String value) {
    awaitTurn();
    if (value == null) {
      invocation.request.variables.remove(name);
    } else {
      invocation.request.variables.put(name, value);
    }
  }

  @Override
  public Map<String, String> metricTags() {
    return invocation.request.metricTags;
  }

  @Override
  public void setMetricTag(String name, String value) {
    invocation.request.setMetricTag(name, value);
  }

  @Override
  public Optional<TraceContext> traceContext() {
    return Optional.ofNullable(
        scope.observer instanceof OpenSpan span ? span.context() : invocation.request.trace);
  }

  @Override
  public void setTraceContext(TraceContext parent) {
    invocation.request.trace = parent;
    if (scope.observer instanceof OpenSpan span) {
      span.moveFollowersTo(parent);
    }
  }

  @Override
  public void cancel() {
    invocation.request.cancel();
  }

  @Override
  public boolean isDryRun() {
    return invocation.request.isDry;
  }

  @Override
  public Meters meters() {
    return invocation.request.generation.meters();
  }

  @Override
  public long statementTime() {
    if (time == 0) {
      time = System.currentTimeMillis();
    }
    return time;
  }
}
