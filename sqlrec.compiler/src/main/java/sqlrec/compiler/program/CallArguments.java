package sqlrec.compiler.program;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import sqlrec.api.function.Argument;
import sqlrec.api.function.Arguments;
import sqlrec.api.table.Table;

/** The arguments of one run of a call, captured when its statement is reached. */
public final class CallArguments implements Arguments {
  private final @Nullable Object[] values;

  private CallArguments(@Nullable Object[] values) {
    this.values = values;
  }

  /** Takes tables by their argument's position, and variables by name. */
  public static CallArguments of(
      List<Argument> arguments,
      IntFunction<Table> tables,
      UnaryOperator<@Nullable String> variables) {
    @Nullable Object[] values = new Object[arguments.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          switch (arguments.get(i)) {
            case Argument.CacheTable _ -> tables.apply(i);
            case Argument.Constant constant -> constant.value();
            case Argument.Variable variable -> {
              String value = variables.apply(variable.name());
              yield value == null ? variable.fallback() : value;
            }
            default -> throw new IllegalArgumentException("not an argument: " + arguments.get(i));
          };
    }
    return new CallArguments(values);
  }

  public CallArguments with(int position, Table table) {
    @Nullable Object[] changed = values.clone();
    changed[position] = table;
    return new CallArguments(changed);
  }

  /** The rows of all tables together. */
  public long rowCount() {
    long rows = 0;
    for (Object value : values) {
      rows += value instanceof Table table ? table.rowCount() : 0;
    }
    return rows;
  }

  @Override
  public Table table(int position) {
    return (Table) requireNonNull(values[position]);
  }

  @Override
  public @Nullable String text(int position) {
    return (String) values[position];
  }
}
