package sqlrec.runtime.session;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Progress;
import sqlrec.api.engine.Role;
import sqlrec.api.engine.Session;
import sqlrec.api.table.Table;
import sqlrec.api.trace.TraceContext;
import sqlrec.compiler.Explanation;
import sqlrec.compiler.ProgramCompiler;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.Program;
import sqlrec.parser.statement.Name;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.access.Rights;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.deployment.EventStatements;
import sqlrec.runtime.execution.Failures;
import sqlrec.runtime.execution.Variables;
import sqlrec.runtime.explain.DryRuns;
import sqlrec.runtime.gateway.Channel;
import sqlrec.runtime.gateway.GatewaySession;
import sqlrec.runtime.gateway.Passage;
import sqlrec.runtime.gateway.Routing;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.Generations;
import sqlrec.runtime.generation.ScriptReader;
import sqlrec.runtime.limits.SessionShare;
import sqlrec.runtime.model.Models;
import sqlrec.runtime.model.Requester;
import sqlrec.runtime.offline.OfflineSession;
import sqlrec.runtime.offline.Submitter;
import sqlrec.runtime.rollout.Alteration;
import sqlrec.runtime.rollout.Reports;

/** A session of this process's engine. Each statement takes its own lease. */
public final class LocalSession implements Session {
  private final Generations generations;
  private final BundleStatements bundles;
  private final Models models;
  private final OfflineSession offline;
  private final Supplier<Caller> caller;
  private final Map<String, String> variables;
  private final SessionRequests requests;
  private final CacheTables cacheTables;
  private final SessionShare share;
  private final GatewaySession remote = new GatewaySession();
  private String database = Definitions.DEFAULT_DATABASE;
  private @Nullable FunctionDraft draft;

  public LocalSession(
      Generations generations,
      BundleStatements bundles,
      Models models,
      OfflineSession offline,
      Supplier<Caller> caller,
      Map<String, String> variables,
      Map<String, String> metricTags) {
    this.generations = generations;
    this.bundles = bundles;
    this.models = models;
    this.offline = offline;
    this.caller = caller;
    this.variables = Variables.startingWith(variables);
    this.requests = new SessionRequests(metricTags);
    this.share = generations.live().workers().limits().openSession(this.variables);
    this.cacheTables = new CacheTables(share);
  }

  @Override
  public List<SqlText> split(SqlText script) {
    return leased(
        generation -> generation.extensions().dialect().split(DialectChoice.of(script, variables)));
  }

  @Override
  public Table execute(SqlText text) {
    return execute(text, _ -> {});
  }

  @Override
  public Table execute(SqlText text, Progress progress) {
    requests.beginStatement();
    Supplier<Table> rest =
        leased(generation -> begin(DialectChoice.of(text, variables), progress, generation));
    try {
      return rest.get();
    } catch (RuntimeException | Error thrown) {
      throw placed(thrown, text);
    }
  }

  /** Does all that needs the lease. What is left may wait for a job, for hours. */
  private Supplier<Table> begin(SqlText written, Progress progress, Generation generation) {
    Statement statement = null;
    SqlText text = written;
    try {
      Caller now = caller.get();
      now.require(Role.DEVELOPER, "SQL");
      text = generation.extensions().dialect().requote(written);
      Optional<Routing> routing = routing(text, generation, now);
      try {
        statement = generation.extensions().parse(text);
      } catch (SqlRecException unparsed) {
        Table result = routing.orElseThrow(() -> unparsed).runUnparsed(unparsed);
        return () -> result;
      }
      now.require(Rights.neededFor(statement), "this statement");
      DialectChoice.check(statement, generation.dialects());
      if (draft == null && offline.takes(statement, routing)) {
        Submitter submitter =
            new Submitter(
                now, database, cacheTables.shapes(), cacheTables.rows(), Map.copyOf(variables));
        return offline.begin(statement, generation, submitter, progress, requests::checkCancelled);
      }
      if (draft == null) {
        offline.awaitJobsBefore(statement, progress, requests::checkCancelled);
      }
      if (draft == null && statement instanceof Statement.OnModels onModels) {
        return () -> Results.message(models.execute(onModels, requester(now, progress)));
      }
      TableAlteration alteration =
          draft != null || remote.isAway()
              ? null
              : TableAlteration.of(statement, generation, database, routing.isPresent());
      if (alteration != null) {
        generations.change(now, live -> alteration.edit(live.definitions(), now));
        return () -> Results.message("alter table success");
      }
      Statement parsed = statement;
      Supplier<Table> inEngine = () -> execute(parsed, generation, now);
      Table result = routing.map(route -> route.run(parsed, inEngine)).orElseGet(inEngine);
      database = remote.takeDatabase().orElse(database);
      return () -> result;
    } catch (RuntimeException | Error thrown) {
      spoilDraft(statement, text, generation);
      throw placed(thrown, text);
    }
  }

  /** Empty with no gateway, and within a function's definition, which is the engine's alone. */
  private Optional<Routing> routing(SqlText text, Generation generation, Caller now) {
    return Channel.of(generation, requests::checkCancelled)
        .filter(_ -> draft == null)
        .map(
            channel ->
                new Routing(
                    text,
                    new Passage(generations, generation, remote, channel, now, database, variables),
                    cacheTables.keys()));
  }

  private static SqlRecException placed(Throwable thrown, SqlText text) {
    SqlRecException failure = Failures.of(thrown);
    // An assertion's message must start with its own words.
    throw failure.code() == ErrorCode.ASSERTION || text.origin().isEmpty()
        ? failure
        : failure.at(text.start());
  }

  private Requester requester(Caller now, Progress progress) {
    return new Requester(
        now, progress, requests::checkCancelled, this::compile, cacheTables.rows(), variables);
  }

  @Override
  public Optional<String> unfinishedFunction() {
    return Optional.ofNullable(draft).map(FunctionDraft::name);
  }

  @Override
  public void cache(String name, Table rows) {
    cacheTables.put(name, rows, "-- sent by the client");
  }

  @Override
  public void confirmWithGateway() {
    remote.startConfirming();
  }

  @Override
  public void continueTrace(TraceContext parent) {
    requests.continueTrace(parent);
  }

  @Override
  public Map<String, String> variables() {
    return Map.copyOf(variables);
  }

  @Override
  public void cancel() {
    requests.cancel();
  }

  @Override
  public void close() {
    cancel();
    offline.close();
    share.close();
    remote.close(generations);
  }

  private Table execute(Statement statement, Generation generation, Caller now) {
    if (draft != null && !(draft.isSpoiled() && statement instanceof Statement.CreateSqlFunction)) {
      return extend(draft, statement, now);
    }
    return switch (statement) {
      case Statement.Executable executable -> run(executable, generation);
      case Statement.CreateSqlFunction create -> {
        draft = new FunctionDraft(create.name(), create.orReplace(), create.source(), generation);
        draft.checkName(generation);
        yield Results.message("start compile function");
      }
      case Statement.Defining defining -> {
        generations.change(now, live -> new Ddl(live.definitions(), database).edit(defining));
        yield Results.message(Ddl.success(defining));
      }
      case Statement.Inquiring inquiring ->
          new Inquiry(generation, database, cacheTables).answer(inquiring);
      case Statement.AlterApi alter -> Results.message(new Alteration(generations, alter).run(now));
      case Statement.ShowApiVersions show ->
          Reports.versions(generations.versions(show.api().key()));
      case Statement.ShowRollouts _ -> Reports.rollouts(generation);
      case Statement.OnBundles onBundles -> bundles.execute(onBundles, now);
      case Statement.OnEvents onEvents ->
          new EventStatements(generations, now, database, requests::checkCancelled)
              .execute(onEvents);
      case Statement.OnModels _, Statement.OnJobs _ ->
          throw new AssertionError("it runs with no lease");
      case Statement.Use use -> {
        database = generation.definitions().database(use.database().text()).name();
        yield Results.message("database changed to " + use.database().text());
      }
      case Statement.Flush _ -> {
        generations.flush();
        yield Results.message("all caches flushed");
      }
      case Statement.Explain explain ->
          Results.plan(Explanation.of(compile(explain.statement(), generation)));
      case Statement.ExplainAnalyze explain -> dryRuns(generation).analyze(explain);
      case Statement.ExplainWhy explain -> dryRuns(generation).why(explain);
      case Statement.ExplainSqlFunction explain -> {
        Entry function =
            generation
                .definitions()
                .require(Entry.key(Definition.Kind.SQL_FUNCTION, explain.name().text()));
        yield Results.plan(
            Explanation.of(requireNonNull(generation.sqlFunction(function.key().name()))));
      }
      case Statement.DefineInput _ ->
          throw new SqlRecException(
                  ErrorCode.INVALID,
                  "DEFINE INPUT TABLE belongs in a function; begin one with CREATE SQL FUNCTION")
              .at(statement.source().start());
      case Statement.ForFlink flink ->
          throw new SqlRecException(
                  ErrorCode.UNSUPPORTED,
                  "this "
                      + flink.kind()
                      + " needs Flink, and no Flink SQL Gateway is configured (FLINK_SQL_GATEWAY_ADDRESS)")
              .at(statement.source().start());
    };
  }

  private Table extend(FunctionDraft function, Statement statement, Caller now) {
    function.add(statement);
    if (!(statement instanceof Statement.Return)) {
      return Results.message("add a sql to function");
    }
    generations.change(now, function::toEdit);
    draft = null;
    return Results.message("function compile success");
  }

  /**
   * After an error the rest of a definition is refused, even if the error is in its header or its
   * RETURN.
   */
  private void spoilDraft(@Nullable Statement parsed, SqlText text, Generation generation) {
    SqlText bare =
        parsed != null
            ? parsed.source()
            : generation.extensions().dialect().split(text).stream().findFirst().orElse(text);
    Matcher header = FunctionDraft.HEADER.matcher(bare.text());
    if (draft == null && parsed == null && header.lookingAt()) {
      draft = new FunctionDraft(new Name(header.group(1), text.start()), true, text, generation);
    }
    if (draft != null) {
      draft.spoil();
      draft = parsed instanceof Statement.Return || ScriptReader.endsFunction(bare) ? null : draft;
    }
  }

  private Program compile(Statement.Executable statement, Generation generation) {
    return ProgramCompiler.forStatement(
        statement,
        cacheTables.shapes(),
        cacheTables.rows(),
        database,
        offline.tablesOf(generation));
  }

  private DryRuns dryRuns(Generation generation) {
    return new DryRuns(
        generation,
        database,
        cacheTables.shapes(),
        cacheTables.rows(),
        variables,
        own -> requests.open(generation, own, share.budget()),
        requests::await);
  }

  private Table run(Statement.Executable statement, Generation generation) {
    Program program = compile(statement, generation);
    Action action = program.steps().getFirst().action();
    Table result =
        requests.await(
            requests.open(generation, variables, share.budgetFor(statement)),
            program,
            cacheTables.rows());
    if (!(action instanceof Action.Bind bind) || result == null) {
      boolean skipped = statement instanceof Statement.If && action instanceof Action.Bind;
      return result != null
          ? result
          : skipped ? Results.nothingCached() : Results.message("sql run success without output");
    }
    cacheTables.put(bind.name(), result, statement.source().text());
    return Results.cached(bind.name(), result);
  }

  private <T> T leased(Function<Generation, T> work) {
    Generation generation = generations.lease();
    try {
      return work.apply(generation);
    } finally {
      generation.release();
    }
  }
}
