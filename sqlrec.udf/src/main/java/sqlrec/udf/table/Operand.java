package sqlrec.udf.table;

import java.util.function.BiFunction;
import java.util.function.Function;
import sqlrec.api.function.Arguments;
import sqlrec.api.function.TableCall;
import sqlrec.api.table.Schema;

/**
 * A value worked out from a call's string arguments: once, while binding, if they are constants,
 * and otherwise on each run. So one piece of code checks both, each as early as it can be checked.
 */
public sealed interface Operand<T> {
  T get(Arguments arguments);

  /** Known while binding. */
  record Fixed<T>(T value) implements Operand<T> {
    @Override
    public T get(Arguments arguments) {
      return value;
    }
  }

  /** Depends on a variable. */
  record PerRun<T>(Function<Arguments, T> reader) implements Operand<T> {
    @Override
    public T get(Arguments arguments) {
      return reader.apply(arguments);
    }
  }

  default <R> Operand<R> map(Function<T, R> function) {
    return this instanceof Fixed<T> fixed
        ? new Fixed<>(function.apply(fixed.value()))
        : new PerRun<>(arguments -> function.apply(get(arguments)));
  }

  default <U, R> Operand<R> combine(Operand<U> other, BiFunction<T, U, R> function) {
    return this instanceof Fixed<T> fixed
        ? other.map(second -> function.apply(fixed.value(), second))
        : new PerRun<>(arguments -> function.apply(get(arguments), other.get(arguments)));
  }

  /** The output of a call whose columns may depend on a variable. */
  static TableCall.Output output(Operand<Schema> schema) {
    return schema instanceof Fixed<Schema> fixed
        ? new TableCall.Columns(fixed.value())
        : new TableCall.Discovered();
  }
}
