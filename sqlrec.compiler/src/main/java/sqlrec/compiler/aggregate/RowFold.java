package sqlrec.compiler.aggregate;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Accumulator;

/** An aggregate that keeps an object for each group, and hands it each row's boxed arguments. */
final class RowFold implements Accumulator {
  /** What one group has gathered. */
  interface State {
    /** The array is used again for the next row. */
    void add(@Nullable Object[] arguments);

    @Nullable Object result();
  }

  private final int[] arguments;
  private final DataType type;
  private final Supplier<State> fresh;
  private final List<State> states = new ArrayList<>();

  RowFold(int[] arguments, DataType type, Supplier<State> fresh) {
    this.arguments = arguments;
    this.type = type;
    this.fresh = fresh;
  }

  @Override
  public void add(int[] groups, int groupCount, Table batch) {
    makeRoom(groupCount);
    @Nullable Object[] cells = new Object[arguments.length];
    for (int row = 0; row < batch.rowCount(); row++) {
      for (int i = 0; i < cells.length; i++) {
        cells[i] = batch.column(arguments[i]).get(row);
      }
      states.get(groups[row]).add(cells);
    }
  }

  @Override
  public Column finish(int groupCount) {
    makeRoom(groupCount);
    ColumnBuilder results = new ColumnBuilder(type, groupCount);
    states.forEach(state -> results.add(state.result()));
    return results.build();
  }

  private void makeRoom(int groupCount) {
    while (states.size() < groupCount) {
      states.add(fresh.get());
    }
  }
}
