package sqlrec.compiler.request;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.event.Timelines;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;

/**
 * Computes feature windows for each input row from the stored rows, as if it were the newest of its
 * time. Rows that share a key and a time, as a user's candidates do, read their history once.
 *
 * @param serialCell if the input is instead one stored row, which sees only the rows before it,
 *     where its serial is; otherwise -1
 * @param whole the input's columns, and then the calls
 */
public record RequestWindows(
    Operator input, int serialCell, List<Window> windows, Schema whole, Narrowing output)
    implements Operator.Whole {
  /**
   * Calls that share a history.
   *
   * @param operands from the input: the keys, the time, and the calls' arguments
   * @param keysAndTime the first columns of the operands
   * @param histories in the order of rows that tie
   * @param holdsInstances whether the last of them is of the input's own table
   */
  public record Window(
      Narrowing operands,
      List<Integer> keysAndTime,
      List<History> histories,
      boolean holdsInstances,
      List<FrameCalls> frames) {
    private void evaluate(Table input, int serialCell, @Nullable Object[][] values, QueryRun run) {
      Table rows = operands.apply(input);
      int time = keysAndTime.getLast();
      Map<Object, List<Integer>> groups = new LinkedHashMap<>();
      for (int row = 0; row < rows.rowCount(); row++) {
        groups
            .computeIfAbsent(Timelines.keyOf(rows, keysAndTime, row), _ -> new ArrayList<>(1))
            .add(row);
      }
      for (List<Integer> group : groups.values()) {
        Stretch[] stretches = new Stretch[histories.size()];
        Arrays.setAll(stretches, i -> histories.get(i).find(rows, group.getFirst(), run));
        int place =
            serialCell >= 0 && holdsInstances
                ? stretches[stretches.length - 1]
                    .timeline()
                    .countBefore(
                        Timelines.timeOf(rows, time, group.getFirst()),
                        (Long) requireNonNull(run.get(serialCell)))
                : FrameSearch.AFTER_ALL;
        for (FrameCalls frame : frames) {
          frame.evaluate(rows, time, group, stretches, place, values, run);
        }
      }
    }
  }

  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public Table collect(QueryRun run) {
    Table rows = input.collect(run);
    int width = rows.schema().size();
    run.context().charge(rows.rowCount());
    run.memory().hold(2 * Footprint.CELL * rows.rowCount() * (whole.size() - width));
    @Nullable Object[][] values = new Object[whole.size() - width][rows.rowCount()];
    for (Window window : windows) {
      window.evaluate(rows, serialCell, values, run);
    }
    Column[] columns = new Column[whole.size()];
    Arrays.setAll(
        columns, i -> i < width ? rows.column(i) : column(whole.type(i), values[i - width], run));
    return output.apply(new Table(whole, columns, rows.rowCount()));
  }

  private static Column column(DataType type, @Nullable Object[] values, QueryRun run) {
    ColumnBuilder cells = new ColumnBuilder(type, values.length);
    for (Object value : values) {
      cells.add(value);
    }
    Column column = cells.build();
    run.memory().hold(Footprint.ofObjects(column));
    return column;
  }
}
