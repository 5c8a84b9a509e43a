package sqlrec.compiler.aggregate;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;

/** Folds boxed cells with one operator, then finishes each group's value. */
final class ObjectFold extends Counting {
  private final BinaryOperator<Object> operator;
  private final BiFunction<Object, Long, Object> finisher;
  private Object[] values = {};

  ObjectFold(int argument, DataType type, BinaryOperator<Object> operator) {
    this(argument, type, operator, (value, count) -> value);
  }

  ObjectFold(
      int argument,
      DataType type,
      BinaryOperator<Object> operator,
      BiFunction<Object, Long, Object> finisher) {
    super(argument, type);
    this.operator = operator;
    this.finisher = finisher;
  }

  @Override
  void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  @Override
  void add(int group, long count, Column column, int row) {
    Object cell = requireNonNull(column.get(row));
    values[group] = count == 0 ? cell : operator.apply(values[group], cell);
  }

  @Override
  void result(int group, long count, ColumnBuilder results) {
    results.add(finisher.apply(values[group], count));
  }
}
