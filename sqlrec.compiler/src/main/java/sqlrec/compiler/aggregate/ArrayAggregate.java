package sqlrec.compiler.aggregate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Accumulator;

/** {@code ARRAY_AGG} and {@code COLLECT}. A group with no values gives NULL. */
final class ArrayAggregate implements Accumulator {
  private final int argument;
  private final DataType type;
  private final boolean skipsNulls;
  private final Map<Integer, List<@Nullable Object>> arrays = new HashMap<>();

  ArrayAggregate(int argument, DataType type, boolean skipsNulls) {
    this.argument = argument;
    this.type = type;
    this.skipsNulls = skipsNulls;
  }

  @Override
  public void add(int[] groups, int groupCount, Table batch) {
    Column column = batch.column(argument);
    for (int row = 0; row < batch.rowCount(); row++) {
      if (!skipsNulls || !column.isNull(row)) {
        arrays.computeIfAbsent(groups[row], _ -> new ArrayList<>()).add(column.get(row));
      }
    }
  }

  @Override
  public Column finish(int groupCount) {
    ColumnBuilder results = new ColumnBuilder(type, groupCount);
    for (int group = 0; group < groupCount; group++) {
      results.add(arrays.get(group));
    }
    return results.build();
  }
}
