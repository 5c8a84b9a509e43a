package sqlrec.runtime.execution;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Column;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.compiler.program.CallArguments;
import sqlrec.compiler.program.CallSite;
import sqlrec.compiler.program.Callee;
import sqlrec.compiler.program.Replay;
import sqlrec.compiler.program.Reshape;
import sqlrec.runtime.limits.DistinctFootprint;

/**
 * Carries out one {@code CALL ... REPLAY}. Each request is a dry run of its own. They go one at a
 * time, so that a replay loads the stores no more than one client does.
 */
final class ReplayRun {
  private final StepRun step;
  private final CallSite site;
  private final Callee callee;
  private final StepContext context;
  private final DistinctFootprint footprint = new DistinctFootprint();

  /** What the result holds of the caller's budget. */
  private long takenBytes;

  ReplayRun(StepRun step, CallSite site, Callee callee) {
    this.step = step;
    this.site = site;
    this.callee = callee;
    this.context = new StepContext(step);
  }

  void start(Replay replay, CallArguments arguments, Outcome<Table> outcome) {
    context.offloadBlocking(
        () -> {
          try {
            Table result = runAll(replay.cut(arguments));
            context.keep(takenBytes);
            return result;
          } catch (RuntimeException failure) {
            context.budget().give(takenBytes);
            throw failure;
          }
        },
        outcome);
  }

  private @Nullable Table runAll(Replay.Requests requests) {
    Schema columns = site.result();
    TableBuilder result = columns == null ? null : new TableBuilder(columns, 0);
    for (int number = 0; number < requests.count(); number++) {
      context.checkCancelled();
      CallArguments arguments = requests.argumentsOf(number);
      Request request = step.request().replayed();
      try {
        Table answer = run(request, arguments);
        request.degraded().forEach(step.request()::noteDegraded);
        if (result != null && answer != null) {
          add(answer, requests, number, !request.degraded().isEmpty(), result);
        }
      } catch (SqlRecException failure) {
        throw failure.noting("; in the replay of " + requests.describe(number));
      }
    }
    return result == null ? null : result.build();
  }

  private @Nullable Table run(Request request, CallArguments arguments) {
    CompletableFuture<@Nullable Table> answer = new CompletableFuture<>();
    StepRun hosted = new StepRun(step.invocation().hostedBy(request), step.meters(), request.root);
    request.loop.execute(
        () ->
            request.run(
                (_, ended) -> CallRun.invoke(hosted, callee, arguments, ended),
                (table, failure) -> {
                  boolean _ =
                      failure == null
                          ? answer.complete(table)
                          : answer.completeExceptionally(failure);
                }));
    try {
      return answer.get();
    } catch (ExecutionException failure) {
      throw SqlRecException.from(failure);
    } catch (InterruptedException interrupted) {
      request.cancel();
      Thread.currentThread().interrupt();
      throw new SqlRecException(ErrorCode.CANCELLED, "the replay was cancelled", interrupted);
    }
  }

  private void add(
      Table answer, Replay.Requests requests, int number, boolean isDegraded, TableBuilder result) {
    Table rows = Reshape.conform(answer, requireNonNull(site.answer()));
    int ownCount = requireNonNull(site.result()).size() - rows.schema().size();
    long before = footprint.bytes();
    long bytes = footprint.add(rows).bytes() - before + Footprint.CELL * ownCount * rows.rowCount();
    context.budget().checkRows((long) result.rowCount() + rows.rowCount());
    context.budget().take(bytes);
    takenBytes += bytes;

    Column[] key = requests.keyColumns();
    for (int row = 0; row < rows.rowCount(); row++) {
      result.column(0).addLong(number + 1L);
      result.column(1).addLong(row + 1L);
      result.column(2).add(isDegraded);
      for (int i = 0; i < key.length; i++) {
        result.column(ownCount - key.length + i).addFrom(key[i], requests.firstRowOf(number));
      }
    }
    for (int i = 0; i < rows.schema().size(); i++) {
      result.column(ownCount + i).addAll(rows.column(i));
    }
  }
}
