package sqlrec.compiler.operator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.operator.key.KeyIndex;

/**
 * {@code GROUP BY} and {@code DISTINCT}. Groups come out in the order first seen, set after set.
 */
public record Aggregation(
    Operator input, Schema all, int keyCount, List<GroupingSet> sets, Narrowing output)
    implements Operator.Whole {
  /**
   * One way of grouping.
   *
   * @param keys for each key of the result its input column, or -1 if this set does not group by it
   */
  public record GroupingSet(List<Integer> keys, List<Function<QueryRun, Accumulator>> aggregates) {}

  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public Table collect(QueryRun run) {
    long mark = run.memory().working();
    Groups[] states = new Groups[sets.size()];
    for (int i = 0; i < states.length; i++) {
      states[i] = new Groups(run, sets.get(i));
    }
    input.stream(
        run,
        batch -> {
          for (Groups state : states) {
            run.context().charge(batch.rowCount());
            state.add(batch);
          }
          return true;
        });
    List<Table> results = new ArrayList<>(states.length);
    for (Groups state : states) {
      results.add(output.apply(state.finish()));
    }
    return run.memory().settle(mark, Table.concat(schema(), results));
  }

  private final class Groups {
    /** A group's share of each column of the result: its state, room to grow, and its cell. */
    private static final long COLUMN_BYTES = 3 * Footprint.CELL;

    private final QueryMemory memory;
    private final List<Integer> keys;
    private final int[] keyColumns;
    private final Accumulator[] accumulators;
    private final KeyIndex index = new KeyIndex();

    /** The first row of each group, batch by batch. */
    private final List<Column[]> firstRows = new ArrayList<>(1);

    Groups(QueryRun run, GroupingSet set) {
      memory = run.memory();
      keys = set.keys();
      int[] used = new int[keyCount];
      int count = 0;
      for (int column : keys) {
        if (column >= 0) {
          used[count++] = column;
        }
      }
      keyColumns = Arrays.copyOf(used, count);
      accumulators = new Accumulator[set.aggregates().size()];
      for (int i = 0; i < accumulators.length; i++) {
        accumulators[i] = set.aggregates().get(i).apply(run);
      }
    }

    void add(Table batch) {
      boolean isFirst = index.size() == 0;
      if (batch.rowCount() <= Batches.LARGEST_UNSLICED) {
        add(batch, isFirst);
        return;
      }
      Batches.inSlices(
          batch,
          slice -> {
            add(slice, isFirst);
            return true;
          });
    }

    /** The objects of the first batch are paid for by whoever made it. */
    private void add(Table batch, boolean isOfFirstBatch) {
      Column[] key = Batches.columns(batch, keyColumns);
      int known = index.size();
      long indexBytes = index.bytes();
      int[] groups = index.add(key, batch.rowCount());
      if (index.size() > known) {
        int[] rows = KeyIndex.firstRows(groups, known, index.size());
        memory.checkRows(index.size());
        memory.hold(index.bytes() - indexBytes + COLUMN_BYTES * all.size() * rows.length);
        // A group keeps objects of its rows alive, as keys and in MIN and the like.
        for (int i = 0; !isOfFirstBatch && i < batch.schema().size(); i++) {
          if (batch.schema().type(i).kind().storage() == TypeKind.Storage.OBJECT) {
            memory.hold(Footprint.ofObjects(batch.column(i).select(rows, rows.length)));
          }
        }
        for (int i = 0; i < key.length; i++) {
          // Later batches are copied, or the groups would keep the whole stream alive.
          key[i] =
              known == 0
                  ? key[i].select(rows, rows.length)
                  : key[i].select(rows, rows.length).compact();
        }
        firstRows.add(key);
      }
      for (Accumulator accumulator : accumulators) {
        accumulator.add(groups, index.size(), batch);
      }
    }

    Table finish() {
      int count = keyColumns.length == 0 ? 1 : index.size();
      Column[] columns = new Column[all.size()];
      for (int i = 0, used = 0; i < keyCount; i++) {
        columns[i] =
            keys.get(i) < 0
                ? Column.repeat(all.type(i), null, count)
                : keyColumn(used++, all.type(i));
      }
      for (int i = 0; i < accumulators.length; i++) {
        columns[keyCount + i] = accumulators[i].finish(count);
      }
      return new Table(all, columns, count);
    }

    private Column keyColumn(int position, DataType type) {
      if (firstRows.size() == 1) {
        return firstRows.getFirst()[position];
      }
      ColumnBuilder column = new ColumnBuilder(type, index.size());
      for (Column[] batch : firstRows) {
        column.addAll(batch[position]);
      }
      return column.build();
    }
  }
}
