package sqlrec.runtime.generation;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.api.engine.Diagnostic;

/** Throws the reasons against a change, if there are any, as one error with a line for each. */
public final class Refusals {
  private Refusals() {}

  public static void refuseOn(List<Diagnostic> diagnostics) {
    refuse(
        diagnostics.stream()
            .filter(diagnostic -> diagnostic.severity() == Diagnostic.Severity.ERROR)
            .map(
                diagnostic ->
                    new SqlRecException(ErrorCode.SYNTAX, diagnostic.message())
                        .at(diagnostic.position()))
            .toList());
  }

  public static void refuseBroken(Generation next, Predicate<Definition.Key> mustWork) {
    refuse(
        next.failures().entrySet().stream()
            .filter(failure -> mustWork.test(failure.getKey()))
            .map(
                failure ->
                    new SqlRecException(
                        ErrorCode.INVALID,
                        "the change would break " + failure.getValue().getFirst().reason()))
            .toList());
  }

  public static void refuse(List<SqlRecException> errors) {
    if (!errors.isEmpty()) {
      throw errors
          .getFirst()
          .noting(
              errors.stream()
                  .skip(1)
                  .map(error -> "\n" + error.getMessage())
                  .collect(Collectors.joining()));
    }
  }
}
