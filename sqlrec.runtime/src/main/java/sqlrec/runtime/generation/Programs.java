package sqlrec.runtime.generation;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.compiler.Environment;
import sqlrec.compiler.program.Program;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Entry;

/** One generation's compiled SQL functions. It is filled before that is live. */
final class Programs {
  private final Generation generation;
  private final Map<String, Program> programs = new HashMap<>();

  /** The chain of calls that is being compiled. */
  private final List<String> compiling = new ArrayList<>();

  private final Map<String, Program> reusable = new HashMap<>();

  Programs(Generation generation) {
    this.generation = generation;
  }

  /** Those whose definitions are the same among these. */
  List<Program> unchangedIn(Definitions next) {
    return programs.values().stream()
        .filter(
            program -> {
              Definition.Key key = Entry.key(Definition.Kind.SQL_FUNCTION, program.name());
              return Objects.equals(generation.definitions().find(key), next.find(key));
            })
        .toList();
  }

  /** Each is taken in place of compiling, if all that it was compiled against still holds. */
  void offer(List<Program> earlier) {
    earlier.forEach(program -> reusable.put(program.name(), program));
  }

  void endOffer() {
    reusable.clear();
  }

  /** Throws if the function does not compile. */
  Program require(Entry.SqlFunction function) {
    String name = function.name();
    if (compiling.contains(name)) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "recursion is not allowed: "
              + String.join(" calls ", compiling.subList(compiling.indexOf(name), compiling.size()))
              + " calls "
              + name);
    }
    compile(function);
    List<SqlRecException> errors = generation.failures().get(function.key());
    if (errors != null) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "function `" + name + "` does not compile: " + errors.getFirst().getMessage(),
          errors.getFirst());
    }
    return requireNonNull(programs.get(name));
  }

  /** A failure goes among the generation's. */
  void compile(Entry.SqlFunction function) {
    if (programs.containsKey(function.name())
        || generation.failures().containsKey(function.key())) {
      return;
    }
    compiling.add(function.name());
    Program old = reusable.get(function.name());
    if (old != null && isCurrent(old, generation)) {
      programs.put(function.name(), old);
    } else {
      FunctionBody body = new FunctionBody(function.name(), generation);
      body.addAll(function.sources(), generation.extensions());
      if (body.errors().isEmpty()) {
        programs.put(function.name(), body.finish());
      } else {
        generation.failures().put(function.key(), body.errors());
      }
    }
    compiling.removeLast();
  }

  static boolean isCurrent(Program program, Environment in) {
    try {
      return program.functions().holdsIn(in)
          && program.tables().stream()
              .allMatch(
                  table ->
                      table.equals(
                          in.table(table.definition().database(), table.definition().name())))
          && program.callees().stream()
              .allMatch(callee -> callee.equals(in.sqlFunction(callee.name())));
    } catch (SqlRecException brokenCallee) {
      return false;
    }
  }
}
