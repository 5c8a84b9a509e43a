package sqlrec.runtime.offline;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import sqlrec.api.Cancellation;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Progress;
import sqlrec.api.engine.Role;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.compiler.Environment;
import sqlrec.parser.statement.JobStatement;
import sqlrec.parser.statement.Statement;
import sqlrec.parser.statement.TableName;
import sqlrec.runtime.access.Audit;
import sqlrec.runtime.definition.ShownSql;
import sqlrec.runtime.gateway.Routing;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.job.Job;
import sqlrec.runtime.job.JobOptions;
import sqlrec.runtime.job.JobStatus;

/** A session's mode and jobs. One thread uses it at a time. */
public final class OfflineSession {
  private static final Schema OPTIONS =
      Schema.of(new Field("variable_name", DataType.VARCHAR), new Field("value", DataType.VARCHAR));

  private final OfflineWork work;
  private JobOptions options;

  /** Whether the session has set an option or given a job, so that "jobs" means the engine's. */
  private boolean isInUse;

  private final UnseenJobs unseen;

  OfflineSession(OfflineWork work, JobOptions options) {
    this.work = work;
    this.options = options;
    unseen = new UnseenJobs(work.queue);
  }

  /** What the session's other statements are compiled against. */
  public Environment tablesOf(Generation generation) {
    return options.isOffline() ? new JobEnvironment(generation, work.storage, null) : generation;
  }

  /** Whether the statement is for {@link #begin}, and neither for the gateway nor a request. */
  public boolean takes(Statement statement, Optional<Routing> gateway) {
    return switch (statement) {
      case JobStatement.ShowJobs show -> !show.isAlsoFlinks() || isInUse || gateway.isEmpty();
      case JobStatement _ -> true;
      case Statement.Query _, Statement.Write _ ->
          options.isOffline() && gateway.filter(route -> route.isForFlink(statement)).isEmpty();
      default -> false;
    };
  }

  /** Does all that needs the lease. What is left may wait for a job. */
  public Supplier<Table> begin(
      Statement statement,
      Generation generation,
      Submitter submitter,
      Progress progress,
      Cancellation cancellation) {
    JobWait wait = new JobWait(progress, cancellation, work.settings, options.waitMillis());
    if (!(statement instanceof JobStatement onJobs)) {
      return submit(statement, generation, submitter, wait);
    }
    return switch (onJobs) {
      case JobStatement.LoadData _, JobStatement.Export _ ->
          submit(statement, generation, submitter, wait);
      case JobStatement.StopJob stop -> () -> stop(stop.id(), submitter.caller(), wait);
      case JobStatement.ShowJobs _ -> () -> shown(work.queue.all());
      case JobStatement.ShowJob show -> () -> rowOf(work.queue.status(show.id()));
      case JobStatement.ShowJobLog show -> () -> lines("log", work.queue.status(show.id()).log());
      case JobStatement.ShowOptions _ -> this::listOptions;
      case JobStatement.SetOption set -> () -> set(set);
      case JobStatement.ShowPaths show -> {
        Table paths = pathsOf(show.table(), generation, submitter).list();
        yield () -> paths;
      }
      case JobStatement.AlterPaths alter -> {
        pathsOf(alter.table(), generation, submitter).alter(alter.changes());
        Audit.record(
            submitter.caller().name(),
            "changed the offline paths of table " + alter.table().table().text());
        yield () -> lines("msg", List.of("alter table success"));
      }
    };
  }

  /** Lets a statement that reads offline rows, and is no job, see what the session's jobs store. */
  public void awaitJobsBefore(Statement statement, Progress progress, Cancellation cancellation) {
    if (options.isOffline()
        && (statement instanceof Statement.TrainModel
            || statement instanceof Statement.CacheTable
            || statement instanceof Statement.If
            || statement instanceof Statement.Assert)) {
      JobWait wait = new JobWait(progress, cancellation, work.settings, options.waitMillis());
      work.queue.unfinishedOf(this).forEach(wait::untilEndOf);
      unseen.requireNoFailure();
    }
  }

  /** A server's jobs go on. Any other engine may be about to end, so they are waited for. */
  public void close() {
    if (isInUse && !work.isLasting()) {
      work.queue.unfinishedOf(this).forEach(job -> job.outcome().exceptionally(_ -> null).join());
    }
  }

  private Table set(JobStatement.SetOption set) {
    options = options.with(set.name().key(), set.value());
    isInUse = true;
    return lines("msg", List.of("sql run success without output"));
  }

  private Table listOptions() {
    TableBuilder rows = new TableBuilder(OPTIONS, 0);
    options.texts().forEach((name, value) -> rows.addRow(name, value));
    return rows.build();
  }

  private Supplier<Table> submit(
      Statement statement, Generation generation, Submitter submitter, JobWait wait) {
    boolean isLoad = statement instanceof JobStatement.LoadData;
    // An online export is a query of the session, and only a query can run on Flink.
    JobOptions own = options.isOffline() || isLoad ? options : options.with("sync_job", "true");
    own = isLoad || !options.isOffline() ? own.with("job_runner", "engine") : own;
    Task trial = new Tasks(generation, work, submitter, own, null).of(statement);
    SqlText text = statement.source();
    // These would store a result that lacks the failed job's rows, perhaps over a good one.
    Consumer<Job> check =
        trial instanceof Export || trial instanceof Insert ? unseen.laterCheck() : _ -> {};
    isInUse = true;
    Job job =
        work.queue.submit(
            new Job.Order(
                trial.type(),
                new ShownSql(generation.extensions()).of(text.text()).strip(),
                submitter.caller().name(),
                this,
                own,
                started -> {
                  check.accept(started);
                  return work.run(started, text, submitter);
                }));
    unseen.add(job.id());
    if (statement instanceof JobStatement) {
      Audit.record(submitter.caller().name(), "submitted job " + job.id() + ", an " + trial.type());
    }
    return own.waits() ? () -> await(job, wait) : () -> JobStatus.tableOf(List.of(job.status()));
  }

  private Table await(Job job, JobWait wait) {
    try {
      wait.untilEndOf(job);
    } catch (SqlRecException failure) {
      if (failure.code() == ErrorCode.CANCELLED) {
        work.queue.stop(job.id(), failure);
        unseen.markSeen(job.id());
      }
      throw failure;
    }
    unseen.markSeen(job.id());
    if (job.outcome().isCompletedExceptionally()) {
      throw SqlRecException.from(job.outcome().exceptionNow()).within("job " + job.id());
    }
    return Objects.requireNonNullElseGet(job.outcome().resultNow(), () -> rowOf(job.status()));
  }

  private Table stop(long id, Caller caller, JobWait wait) {
    if (!work.queue.status(id).user().equals(caller.name())) {
      caller.require(Role.ADMIN, "stopping another user's job");
    }
    work.queue
        .stop(id, new SqlRecException(ErrorCode.CANCELLED, "stopped by " + caller.name()))
        .ifPresent(wait::untilEndOf);
    return rowOf(work.queue.status(id));
  }

  private OfflinePaths pathsOf(TableName name, Generation generation, Submitter submitter) {
    return new OfflinePaths(
        submitter.table(name, generation).definition(), Places.of(generation), work.storage);
  }

  private Table rowOf(JobStatus job) {
    return shown(List.of(job));
  }

  private Table shown(List<JobStatus> jobs) {
    jobs.stream().filter(job -> job.state().hasEnded()).forEach(job -> unseen.markSeen(job.id()));
    return JobStatus.tableOf(jobs);
  }

  private static Table lines(String column, List<String> lines) {
    TableBuilder rows =
        new TableBuilder(Schema.of(new Field(column, DataType.VARCHAR)), lines.size());
    lines.forEach(rows.column(0)::add);
    return rows.build();
  }
}
