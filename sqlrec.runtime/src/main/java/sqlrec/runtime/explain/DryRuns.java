package sqlrec.runtime.explain;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.table.Table;
import sqlrec.compiler.ProgramCompiler;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.CallSite;
import sqlrec.compiler.program.Callee;
import sqlrec.compiler.program.Program;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.ShownSql;
import sqlrec.runtime.execution.Request;
import sqlrec.runtime.generation.Generation;

/**
 * Runs a call dry in a session, which keeps its variables as they are, and reports on it.
 *
 * @param inputs the session's cache tables, whose rows are {@code tables}
 * @param requests makes a request of the session with these variables
 */
public record DryRuns(
    Generation generation,
    String database,
    List<ApiRequest.Input> inputs,
    List<Table> tables,
    Map<String, String> variables,
    Function<Map<String, String>, Request> requests,
    Runner runner) {
  /** Runs a request to its end, as a statement of the session. */
  @FunctionalInterface
  public interface Runner {
    @Nullable Table await(Request request, Program program, List<Table> inputs);
  }

  public Table analyze(Statement.ExplainAnalyze explain) {
    return Costs.of(observe(explain.call()), new ShownSql(generation.extensions()));
  }

  public Table why(Statement.ExplainWhy explain) {
    Condition condition =
        new Condition(
            () -> ((Statement.ExplainWhy) generation.extensions().parse(explain.source())).query(),
            this);
    return Funnel.of(observe(explain.call()), condition, new ShownSql(generation.extensions()));
  }

  /** The statement sees one more table after the session's own. */
  Program compile(Statement.Executable statement, ApiRequest.Input more) {
    return ProgramCompiler.forStatement(statement, append(inputs, more), database, generation);
  }

  @Nullable Table run(Program program, Table more) {
    return runner.await(dryRequest(), program, append(tables, more));
  }

  private Line observe(Statement.Call call) {
    if (call.async()) {
      throw new SqlRecException(
              ErrorCode.INVALID, "a dry run starts no ASYNC call; explain it without ASYNC")
          .at(call.source().start());
    }
    Program program = ProgramCompiler.forStatement(call, inputs, database, generation);
    Recording recording = new Recording();
    Request request = dryRequest().observedBy(recording);
    var _ = runner.await(request, program, tables);
    CallSite site = ((Action.Call) program.steps().getFirst().action()).site();
    Callee fixed = site.fixed();
    return Line.ofCall(
        fixed != null ? fixed.name() : site.dynamicName(variables::get),
        recording.parts().getFirst(),
        request.degraded());
  }

  private Request dryRequest() {
    return requests.apply(new ConcurrentHashMap<>(variables)).dry();
  }

  private static <T> List<T> append(List<T> some, T last) {
    return Stream.concat(some.stream(), Stream.of(last)).toList();
  }
}
