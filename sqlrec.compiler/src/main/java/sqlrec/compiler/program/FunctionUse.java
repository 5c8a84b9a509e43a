package sqlrec.compiler.program;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sqlrec.api.function.ScalarFunction;
import sqlrec.api.function.TableFunction;
import sqlrec.compiler.Environment;

/**
 * What each function name meant when a program was compiled. Names that no extension had count too:
 * one that appears later would hide a standard or SQL function.
 *
 * @param callsByVariable whether it also calls functions that are known only when it runs
 */
public record FunctionUse(
    Map<String, Optional<ScalarFunction>> scalars,
    Map<String, Optional<TableFunction>> tables,
    boolean callsByVariable) {
  public boolean holdsIn(Environment environment) {
    return holds(scalars, environment.scalarFunctions())
        && holds(tables, environment.tableFunctions());
  }

  /** The functions that were found. */
  public Stream<Object> functions() {
    return Stream.concat(scalars.values().stream(), tables.values().stream())
        .flatMap(Optional::stream);
  }

  @SuppressWarnings("ReferenceEquality") // A new version of a function is a new object.
  private static <T> boolean holds(Map<String, Optional<T>> then, Map<String, T> now) {
    return then.entrySet().stream()
        .allMatch(lookup -> lookup.getValue().orElse(null) == now.get(lookup.getKey()));
  }
}
