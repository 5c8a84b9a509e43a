package sqlrec.runtime.generation;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Definition;
import sqlrec.api.function.TableFunction;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.CallSite;
import sqlrec.compiler.program.Callee;
import sqlrec.compiler.program.Program;
import sqlrec.runtime.definition.DialectText;
import sqlrec.runtime.definition.Entry;

/** Reads a generation's SQL functions as the versions of an API hold them. */
record Logic(Generation generation) {
  /**
   * The statements of a function and of all that it reaches. A call through a variable reaches its
   * default, and whatever a {@code SET} in these functions gives the variable.
   */
  Map<String, List<String>> of(String root) {
    Map<String, List<String>> reached = new TreeMap<>();
    List<Action> actions = new ArrayList<>();
    List<String> next = List.of(root);
    while (!next.isEmpty()) {
      next.forEach(name -> reach(name, reached, actions));
      next =
          namedByVariables(actions)
              .filter(name -> !reached.containsKey(name) && !statementsOf(name).isEmpty())
              .toList();
    }
    return reached;
  }

  /** The functions in which a version differs from what its function now reaches, sorted. */
  List<String> changedSince(ApiVersion version) {
    TreeSet<String> names = new TreeSet<>(version.functions().keySet());
    // A function that stops compiling hides its callees, which is no change of logic.
    names.addAll(of(version.function()).keySet());
    names.removeIf(name -> isSame(version.functions().getOrDefault(name, List.of()), name));
    return List.copyOf(names);
  }

  /** Whether defining a function would leave its statements as they are. */
  boolean hasAlready(Entry.SqlFunction function) {
    return isSame(DialectText.statementsOf(function.sources()), function.name());
  }

  /** Throws if a shadow of a program reaches a table function that may write. */
  void requireSafeInShadow(Program root) {
    Set<String> named = new HashSet<>();
    List<Action> actions = new ArrayList<>();
    reachInShadow(root, new HashSet<>(), actions);
    for (int known = 0; known < actions.size(); ) {
      known = actions.size();
      for (String name : namedByVariables(actions).filter(named::add).toList()) {
        TableFunction function = generation.tableFunction(name);
        if (function != null) {
          throwIfAny(Callee.Packed.refusalOfDryRun(function));
          continue;
        }
        Program program = compiled(name);
        if (program != null) {
          reachInShadow(program, new HashSet<>(), actions);
        }
      }
    }
  }

  private static void throwIfAny(@Nullable SqlRecException refusal) {
    if (refusal != null) {
      throw refusal;
    }
  }

  /** A shadow starts no {@code ASYNC} call, and {@code IF TIMEIN} has an answer to a refusal. */
  private static void reachInShadow(Program program, Set<String> seen, List<Action> actions) {
    if (!seen.add(program.name())) {
      return;
    }
    List<Action> guarded =
        actionsOf(program)
            .flatMap(
                action ->
                    action instanceof Action.Branch branch && branch.timed()
                        ? withParts(branch.then())
                        : Stream.empty())
            .toList();
    for (Action action : actionsOf(program).toList()) {
      if (action instanceof Action.Call(CallSite site)) {
        if (site.isAsync() || guarded.contains(action)) {
          continue;
        }
        if (site.fixed() instanceof Callee.Packed packed) {
          throwIfAny(packed.refusalOfDryRun());
        } else if (site.fixed() instanceof Callee.Sql sql) {
          reachInShadow(sql.program(), seen, actions);
        }
      }
      actions.add(action);
    }
  }

  private @Nullable Program compiled(String name) {
    try {
      return generation.sqlFunction(name);
    } catch (SqlRecException doesNotCompile) {
      return null;
    }
  }

  static Stream<Action> actionsOf(Program program) {
    return program.steps().stream().flatMap(step -> withParts(step.action()));
  }

  private void reach(String name, Map<String, List<String>> reached, List<Action> actions) {
    List<String> statements = statementsOf(name);
    if (statements.isEmpty() || reached.putIfAbsent(name, statements) != null) {
      return;
    }
    Program program = compiled(name);
    if (program != null) {
      actionsOf(program).forEach(actions::add);
      program.callees().forEach(callee -> reach(callee.name(), reached, actions));
    }
  }

  private Stream<String> namedByVariables(List<Action> actions) {
    List<String> names = new ArrayList<>();
    for (Action action : actions) {
      if (action instanceof Action.Call(CallSite site) && site.fixed() == null) {
        String fallback = site.variable().fallback();
        if (fallback != null) {
          names.add(fallback);
        }
        for (Action other : actions) {
          if (other instanceof Action.Assign(String variable, String value)
              && value != null
              && variable.equals(site.variable().name())) {
            names.add(value);
          }
        }
      }
    }
    return names.stream().map(name -> name.strip().toLowerCase(Locale.ROOT));
  }

  private static Stream<Action> withParts(Action action) {
    return Stream.concat(
        Stream.of(action),
        switch (action) {
          case Action.Bind bind -> withParts(bind.value());
          case Action.Return exit -> withParts(exit.value());
          case Action.Branch branch ->
              Stream.concat(withParts(branch.then()), withParts(branch.otherwise()));
          default -> Stream.empty();
        });
  }

  /** Empty if there is no such function. */
  private List<String> statementsOf(String function) {
    return generation.definitions().find(Entry.key(Definition.Kind.SQL_FUNCTION, function))
            instanceof Entry.SqlFunction found
        ? DialectText.statementsOf(found.sources())
        : List.of();
  }

  private boolean isSame(List<String> recorded, String function) {
    List<String> present = statementsOf(function);
    return recorded.equals(present) || body(recorded).equals(body(present));
  }

  /** As a catalog gives it back, without what a client may have sent around a statement. */
  private List<SqlText> body(List<String> statements) {
    if (statements.isEmpty()) {
      return List.of();
    }
    List<SqlText> sources = DialectText.sourcesOf(statements, "");
    // A deployment has no header.
    return sources.stream()
        .skip(sources.size() == 1 ? 0 : 1)
        .flatMap(text -> generation.extensions().dialect().split(text).stream())
        .map(statement -> SqlText.of(statement.text().strip()).in(statement.dialect()))
        .toList();
  }
}
