package sqlrec.runtime.session;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;
import sqlrec.api.trace.TraceContext;
import sqlrec.compiler.program.Program;
import sqlrec.runtime.execution.Request;
import sqlrec.runtime.execution.Strand;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.limits.RequestBudget;

/** Runs a session's programs, one at a time, and lets any thread cancel the statement under way. */
final class SessionRequests {
  private final Map<String, String> metricTags;
  private final Executor loop = new Strand();
  private @Nullable TraceContext trace;
  private volatile @Nullable Request running;
  private volatile boolean isCancelled;

  SessionRequests(Map<String, String> metricTags) {
    this.metricTags = Map.copyOf(metricTags);
  }

  void continueTrace(TraceContext parent) {
    trace = parent;
  }

  /** A cancellation holds until this. */
  void beginStatement() {
    isCancelled = false;
  }

  void cancel() {
    isCancelled = true;
    Request request = running;
    if (request != null) {
      request.cancel();
    }
  }

  void checkCancelled() {
    if (isCancelled || Thread.currentThread().isInterrupted()) {
      throw new SqlRecException(ErrorCode.CANCELLED, "the statement was cancelled");
    }
  }

  /** It holds a lease, so it must be run. */
  Request open(Generation generation, Map<String, String> variables, RequestBudget budget) {
    checkCancelled();
    boolean _ = generation.tryRetain();
    return new Request(
            generation, variables, metricTags, loop, generation.workers().statementDeadlines())
        .within(trace)
        .limitedTo(budget);
  }

  @Nullable Table await(Request request, Program program, List<Table> inputs) {
    CompletableFuture<@Nullable Table> result = new CompletableFuture<>();
    running = request;
    loop.execute(
        () ->
            request.run(
                program,
                inputs,
                (table, failure) -> {
                  boolean _ =
                      failure == null
                          ? result.complete(table)
                          : result.completeExceptionally(failure);
                }));
    try {
      return result.get();
    } catch (ExecutionException failure) {
      throw SqlRecException.from(failure);
    } catch (InterruptedException interrupted) {
      request.cancel();
      Thread.currentThread().interrupt();
      throw new SqlRecException(ErrorCode.CANCELLED, "the statement was cancelled", interrupted);
    } finally {
      running = null;
    }
  }
}
