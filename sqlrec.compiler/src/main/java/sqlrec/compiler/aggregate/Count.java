package sqlrec.compiler.aggregate;

import java.util.Arrays;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Accumulator;

/** {@code COUNT}: the rows in which no argument is NULL. */
final class Count implements Accumulator {
  private final int[] arguments;
  private long[] counts = {};

  Count(int[] arguments) {
    this.arguments = arguments;
  }

  @Override
  public void add(int[] groups, int groupCount, Table batch) {
    if (groupCount > counts.length) {
      counts = Arrays.copyOf(counts, Math.max(groupCount, counts.length * 2));
    }
    if (arguments.length == 0) {
      for (int row = 0; row < batch.rowCount(); row++) {
        counts[groups[row]]++;
      }
      return;
    }
    for (int row = 0; row < batch.rowCount(); row++) {
      boolean present = true;
      for (int argument : arguments) {
        present &= !batch.column(argument).isNull(row);
      }
      counts[groups[row]] += present ? 1 : 0;
    }
  }

  @Override
  public Column finish(int groupCount) {
    return Column.ofLongs(
        DataType.BIGINT,
        counts.length < groupCount ? Arrays.copyOf(counts, groupCount) : counts,
        null,
        groupCount);
  }
}
