package sqlrec.udf.table;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import sqlrec.api.function.Argument;
import sqlrec.api.function.DryRunSafe;
import sqlrec.api.function.TableCall;
import sqlrec.api.function.TableFunction;
import sqlrec.udf.support.Refusals;

/**
 * A table function, declared by its usage as the manual writes it, such as {@code dedup(T, seen T,
 * col, seen_col)}: a parameter that ends in {@code T} is a table, and {@code T...} is one or more.
 */
public sealed class Declaration implements TableFunction {
  /** What the engine must know to schedule a call. */
  public enum Conduct {
    COMPUTES,
    /** Waits, or computes for much longer than it takes to read its input. */
    TAKES_TIME,
    /** Waits for another server, which may write. */
    CALLS_OUT,
    RECORDS,
    SETS_VARIABLES
  }

  private final Conduct conduct;
  private final Function<Parameters, TableCall> binder;
  private final List<String> usages;

  private Declaration(
      Conduct conduct, Function<Parameters, TableCall> binder, List<String> usages) {
    this.conduct = conduct;
    this.binder = binder;
    this.usages = usages;
  }

  /** The binder is called only with arguments that fit one of the usages. */
  public static TableFunction declare(
      Conduct conduct, Function<Parameters, TableCall> binder, String... usages) {
    return conduct == Conduct.RECORDS || conduct == Conduct.CALLS_OUT
        ? new Declaration(conduct, binder, List.of(usages))
        : new Safe(conduct, binder, List.of(usages));
  }

  @Override
  public String name() {
    String usage = usages.getFirst();
    return usage.substring(0, usage.indexOf('('));
  }

  @Override
  public TableCall bind(List<Argument> arguments) {
    for (String usage : usages) {
      String list = usage.substring(usage.indexOf('(') + 1, usage.length() - 1);
      List<String> names = list.isEmpty() ? List.of() : List.of(list.split(", "));
      if (fit(arguments, names)) {
        return binder.apply(new Parameters(names, arguments));
      }
    }
    String given =
        arguments.stream()
            .map(argument -> argument instanceof Argument.CacheTable ? "table" : "string")
            .collect(Collectors.joining(", ", "(", ")"));
    throw Refusals.invalid(
        "the arguments "
            + given
            + " do not fit "
            + String.join(" or ", usages)
            + ", where T is a cache table and any other argument a string");
  }

  private static boolean fit(List<Argument> arguments, List<String> names) {
    boolean repeats = !names.isEmpty() && names.getLast().endsWith("...");
    if (repeats ? arguments.size() < names.size() : arguments.size() != names.size()) {
      return false;
    }
    for (int i = 0; i < arguments.size(); i++) {
      String name = names.get(Math.min(i, names.size() - 1));
      boolean wantsTable = name.endsWith("T") || name.endsWith("T...");
      if (wantsTable != (arguments.get(i) instanceof Argument.CacheTable)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean isNonBlocking() {
    return conduct != Conduct.TAKES_TIME && conduct != Conduct.CALLS_OUT;
  }

  @Override
  public boolean setsVariables() {
    return conduct == Conduct.SETS_VARIABLES;
  }

  @Override
  public boolean hasSideEffects() {
    return conduct == Conduct.SETS_VARIABLES || conduct == Conduct.RECORDS;
  }

  private static final class Safe extends Declaration implements DryRunSafe {
    Safe(Conduct conduct, Function<Parameters, TableCall> binder, List<String> usages) {
      super(conduct, binder, usages);
    }
  }
}
