package sqlrec.runtime.inspect;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.inspect.FunctionView;
import sqlrec.api.inspect.FunctionView.Kind;
import sqlrec.api.meter.Meters;
import sqlrec.compiler.Explanation;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.Callee;
import sqlrec.compiler.program.Program;
import sqlrec.compiler.program.Step;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.definition.DialectText;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.ShownSql;
import sqlrec.runtime.generation.Generation;

/** Describes the SQL functions of a generation. */
record FunctionViews(Generation generation) {
  FunctionView of(Entry.SqlFunction function) {
    List<String> statements =
        DialectText.statementsOf(function.sources()).stream().map(this::shown).toList();
    if (generation.failures().containsKey(function.key())) {
      return new FunctionView(function.name(), statements, List.of(), List.of());
    }
    Program program = requireNonNull(generation.sqlFunction(function.key().name()));
    List<List<String>> plans = plansOf(program);
    List<FunctionView.Step> steps = new ArrayList<>();
    for (Step step : program.steps()) {
      steps.add(of(step, plans.get(steps.size())));
    }
    return new FunctionView(function.name(), statements, program.inputs(), steps);
  }

  private FunctionView.Step of(Step step, List<String> plan) {
    String sql = shown(step.source().text());
    // A plan spells a statement's strings in its own way, which no mask is sure to find.
    boolean holdsSecret = !sql.equals(step.source().text().strip());
    Map<String, String> tags = Map.of("name", step.meters().name(), "status", "success");
    Meters.Totals time = generation.meters().totals("sqlrec_node_exec_duration", tags);
    return new FunctionView.Step(
        step.meters().name(),
        kindOf(step.action()),
        sql,
        holdsSecret ? List.of("Not shown, since it may hold a secret") : plan,
        calleeOf(step.action()),
        switch (step.action()) {
          case Action.Bind bind -> bind.name();
          case Action.Write write -> write.table().definition().displayName();
          default -> null;
        },
        step.action() instanceof Action.Bind bind ? bind.schema() : null,
        Arrays.stream(step.successors()).boxed().toList(),
        time.count(),
        time.sum(),
        generation.meters().totals("sqlrec_node_data_size", tags).sum());
  }

  private String shown(String statement) {
    return new ShownSql(generation.extensions()).of(statement.strip());
  }

  /** {@code EXPLAIN} gives each statement's name, and indents its plan below. */
  private static List<List<String>> plansOf(Program program) {
    List<List<String>> plans = new ArrayList<>();
    for (String line : Explanation.of(program)) {
      if (line.startsWith("  ") && !plans.isEmpty()) {
        plans.getLast().add(DdlText.maskedSql(line.substring(2)));
      } else {
        plans.add(new ArrayList<>());
      }
    }
    return plans;
  }

  private static Kind kindOf(Action action) {
    return switch (action) {
      case Action.Bind bind -> bind.value() instanceof Action.Branch ? Kind.CONDITION : Kind.CACHE;
      case Action.Select _, Action.Read _, Action.Give _ -> Kind.QUERY;
      case Action.Write _ -> Kind.WRITE;
      case Action.Call _ -> Kind.CALL;
      case Action.Branch _ -> Kind.CONDITION;
      case Action.Check _ -> Kind.ASSERT;
      case Action.Assign _ -> Kind.SET;
      case Action.Return _ -> Kind.RETURN;
    };
  }

  private static FunctionView.@Nullable Callee calleeOf(Action action) {
    return switch (action) {
      case Action.Bind bind -> calleeOf(bind.value());
      case Action.Return exit -> calleeOf(exit.value());
      case Action.Branch branch -> {
        FunctionView.Callee first = calleeOf(branch.then());
        yield first != null ? first : calleeOf(branch.otherwise());
      }
      case Action.Call call -> {
        Callee fixed = call.site().fixed();
        yield fixed == null
            ? null
            : new FunctionView.Callee(fixed.name(), fixed instanceof Callee.Sql);
      }
      default -> null;
    };
  }
}
