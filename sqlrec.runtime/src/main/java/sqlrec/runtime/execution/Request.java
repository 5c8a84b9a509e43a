package sqlrec.runtime.execution;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;
import sqlrec.api.trace.TraceContext;
import sqlrec.compiler.program.Program;
import sqlrec.runtime.generation.Deadlines;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.Running;
import sqlrec.runtime.isolation.Shadows;
import sqlrec.runtime.limits.RequestBudget;

/**
 * One run of a program, on one leased generation. All its scheduling happens on its loop, so none
 * of it needs a lock; only I/O and heavy or blocking work happen elsewhere.
 */
public final class Request implements Running {
  /** Rows that may be worked on in one turn of the loop: about half a millisecond's worth. */
  private static final int ROWS_PER_TURN = 30_000;

  final Generation generation;
  final Map<String, String> variables;
  volatile Map<String, String> metricTags;
  final Executor loop;
  final Deadline deadline;
  final Scope root = new Scope(null);
  boolean isDry;
  boolean isShadow;

  /** The span that its caller, or later a function, has named as its parent. */
  volatile @Nullable TraceContext trace;

  /** Only an {@code ASYNC} call has any. */
  @Nullable Patience patience;

  /** Whether it has had a turn at the processors, after which it is not shed. */
  volatile boolean hasComputed;

  private RequestBudget memory;
  private final Set<Wait> waits = new LinkedHashSet<>(4);
  private @Nullable Program program;
  private long budget = ROWS_PER_TURN;
  private volatile List<String> degraded = List.of();

  /** Takes over a lease on the generation, and ends it when the run ends. */
  public Request(
      Generation generation,
      Map<String, String> variables,
      Map<String, String> metricTags,
      Executor loop,
      Deadlines deadlines) {
    this.generation = generation;
    this.variables = variables;
    this.metricTags = generation.workers().limits().tagValues().admit(metricTags);
    this.memory = generation.workers().limits().memory().usualBudget();
    this.loop = loop;
    this.deadline = new Deadline(this, deadlines);
  }

  /**
   * Makes this a dry run, before it starts. It stores no rows, starts no {@code ASYNC} call, calls
   * no function that is unsafe in a dry run, and leaves the metrics of statements alone.
   */
  public Request dry() {
    isDry = true;
    return this;
  }

  /** Makes this a dry run that gives way to live ones. Its loop must use {@link Shadows#own}. */
  public Request shadow() {
    isShadow = true;
    return dry();
  }

  /** Has the run followed, if called before it starts. */
  public Request observedBy(Observer observer) {
    root.observer = observer;
    return this;
  }

  /** Puts the run into its caller's trace, if there is one. Call it before the run. */
  public Request within(@Nullable TraceContext caller) {
    if (caller != null) {
      trace = caller;
    }
    return this;
  }

  /** What records its spans, or null if it is not to be traced. */
  @Nullable Observer tracer() {
    return isDry ? null : generation.workers().traces().follow(variables, trace);
  }

  /** Takes over a budget in place of the usual one. Call it before the run. */
  public Request limitedTo(RequestBudget own) {
    memory = own;
    return this;
  }

  RequestBudget memory() {
    return memory;
  }

  /** Call it on the loop. A program with no name gives what its one statement yields. */
  public void run(Program program, List<Table> inputs, Outcome<Table> outcome) {
    this.program = program;
    if (root.observer == null) {
      root.observer = tracer();
    }
    run(
        (scope, ended) -> new Invocation(this, program, inputs, null, scope, ended).start(),
        outcome);
  }

  void run(BiConsumer<Scope, Outcome<Table>> work, Outcome<Table> outcome) {
    generation.running().add(this);
    deadline.start();
    work.accept(
        root,
        (result, failure) -> {
          deadline.stop();
          memory.close();
          generation.running().remove(this);
          generation.release();
          outcome.accept(result, failure);
        });
  }

  /** Any thread may call it. */
  public void cancel() {
    cancel(new SqlRecException(ErrorCode.CANCELLED, "the request was cancelled"));
  }

  @Override
  public void cancel(SqlRecException reason) {
    cancelLater(root, reason);
  }

  @Override
  public Program program() {
    return requireNonNull(program);
  }

  /** The statements that failed and were done without. */
  public List<String> degraded() {
    return degraded;
  }

  synchronized void noteDegraded(String statement) {
    degraded = Stream.concat(degraded.stream(), Stream.of(statement)).distinct().toList();
  }

  synchronized void setMetricTag(String name, String value) {
    Map<String, String> more = new HashMap<>(metricTags);
    more.putAll(generation.workers().limits().tagValues().admit(Map.of(name, value)));
    metricTags = Map.copyOf(more);
  }

  /** A request for an {@code ASYNC} call: the same variables and generation, and its own fate. */
  Request detach(Patience patience) {
    boolean _ = generation.tryRetain();
    Request detached =
        new Request(
            generation, variables, metricTags, loop, generation.workers().statementDeadlines());
    detached.program = program;
    detached.trace = trace;
    detached.memory = memory.another();
    detached.patience = patience;
    return detached;
  }

  /**
   * A dry run for one request of a {@code REPLAY}, with a copy of the variables and a budget of its
   * own. It holds a lease, so it must be run.
   */
  Request replayed() {
    Map<String, String> own = new HashMap<>(variables);
    own.remove(Variables.LOG_ID);
    boolean _ = generation.tryRetain();
    Request replayed =
        new Request(
            generation,
            Variables.startingWith(own),
            metricTags,
            loop,
            generation.workers().statementDeadlines());
    replayed.program = program;
    replayed.isShadow = isShadow;
    return replayed.limitedTo(memory.another()).dry();
  }

  /** Takes rows from this turn's budget, and tells whether the work may stay on the loop. */
  boolean spend(long rows) {
    budget -= rows;
    return budget >= 0;
  }

  /** Cancels a scope, and ends at once the waits inside it. */
  void cancel(Scope scope, SqlRecException reason) {
    scope.cancel(reason);
    for (Wait wait : List.copyOf(waits)) {
      SqlRecException cancelled = wait.scope.reason();
      if (cancelled != null && waits.remove(wait)) {
        if (wait.worker != null) {
          wait.worker.interrupt();
        }
        wait.outcome.accept(null, cancelled);
      }
    }
  }

  /** Cancels a scope after some time, unless the returned future is cancelled first. */
  Future<?> limit(Scope scope, long millis) {
    return generation
        .workers()
        .timer()
        .schedule(
            () ->
                cancelLater(
                    scope,
                    new SqlRecException(ErrorCode.TIMEOUT, "timed out after " + millis + " ms")),
            millis,
            TimeUnit.MILLISECONDS);
  }

  <T> void await(CompletableFuture<? extends T> future, Scope scope, Outcome<T> outcome) {
    await(future, scope, null, outcome);
  }

  /**
   * Does work on a virtual thread, which holds its own lease since it may outlive a cancelled
   * request.
   */
  void offload(Supplier<@Nullable Table> work, Scope scope, Outcome<Table> outcome) {
    CompletableFuture<@Nullable Table> result = new CompletableFuture<>();
    boolean _ = generation.tryRetain();
    Runnable task =
        () -> {
          try {
            result.complete(work.get());
          } catch (RuntimeException | Error failure) {
            result.completeExceptionally(failure);
          } finally {
            generation.release();
          }
        };
    await(result, scope, Thread.startVirtualThread(isShadow ? Shadows.own(task) : task), outcome);
  }

  private <T> void await(
      CompletableFuture<? extends @Nullable T> future,
      Scope scope,
      @Nullable Thread worker,
      Outcome<T> outcome) {
    if (future.isDone()) {
      deliver(future, outcome);
      return;
    }
    Wait wait = new Wait(scope, worker, outcome);
    waits.add(wait);
    var _ =
        future.whenComplete(
            (_, _) ->
                loop.execute(
                    () -> {
                      if (waits.remove(wait)) {
                        budget = ROWS_PER_TURN;
                        deliver(future, outcome);
                      }
                    }));
  }

  private static <T> void deliver(
      CompletableFuture<? extends @Nullable T> future, Outcome<T> outcome) {
    switch (future.state()) {
      case SUCCESS -> outcome.accept(future.resultNow(), null);
      case FAILED -> outcome.accept(null, Failures.of(future.exceptionNow()));
      default ->
          outcome.accept(
              null, new SqlRecException(ErrorCode.STORE, "the store cancelled the operation"));
    }
  }

  /** Running work sees the flag at once; waiting work is woken on the loop. */
  private void cancelLater(Scope scope, SqlRecException reason) {
    scope.cancel(reason);
    loop.execute(() -> cancel(scope, reason));
  }

  /** Has identity, and no hash of its parts to compute. */
  private static final class Wait {
    final Scope scope;
    final @Nullable Thread worker;
    final Outcome<?> outcome;

    Wait(Scope scope, @Nullable Thread worker, Outcome<?> outcome) {
      this.scope = scope;
      this.worker = worker;
      this.outcome = outcome;
    }
  }
}
