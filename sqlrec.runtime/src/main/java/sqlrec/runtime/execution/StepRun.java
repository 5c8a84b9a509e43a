package sqlrec.runtime.execution;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Column;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.Reshape;
import sqlrec.compiler.program.StepMeters;
import sqlrec.compiler.query.Query;

/** Carries out one statement's action within a scope. */
record StepRun(Invocation invocation, StepMeters meters, Scope scope) {
  void run(Action action, Outcome<Table> outcome) {
    SqlRecException cancelled = scope.reason();
    if (cancelled != null) {
      outcome.accept(null, cancelled);
      return;
    }
    switch (action) {
      case Action.Bind bind -> run(bind.value(), then(outcome, table -> bind(bind, table)));
      case Action.Select select -> query(select.query(), outcome);
      case Action.Call call -> new CallRun(this, call.site()).start(outcome);
      case Action.Return exit ->
          run(
              exit.value(),
              then(
                  outcome,
                  table -> {
                    invocation.returnWith(table);
                    return table;
                  }));
      case Action.Read read -> outcome.accept(invocation.slots[read.slot()], null);
      case Action.Give give -> outcome.accept(give.rows(), null);
      case Action.Write write ->
          limited(
              (run, done) -> run.write(write, done),
              (table, failure) ->
                  outcome.accept(table, failure == null ? null : Failures.ofWrite(failure)));
      case Action.Branch branch ->
          query(branch.condition(), (rows, failure) -> branch(branch, rows, failure, outcome));
      case Action.Check check ->
          query(
              check.query(),
              then(
                  (table, failure) ->
                      outcome.accept(
                          null,
                          failure == null
                                  || failure.code() == ErrorCode.ASSERTION
                                  || scope.reason() != null
                              ? failure
                              : new SqlRecException(
                                  ErrorCode.ASSERTION,
                                  "assert failed: " + failure.reason(),
                                  failure)),
                  rows -> check(requireNonNull(rows))));
      case Action.Assign assign -> then(outcome, _ -> assign(assign)).accept(null, null);
    }
  }

  Request request() {
    return invocation.request;
  }

  /** An outcome that first applies a step which may fail. */
  static Outcome<Table> then(Outcome<Table> outcome, UnaryOperator<@Nullable Table> step) {
    return (table, failure) -> {
      Table next = null;
      SqlRecException problem = failure;
      try {
        next = failure == null ? step.apply(table) : null;
      } catch (RuntimeException thrown) {
        problem = Failures.of(thrown);
      }
      outcome.accept(next, problem);
    };
  }

  /** Runs work under {@code NODE_EXEC_TIMEOUT}, if that is set. */
  void limited(BiConsumer<StepRun, Outcome<Table>> work, Outcome<Table> outcome) {
    String override = request().variables.get(Settings.NODE_EXEC_TIMEOUT.name());
    int millis;
    try {
      millis =
          override == null
              ? request().generation.workers().stepTimeoutMillis()
              : Settings.NODE_EXEC_TIMEOUT.parse(override);
    } catch (SqlRecException malformed) {
      outcome.accept(null, malformed);
      return;
    }
    if (millis == 0) {
      work.accept(this, outcome);
    } else {
      within(millis, work, outcome);
    }
  }

  private void within(
      long millis, BiConsumer<StepRun, Outcome<Table>> work, Outcome<Table> outcome) {
    Scope inner = new Scope(scope);
    Future<?> alarm = request().limit(inner, millis);
    work.accept(
        new StepRun(invocation, meters, inner),
        (table, failure) -> {
          alarm.cancel(false);
          outcome.accept(table, failure);
        });
  }

  /** Only an API's own function changes its deadline: neither a client nor a callee can. */
  private @Nullable Table assign(Action.Assign assign) {
    String value = assign.value();
    if (value == null) {
      request().variables.remove(assign.name());
      return null;
    }
    if (invocation.isOutermost() && assign.name().equals(request().deadline.name())) {
      request().deadline.changeTo(value);
    }
    request().variables.put(assign.name(), value);
    if (assign.name().equals(Settings.DEBUG_TRACE.name())) {
      invocation.traceRest();
    }
    return null;
  }

  private @Nullable Table bind(Action.Bind bind, @Nullable Table table) {
    if (table == null) {
      if (bind.value() instanceof Action.Call) {
        throw new SqlRecException(
            ErrorCode.EXECUTION, "CACHE TABLE needs rows, and the function returned no table");
      }
      return null;
    }
    Schema schema = bind.schema();

    invocation.slots[bind.slot()] = schema == null ? table : Reshape.conform(table, schema);
    return invocation.slots[bind.slot()];
  }

  private void query(Query query, Outcome<Table> outcome) {
    limited((run, done) -> run.startQuery(query, done), outcome);
  }

  private void startQuery(Query query, Outcome<Table> outcome) {
    StepContext context = new StepContext(this);
    advance(
        query.start(context),
        context,
        request().patience == null
            ? outcome
            : (rows, failure) -> {
              if (!startsAgain(failure, () -> startQuery(query, outcome), outcome)) {
                outcome.accept(rows, failure);
              }
            });
  }

  /**
   * Runs an {@code ASYNC} call's statement again after a pause, if a table that it reads is down.
   */
  private boolean startsAgain(
      @Nullable SqlRecException failure, Runnable statement, Outcome<Table> outcome) {
    Patience patience = request().patience;
    if (failure == null
        || patience == null
        || scope.reason() != null
        || !patience.outlasts(failure)) {
      return false;
    }
    request()
        .<Void>await(
            patience.pause(),
            scope,
            (_, cancelled) -> {
              if (cancelled == null) {
                statement.run();
              } else {
                outcome.accept(null, cancelled);
              }
            });
    return true;
  }

  /** Goes on with a query on the loop until it is done, must wait for a store, or is too heavy. */
  private void advance(Query.Run run, StepContext context, Outcome<Table> outcome) {
    CompletableFuture<?> pending;
    Table rows;
    context.leaveLoopIfLong();
    try {
      pending = run.fetch();
      rows = pending == null ? run.result() : null;
    } catch (StepContext.LeaveLoop heavy) {
      context.offload(() -> finishBlocking(run), outcome);
      return;
    } catch (StepContext.AwaitRead paused) {
      pending = paused.read;
      rows = null;
    } catch (RuntimeException | Error thrown) {
      outcome.accept(null, Failures.of(thrown));
      return;
    }
    if (pending == null) {
      outcome.accept(rows, null);
      return;
    }
    request()
        .<Object>await(
            pending,
            scope,
            (_, failure) -> {
              if (failure == null) {
                advance(run, context, outcome);
              } else {
                outcome.accept(null, failure);
              }
            });
  }

  private static Table finishBlocking(Query.Run run) {
    for (CompletableFuture<?> pending = run.fetch(); pending != null; pending = run.fetch()) {
      pending.join();
    }
    return run.result();
  }

  private void write(Action.Write write, Outcome<Table> outcome) {
    StepContext context = new StepContext(this);
    BatchedWrite batches = new BatchedWrite(write, context);
    Outcome<Void> ended =
        (_, failure) ->
            outcome.accept(
                failure == null ? batches.count() : null,
                failure == null ? null : batches.withProgress(failure));
    advance(
        batches,
        context,
        (last, failure) -> {
          if (failure != null
              && !batches.hasSent()
              && startsAgain(failure, () -> write(write, outcome), outcome)) {
            return;
          }
          if (last == null || (last.rowCount() == 0 && !batches.replaces())) {
            ended.accept(null, failure);
            return;
          }
          // Converting and encoding a row costs about as much as ten rows of a typed loop.
          Executor encoder =
              request().spend(10L * last.rowCount())
                  ? Runnable::run
                  : request().generation.workers().blocking();
          request().await(batches.send(last, encoder), scope, ended);
        });
  }

  private void branch(
      Action.Branch branch,
      @Nullable Table condition,
      @Nullable SqlRecException failure,
      Outcome<Table> outcome) {
    if (condition == null || condition.rowCount() != 1) {
      outcome.accept(
          null,
          condition == null
              ? failure
              : new SqlRecException(
                  ErrorCode.EXECUTION,
                  "the condition of IF must give one row, not " + condition.rowCount()));
      return;
    }
    Object value = condition.column(0).get(0);
    if (!branch.timed()) {
      take(branch, Boolean.TRUE.equals(value), outcome);
    } else if (value == null) {
      outcome.accept(null, new SqlRecException(ErrorCode.BAD_VALUE, "the limit of TIMEIN is NULL"));
    } else if (((Number) value).doubleValue() <= 0) {
      take(branch, true, outcome);
    } else {
      within(
          (long) Math.ceil(((Number) value).doubleValue()),
          (run, done) -> run.run(branch.then(), done),
          (table, problem) -> {
            if (problem == null || scope.reason() != null) {
              countBranch(true);
              outcome.accept(table, problem);
              return;
            }
            count(
                problem.code() == ErrorCode.TIMEOUT
                    ? "if_cache_timeout"
                    : "if_cache_exception_fallback",
                Map.of());
            request().noteDegraded(meters.name());
            LoggerFactory.getLogger(StepRun.class)
                .warn(
                    "{} falls back to its ELSE (log_id {}): {}",
                    meters.name(),
                    request().variables.get(Variables.LOG_ID),
                    problem.getMessage());
            take(branch, false, outcome);
          });
    }
  }

  private void take(Action.Branch branch, boolean then, Outcome<Table> outcome) {
    countBranch(then);
    run(then ? branch.then() : branch.otherwise(), outcome);
  }

  private void countBranch(boolean then) {
    if (invocation.isMetered()) {
      meters.tookBranch(request().metricTags, then);
    }
  }

  void count(String metric, Map<String, String> tags) {
    if (invocation.isMetered()) {
      meters.count(metric, request().metricTags, tags);
    }
  }

  private static @Nullable Table check(Table rows) {
    if (rows.rowCount() == 0) {
      throw new SqlRecException(ErrorCode.ASSERTION, "assert failed: the query gave no rows");
    }
    for (int c = 0; c < rows.schema().size(); c++) {
      Column column = rows.column(c);
      for (int row = 0; column.type().kind() == TypeKind.BOOLEAN && row < rows.rowCount(); row++) {
        if (column.isNull(row) || column.getLong(row) == 0) {
          throw new SqlRecException(
              ErrorCode.ASSERTION,
              "assert failed: `"
                  + rows.schema().name(c)
                  + "` is "
                  + (column.isNull(row) ? "NULL" : "FALSE")
                  + " in row "
                  + (row + 1));
        }
      }
    }
    return null;
  }
}
