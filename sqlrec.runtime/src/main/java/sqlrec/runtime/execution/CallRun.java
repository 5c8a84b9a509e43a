package sqlrec.runtime.execution;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.DryRunSafe;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Table;
import sqlrec.compiler.program.CallArguments;
import sqlrec.compiler.program.CallSite;
import sqlrec.compiler.program.Callee;
import sqlrec.compiler.program.Replay;
import sqlrec.compiler.program.Reshape;
import sqlrec.runtime.isolation.Quota;
import sqlrec.runtime.limits.DistinctFootprint;
import sqlrec.runtime.trace.OpenSpan;

/** Carries out one {@code CALL}: plainly, in chunks, in the background, or as a replay. */
record CallRun(StepRun step, CallSite site) {
  private static final Logger LOG = LoggerFactory.getLogger(CallRun.class);

  void start(Outcome<Table> outcome) {
    Request request = step.request();
    if (request.isDry && site.isAsync()) {
      outcome.accept(null, null);
      return;
    }
    CallArguments arguments =
        CallArguments.of(
            site.arguments(),
            position -> step.invocation().slots[site.slot(position)],
            request.variables::get);
    Callee callee;
    try {
      Callee fixed = site.fixed();
      callee =
          fixed != null
              ? fixed
              : request.generation.dynamicCallee(site, site.dynamicName(request.variables::get));
      if (callee instanceof Callee.Sql sql
          && sql.program().result() == null
          && site.result() != null
          && !site.isAsync()) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            "function `"
                + callee.name()
                + "` returns no table, and LIKE promises "
                + site.answer());
      }
    } catch (RuntimeException | Error unresolved) {
      if (site.isAsync()) {
        logFailure("a variable's function", Failures.of(unresolved));
      }
      outcome.accept(null, site.isAsync() ? null : Failures.of(unresolved));
      return;
    }
    if (site.isAsync()) {
      try {
        detach(callee, arguments);
      } catch (SqlRecException refusal) {
        outcome.accept(null, refusal);
        return;
      }
      outcome.accept(null, null);
    } else {
      call(callee, arguments, outcome);
    }
  }

  /** The call starts on a later turn of the loop, so the answer need not wait for it. */
  private void detach(Callee callee, CallArguments arguments) {
    Quota pending = step.request().generation.workers().asyncCalls();
    Semaphore place = pending.enter(callee.name());
    Request background = step.request().detach(new Patience(() -> pending.hasRoomToWait(place)));
    background.root.observer = step.scope().observer instanceof OpenSpan span ? span : null;
    CallArguments kept;
    try {
      kept = PendingArguments.payFor(site, arguments, background.memory());
    } catch (SqlRecException refusal) {
      place.release();
      background.generation.release();
      throw refusal;
    }
    // The closures must not capture this run, which holds all of the caller's cache tables.
    CallRun hosted =
        new CallRun(
            new StepRun(step.invocation().hostedBy(background), step.meters(), background.root),
            site);
    background.loop.execute(
        () ->
            background.run(
                (_, ended) -> hosted.call(callee, kept, ended),
                (_, failure) -> {
                  place.release();
                  if (failure != null) {
                    hosted.logFailure(callee.name(), failure);
                  }
                }));
  }

  private void logFailure(String callee, SqlRecException failure) {
    step.count("async_call_failed", Map.of());
    LOG.warn(
        "the ASYNC call of {} failed (log_id {}): {}",
        callee,
        step.request().variables.get(Variables.LOG_ID),
        failure.getMessage());
  }

  private void call(Callee callee, CallArguments arguments, Outcome<Table> outcome) {
    Replay replay = site.replay();
    if (replay != null) {
      new ReplayRun(step, site, callee).start(replay, arguments, outcome);
      return;
    }
    if (site.partitioned() < 0) {
      invoke(step, callee, arguments, outcome);
      return;
    }
    Table whole = arguments.table(site.partitioned());
    int size = site.partitionSize() == 0 ? Math.max(1, whole.rowCount()) : site.partitionSize();
    Chunks chunks = new Chunks(Math.ceilDiv(whole.rowCount(), size), outcome);
    StepRun inner = new StepRun(step.invocation(), step.meters(), chunks.scope);
    for (int i = 0; i < chunks.results.length && !chunks.failed; i++) {
      int chunk = i;
      int start = i * size;
      invoke(
          inner,
          callee,
          arguments.with(
              site.partitioned(),
              whole.slice(start, start + Math.min(size, whole.rowCount() - start))),
          (table, failure) -> chunks.finish(chunk, table, failure));
    }
    if (chunks.results.length == 0) {
      outcome.accept(site.result() == null ? null : Table.empty(site.result()), null);
    }
  }

  static void invoke(StepRun run, Callee callee, CallArguments arguments, Outcome<Table> outcome) {
    switch (callee) {
      case Callee.Packed packed
          when run.request().isDry && !(packed.function() instanceof DryRunSafe) -> {
        SqlRecException refusal = packed.refusalOfDryRun();
        // No union may take the refusal for an empty source.
        outcome.accept(null, refusal == null ? null : Failures.ofWrite(refusal));
      }
      case Callee.Packed packed ->
          run.limited(
              (limited, done) -> runPacked(limited, packed, arguments, done),
              (table, failure) ->
                  outcome.accept(table, failure == null ? null : failure.within(callee.name())));
      case Callee.Sql sql -> {
        List<Table> inputs = new ArrayList<>(sql.inputs().size());
        try {
          for (Reshape input : sql.inputs()) {
            inputs.add(input.apply(arguments.table(inputs.size())));
          }
        } catch (SqlRecException refusal) {
          outcome.accept(null, refusal.within(callee.name()));
          return;
        }
        new Invocation(
                run.request(),
                sql.program(),
                inputs,
                run.invocation(),
                run.scope(),
                StepRun.then(outcome, sql::fit))
            .start();
      }
    }
  }

  private static void runPacked(
      StepRun run, Callee.Packed callee, CallArguments arguments, Outcome<Table> outcome) {
    StepContext context = new StepContext(run);
    Supplier<@Nullable Table> work = () -> callee.fit(callee.call().body().run(context, arguments));
    if (!callee.function().isNonBlocking()) {
      context.offloadBlocking(work, outcome);
      return;
    }
    if (!run.request().spend(arguments.rowCount())) {
      context.offload(work, outcome);
      return;
    }
    if (!callee.function().hasSideEffects()) {
      context.leaveLoopIfSlow();
    }
    Table result;
    try {
      result = work.get();
    } catch (StepContext.LeaveLoop slow) {
      context.offload(work, outcome);
      return;
    } catch (RuntimeException | Error thrown) {
      outcome.accept(null, Failures.of(thrown));
      return;
    }
    outcome.accept(result, null);
  }

  /** The results of a partitioned call. The first failure cancels the other chunks. */
  private final class Chunks {
    /** The budget is asked in steps, so that a small call never asks. */
    private static final long STEP_BYTES = 256 << 10;

    private static final long COLUMN_OVERHEAD = 96;

    /** Later results are trimmed, or each could keep a larger table alive. */
    private static final int UNTRIMMED = 64;

    final Scope scope = new Scope(step.scope());
    final @Nullable Table[] results;
    private final Outcome<Table> outcome;
    private final DistinctFootprint footprint = new DistinctFootprint();
    private long rowCount;

    /** What the results take beyond their concatenation, while both are alive. */
    private long partBytes;

    private long taken;
    private int finished;
    boolean failed;

    Chunks(int count, Outcome<Table> outcome) {
      this.results = new Table[count];
      this.outcome = outcome;
    }

    void finish(int chunk, @Nullable Table table, @Nullable SqlRecException failure) {
      if (failed) {
        return;
      }
      if (failure != null) {
        fail(chunk, failure);
        return;
      }
      try {
        results[chunk] = table == null || results.length == 1 ? table : payFor(table);
      } catch (SqlRecException refusal) {
        fail(chunk, refusal);
        return;
      }
      if (++finished == results.length) {
        if (taken > 0) {
          long kept = Math.min(taken, footprint.bytes());
          step.request().memory().give(taken - kept);
          step.invocation().keptBytes.addAndGet(kept);
        }
        StepRun.then(
                outcome,
                first ->
                    first == null
                        ? null
                        : Table.concat(
                            first.schema(),
                            Arrays.stream(results)
                                .map(part -> Reshape.conform(requireNonNull(part), first.schema()))
                                .toList()))
            .accept(results[0], null);
      }
    }

    private Table payFor(Table part) {
      rowCount += part.rowCount();
      step.request().memory().checkRows(rowCount);
      partBytes += part.schema().size() * (COLUMN_OVERHEAD + Footprint.CELL * part.rowCount());
      long due = footprint.add(part).bytes() + partBytes - taken;
      if (due > STEP_BYTES) {
        step.request().memory().take(due);
        taken += due;
      }
      return finished < UNTRIMMED ? part : part.trimmed();
    }

    private void fail(int chunk, SqlRecException failure) {
      failed = true;
      Arrays.fill(results, null);
      step.request().memory().give(taken);
      step.request()
          .cancel(scope, new SqlRecException(ErrorCode.CANCELLED, "another partition failed"));
      outcome.accept(
          null, failure.noting("; in partition " + (chunk + 1) + " of " + results.length));
    }
  }
}
