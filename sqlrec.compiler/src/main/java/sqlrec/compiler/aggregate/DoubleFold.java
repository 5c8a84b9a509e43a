package sqlrec.compiler.aggregate;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;

/** Folds numbers as doubles with one operator, and for {@code AVG} divides by their count. */
final class DoubleFold extends Counting {
  private final DoubleBinaryOperator operator;
  private final boolean averages;
  private double[] values = {};

  DoubleFold(int argument, DataType type, DoubleBinaryOperator operator, boolean averages) {
    super(argument, type);
    this.operator = operator;
    this.averages = averages;
  }

  static double read(Column column, int row) {
    return switch (column.type().kind().storage()) {
      case LONG -> (double) column.getLong(row);
      case DOUBLE -> column.getDouble(row);
      case OBJECT -> ((Number) requireNonNull(column.getObject(row))).doubleValue();
    };
  }

  @Override
  void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  @Override
  void add(int group, long count, Column column, int row) {
    values[group] =
        count == 0 ? read(column, row) : operator.applyAsDouble(values[group], read(column, row));
  }

  @Override
  void result(int group, long count, ColumnBuilder results) {
    results.addDouble(averages ? values[group] / (double) count : values[group]);
  }
}
