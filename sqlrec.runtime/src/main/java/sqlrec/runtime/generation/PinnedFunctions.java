package sqlrec.runtime.generation;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.compiler.ForwardingEnvironment;
import sqlrec.compiler.program.Program;
import sqlrec.runtime.definition.DialectText;

/** A generation as a rolled-back API sees it: with the SQL functions of an earlier version. */
final class PinnedFunctions extends ForwardingEnvironment {
  private final Generation generation;
  private final ApiVersion version;
  private final Map<String, Program> programs = new HashMap<>();

  // Used only while the constructor compiles.
  private final Map<String, Program> reusable = new HashMap<>();
  private final Set<String> begun = new HashSet<>();

  /** Compiles them all, or throws. */
  PinnedFunctions(Generation generation, ApiVersion version, @Nullable PinnedFunctions previous) {
    super(generation);
    this.generation = generation;
    this.version = version;
    if (previous != null && previous.version.functions().equals(version.functions())) {
      reusable.putAll(previous.programs);
    }
    version.functions().keySet().forEach(this::sqlFunction);
    reusable.clear();
  }

  Collection<Program> programs() {
    return programs.values();
  }

  /** A request's parameter may name a function that the version does not have. */
  @Override
  public @Nullable Program sqlFunction(String name) {
    List<String> statements = version.functions().get(name);
    if (statements == null) {
      return generation.sqlFunction(name);
    }
    if (!programs.containsKey(name)) {
      if (!begun.add(name)) {
        throw new SqlRecException(ErrorCode.INVALID, "recursion is not allowed: " + name);
      }
      Program old = reusable.get(name);
      programs.put(
          name, old != null && Programs.isCurrent(old, this) ? old : compile(name, statements));
    }
    return programs.get(name);
  }

  @Override
  public Collection<String> sqlFunctionNames() {
    return Stream.concat(
            version.functions().keySet().stream(), generation.sqlFunctionNames().stream())
        .distinct()
        .toList();
  }

  private Program compile(String name, List<String> statements) {
    FunctionBody body = new FunctionBody(name, this);
    String origin = "function " + name + " of version " + version.origin();
    body.addAll(DialectText.sourcesOf(statements, origin), generation.extensions());
    if (!body.errors().isEmpty()) {
      SqlRecException first = body.errors().getFirst();
      throw new SqlRecException(ErrorCode.INVALID, first.reason(), first);
    }
    return body.finish();
  }
}
