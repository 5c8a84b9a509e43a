package sqlrec.compiler;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.dialect.Translator;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.table.Table;
import sqlrec.compiler.analysis.OperatorTable;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.Effects;
import sqlrec.compiler.program.Program;
import sqlrec.compiler.program.StepMeters;
import sqlrec.compiler.statement.Compiled;
import sqlrec.compiler.statement.Names;
import sqlrec.compiler.statement.Schedule;
import sqlrec.compiler.statement.StatementCompiler;
import sqlrec.parser.statement.Statement;

/** Compiles one program, a statement at a time. For one thread. */
public final class ProgramCompiler {
  private final String name;
  private final Names names;
  private final StatementCompiler compiler;
  private final List<ApiRequest.Input> inputs = new ArrayList<>();
  private final List<Compiled> statements = new ArrayList<>();
  private final List<SqlText> sources = new ArrayList<>();
  private final List<StepMeters> meters = new ArrayList<>();

  private ProgramCompiler(String name, Environment environment, String database) {
    this.name = name;
    this.names = new Names(environment, database, !name.isEmpty());
    this.compiler = new StatementCompiler(names, !name.isEmpty());
  }

  public static ProgramCompiler forFunction(String name, Environment environment) {
    return new ProgramCompiler(name, environment, "default");
  }

  /**
   * Compiles a session's statement to a program with no name, whose inputs are the cache tables.
   */
  public static Program forStatement(
      Statement.Executable statement,
      List<ApiRequest.Input> cacheTables,
      String database,
      Environment environment) {
    return forStatement(statement, cacheTables, List.of(), database, environment);
  }

  /** The same, planned for cache tables as large as these. */
  public static Program forStatement(
      Statement.Executable statement,
      List<ApiRequest.Input> cacheTables,
      List<Table> cacheRows,
      String database,
      Environment environment) {
    ProgramCompiler compiler = new ProgramCompiler("", environment, database);
    cacheTables.forEach(compiler::addInput);
    for (int i = 0; i < cacheRows.size(); i++) {
      compiler.names.noteRowCount(cacheTables.get(i).name(), cacheRows.get(i).rowCount());
    }
    compiler.add(statement);
    return compiler.finish();
  }

  public static Program forDeployment(
      Statement.Deploy deploy, String database, Environment environment) {
    ProgramCompiler compiler = new ProgramCompiler(deploy.name().key(), environment, database);
    compiler.deploy(deploy);
    return compiler.finish();
  }

  /** The names of the scalar functions that need no pack. */
  public static List<String> standardFunctions() {
    return OperatorTable.standardNames().toList();
  }

  /** Adds a statement of a function's definition, after its first. */
  public void add(Statement statement) {
    // Even a statement with no query was cut into tokens by its dialect.
    Translator _ = names.environment().translator(statement.source().dialect());
    switch (statement) {
      case Statement.DefineInput input -> define(input);
      case Statement.Executable executable -> {
        Compiled compiled = compiler.compile(executable);
        meters.add(
            new StepMeters(
                names.environment().meters(), stepName(compiled.action(), statement.source())));
        statements.add(compiled);
        sources.add(statement.source());
      }
      default ->
          throw new SqlRecException(
                  ErrorCode.INVALID,
                  "this statement cannot be part of a function; a definition ends with RETURN")
              .at(statement.source().start());
    }
  }

  /** In place of all statements of a function. */
  public void deploy(Statement.Deploy deploy) {
    statements.add(compiler.compile(deploy, this::addInput));
    sources.add(deploy.source());
    meters.add(new StepMeters(names.environment().meters(), name + ":deploy"));
  }

  public Program finish() {
    Effects effects = statements.stream().map(Compiled::effects).reduce(Effects.NONE, Effects::and);
    return new Program(
        name,
        List.copyOf(inputs),
        names.slotCount(),
        Schedule.of(statements, sources, meters),
        compiler.result(),
        effects,
        Set.copyOf(names.tables()),
        List.copyOf(names.callees()),
        names.functions(),
        new StepMeters(names.environment().meters(), name));
  }

  private void define(Statement.DefineInput input) {
    if (!statements.isEmpty() || names.findCached(input.name()) != null) {
      String reason =
          statements.isEmpty()
              ? "input `" + input.name().text() + "` is defined twice"
              : "DEFINE INPUT TABLE must come before the function's other statements";
      throw new SqlRecException(ErrorCode.INVALID, reason).at(input.source().start());
    }
    addInput(
        new ApiRequest.Input(
            input.name().text(),
            input.columns() != null
                ? input.columns()
                : names.stored(requireNonNull(input.like())).definition().schema()));
  }

  private void addInput(ApiRequest.Input input) {
    inputs.add(input);
    names.bind(input.name(), input.schema());
  }

  private String stepName(Action action, SqlText source) {
    String number = ":" + (statements.size() + 1);
    if (action instanceof Action.Bind bind) {
      boolean rebinds =
          statements.stream()
              .anyMatch(
                  earlier ->
                      earlier.action() instanceof Action.Bind other
                          && other.name().equalsIgnoreCase(bind.name()));
      return name + ":" + bind.name() + (rebinds ? number : "");
    }
    return name
        + ":"
        + source.text().replaceFirst("(?s)\\W*(\\w*).*", "$1").toLowerCase(Locale.ROOT)
        + number;
  }
}
