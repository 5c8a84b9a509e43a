package sqlrec.compiler.aggregate;

import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;

/** Folds integers, booleans or times with one operator: {@code SUM}, {@code MIN}, {@code MAX}. */
final class LongFold extends Counting {
  private final LongBinaryOperator operator;
  private long[] values = {};

  LongFold(int argument, DataType type, LongBinaryOperator operator) {
    super(argument, type);
    this.operator = operator;
  }

  @Override
  void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  @Override
  void add(int group, long count, Column column, int row) {
    values[group] =
        count == 0 ? column.getLong(row) : operator.applyAsLong(values[group], column.getLong(row));
  }

  @Override
  void result(int group, long count, ColumnBuilder results) {
    results.addLong(values[group]);
  }
}
