package sqlrec.compiler.aggregate;

import java.util.Arrays;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Values;

/** Variance and standard deviation by Welford's method, which large means do not disturb. */
final class Variance extends Counting {
  private final boolean ofSample;
  private final boolean takesRoot;
  private double[] means = {};
  private double[] squares = {};

  Variance(int argument, DataType type, boolean ofSample, boolean takesRoot) {
    super(argument, type);
    this.ofSample = ofSample;
    this.takesRoot = takesRoot;
  }

  @Override
  void resize(int capacity) {
    means = Arrays.copyOf(means, capacity);
    squares = Arrays.copyOf(squares, capacity);
  }

  @Override
  void add(int group, long count, Column column, int row) {
    double value = DoubleFold.read(column, row);
    double distance = value - means[group];
    means[group] += distance / (double) (count + 1);
    squares[group] += distance * (value - means[group]);
  }

  @Override
  void result(int group, long count, ColumnBuilder results) {
    if (ofSample && count == 1) {
      results.addNull();
      return;
    }
    double variance = squares[group] / (double) (ofSample ? count - 1 : count);
    results.add(Values.convert(takesRoot ? Math.sqrt(variance) : variance, results.type()));
  }
}
