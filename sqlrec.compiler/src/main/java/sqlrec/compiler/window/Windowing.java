package sqlrec.compiler.window;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Batches;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryMemory;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.order.RowOrder;

/** Computes window functions beside input columns. Rows keep their order. */
public record Windowing(Operator input, Schema schema, List<Output> outputs)
    implements Operator.Whole {
  /** For each row: what a window's functions share, its order and the bounds of its partitions. */
  private static final long WINDOW_BYTES = 24;

  /** For each row: one function's value, and its place. */
  private static final long FUNCTION_BYTES = 12;

  /** For each row: what is needed only while one window is sorted or one function computed. */
  private static final long SCRATCH_BYTES = 28;

  /** One column of the result. */
  public sealed interface Output {}

  /** A column of the input. */
  public record Passed(int column) implements Output {}

  /** A function over a window. */
  public record Computed(RowOrder partitionBy, RowOrder orderBy, WindowFunction function)
      implements Output {}

  @Override
  public Table collect(QueryRun run) {
    Table rows = input.collect(run);
    Column[] columns = new Column[outputs.size()];
    Map<RowOrder, Map<Integer, Computed>> byPartition = new LinkedHashMap<>();
    for (int i = 0; i < columns.length; i++) {
      switch (outputs.get(i)) {
        case Passed passed -> columns[i] = rows.column(passed.column());
        case Computed computed ->
            byPartition
                .computeIfAbsent(computed.partitionBy(), _ -> new LinkedHashMap<>())
                .put(i, computed);
      }
    }
    byPartition.forEach(
        (partitionBy, functions) -> {
          if (partitionBy.keys().isEmpty() || rows.rowCount() < 2 * Chunks.LEAST_ROWS) {
            compute(functions, rows, run, (i, values) -> columns[i] = values);
          } else {
            computeInChunks(partitionBy, functions, rows, run, columns);
          }
        });
    return new Table(schema, columns, rows.rowCount());
  }

  private void computeInChunks(
      RowOrder partitionBy,
      Map<Integer, Computed> functions,
      Table rows,
      QueryRun run,
      Column[] columns) {
    QueryMemory memory = run.memory();
    int size = rows.rowCount();
    memory.hold((Footprint.CELL * functions.size() + Integer.BYTES) * size);
    Map<Integer, ColumnBuilder> results = new HashMap<>();
    functions.keySet().forEach(i -> results.put(i, new ColumnBuilder(schema.type(i), size)));
    long mark = memory.working();
    int[] keys = partitionBy.keys().stream().mapToInt(RowOrder.Key::column).toArray();
    Schema keySchema =
        new Schema(Arrays.stream(keys).mapToObj(rows.schema().fields()::get).toList());
    Chunks chunks = new Chunks(Batches.pick(rows, keys, keySchema), keys.length, 0, run);
    Column[] cells = new Column[rows.schema().size()];
    memory.hold(Footprint.CELL * cells.length * size);
    Arrays.setAll(cells, i -> chunks.deal(rows.column(i)));
    Table dealt = new Table(rows.schema(), cells, size);
    long scratch = memory.working() - mark;
    for (int chunk = 0; chunk < chunks.count(); chunk++) {
      int[] members = chunks.rows(chunk);
      compute(
          functions,
          dealt.select(members, members.length),
          run,
          (i, values) -> {
            requireNonNull(results.get(i)).addAll(values);
            memory.release(FUNCTION_BYTES * members.length);
          });
    }
    memory.release(scratch);
    results.forEach((i, values) -> columns[i] = chunks.gather(values.build()));
  }

  /** Hands over each function's values, by its number among the outputs, and holds their bytes. */
  private static void compute(
      Map<Integer, Computed> functions,
      Table rows,
      QueryRun run,
      BiConsumer<Integer, Column> results) {
    int size = rows.rowCount();
    run.memory().hold(SCRATCH_BYTES * size);
    Map<RowOrder, Partitions> windows = new HashMap<>();
    functions.forEach(
        (output, computed) -> {
          run.context().charge(size);
          run.memory().hold(FUNCTION_BYTES * size);
          Partitions partitions =
              windows.computeIfAbsent(
                  computed.orderBy(),
                  _ -> {
                    run.memory().hold(WINDOW_BYTES * size);
                    return new Partitions(
                        rows, computed.partitionBy(), computed.orderBy(), run.context());
                  });
          int[] places = new int[size];
          for (int place = 0; place < places.length; place++) {
            places[partitions.order[place]] = place;
          }
          results.accept(
              output, computed.function().evaluate(partitions, run).select(places, size));
        });
    run.memory().release((SCRATCH_BYTES + WINDOW_BYTES * windows.size()) * size);
  }
}
