package sqlrec.compiler.aggregate;

import java.util.Arrays;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Accumulator;

/** The base of aggregates that skip NULLs and give NULL for a group with no value. */
abstract class Counting implements Accumulator {
  private final int argument;
  private final DataType type;
  private long[] counts = {};

  Counting(int argument, DataType type) {
    this.argument = argument;
    this.type = type;
  }

  /** Makes room for this many groups. */
  abstract void resize(int capacity);

  /** Adds a cell that is not NULL to a group that has {@code count} already. */
  abstract void add(int group, long count, Column column, int row);

  /** Appends the result of a group with at least one value. */
  abstract void result(int group, long count, ColumnBuilder results);

  @Override
  public final void add(int[] groups, int groupCount, Table batch) {
    makeRoom(groupCount);
    Column column = batch.column(argument);
    for (int row = 0; row < batch.rowCount(); row++) {
      if (!column.isNull(row)) {
        add(groups[row], counts[groups[row]]++, column, row);
      }
    }
  }

  @Override
  public final Column finish(int groupCount) {
    makeRoom(groupCount);
    ColumnBuilder results = new ColumnBuilder(type, groupCount);
    for (int group = 0; group < groupCount; group++) {
      if (counts[group] == 0) {
        results.addNull();
      } else {
        result(group, counts[group], results);
      }
    }
    return results.build();
  }

  private void makeRoom(int groupCount) {
    if (groupCount > counts.length) {
      counts = Arrays.copyOf(counts, Math.max(groupCount, counts.length * 2));
      resize(counts.length);
    }
  }
}
