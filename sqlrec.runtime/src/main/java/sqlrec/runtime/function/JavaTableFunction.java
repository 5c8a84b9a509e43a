package sqlrec.runtime.function;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.Argument;
import sqlrec.api.function.Arguments;
import sqlrec.api.function.DryRunSafe;
import sqlrec.api.function.FunctionContext;
import sqlrec.api.function.NamedTable;
import sqlrec.api.function.TableCall;
import sqlrec.api.function.TableFunction;
import sqlrec.api.table.Table;

/** A class whose {@code evaluate} methods take tables and strings, and give a table or nothing. */
sealed class JavaTableFunction implements TableFunction {
  private final String name;
  private final List<Evaluation> overloads;

  /** How one parameter gets its value. */
  private interface Supply {
    @Nullable Object get(FunctionContext context, Arguments arguments);
  }

  private static final class Safe extends JavaTableFunction implements DryRunSafe {
    Safe(String name, List<Evaluation> overloads) {
      super(name, overloads);
    }
  }

  private JavaTableFunction(String name, List<Evaluation> overloads) {
    this.name = name;
    this.overloads = overloads;
  }

  /** It is {@link DryRunSafe} if the user's instance is. */
  static TableFunction of(String name, Object instance, List<Evaluation> overloads) {
    return instance instanceof DryRunSafe
        ? new Safe(name, overloads)
        : new JavaTableFunction(name, overloads);
  }

  static boolean dealsInTables(Method method) {
    return givesNothing(method)
        || isTable(method.getReturnType())
        || Arrays.stream(method.getParameterTypes())
            .anyMatch(type -> isTable(type.isArray() ? type.componentType() : type));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean setsVariables() {
    return overloads.stream()
        .anyMatch(
            each -> List.of(each.method().getParameterTypes()).contains(FunctionContext.class));
  }

  @Override
  public boolean hasSideEffects() {
    return setsVariables() || overloads.stream().anyMatch(each -> givesNothing(each.method()));
  }

  @Override
  public TableCall bind(List<Argument> arguments) {
    List<Evaluation> fitting =
        overloads.stream().filter(each -> supplies(each.method(), arguments) != null).toList();
    if (fitting.size() != 1) {
      String given =
          arguments.stream()
              .map(argument -> argument instanceof Argument.CacheTable ? "table" : "string")
              .collect(joining(", ", "(", ")"));
      throw new SqlRecException(
          ErrorCode.INVALID,
          fitting.isEmpty()
              ? "none of " + overloads + " takes " + given
              : "more than one method takes " + given + ": " + fitting);
    }
    Evaluation chosen = fitting.getFirst();
    Class<?> result = chosen.method().getReturnType();
    if (!givesNothing(chosen.method()) && !isTable(result) && result != Object.class) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          chosen + " must return Table, NamedTable or void, not " + result.getSimpleName());
    }
    List<Supply> supplies = requireNonNull(supplies(chosen.method(), arguments));
    return new TableCall(
        givesNothing(chosen.method()) ? new TableCall.Nothing() : new TableCall.Discovered(),
        (context, values) ->
            JavaTables.fromResult(
                chosen.call(
                    supplies.stream().map(supply -> supply.get(context, values)).toArray())));
  }

  /** One for each parameter, or null if the method does not fit the arguments. */
  private static @Nullable List<Supply> supplies(Method method, List<Argument> arguments) {
    List<Supply> supplies = new ArrayList<>();
    int next = 0;
    for (Class<?> parameter : method.getParameterTypes()) {
      if (Evaluation.isContext(parameter)) {
        supplies.add((context, _) -> context);
        continue;
      }
      boolean takesTheRest =
          method.isVarArgs() && supplies.size() == method.getParameterCount() - 1;
      Class<?> each = takesTheRest ? parameter.componentType() : parameter;
      List<Supply> taken = new ArrayList<>();
      for (int end = takesTheRest ? arguments.size() : next + 1; next < end; next++) {
        Supply supply = next < arguments.size() ? supply(each, arguments.get(next), next) : null;
        if (supply == null) {
          return null;
        }
        taken.add(supply);
      }
      supplies.add(takesTheRest ? arrayOf(each, taken) : taken.getFirst());
    }
    return next == arguments.size() ? supplies : null;
  }

  private static @Nullable Supply supply(Class<?> parameter, Argument argument, int position) {
    if (!(argument instanceof Argument.CacheTable table)) {
      return parameter == String.class ? (_, values) -> values.text(position) : null;
    }
    if (parameter == NamedTable.class) {
      return (_, values) -> JavaTables.asRows(table.name(), values.table(position));
    }
    return parameter == Table.class ? (_, values) -> values.table(position) : null;
  }

  private static Supply arrayOf(Class<?> component, List<Supply> elements) {
    return (context, values) -> {
      Object array = Array.newInstance(component, elements.size());
      for (int i = 0; i < elements.size(); i++) {
        Array.set(array, i, elements.get(i).get(context, values));
      }
      return array;
    };
  }

  private static boolean isTable(Class<?> type) {
    return type == Table.class || type == NamedTable.class;
  }

  private static boolean givesNothing(Method method) {
    return method.getReturnType() == void.class || method.getReturnType() == Void.class;
  }
}
