package sqlrec.compiler.operator;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** Gathers batches within the budget. A lone batch is neither measured nor copied. */
public final class HeldBatches {
  private static final long COLUMN_OVERHEAD = 96;
  private static final int[] NO_COUNTS = {};

  private final QueryMemory memory;
  private final List<Table> batches = new ArrayList<>(1);
  private long rowCount;
  private long bytes;

  /**
   * The latest batch as it came, and for each column how many of its array's values are paid for.
   */
  private @Nullable Table previous;

  private int[] paid = NO_COUNTS;

  public HeldBatches(QueryMemory memory) {
    this.memory = memory;
  }

  /** Always true, so that it can be a sink. */
  public boolean add(Table batch) {
    rowCount += batch.rowCount();
    if (batches.isEmpty()) {
      return batches.add(batch);
    }
    memory.checkRows(rowCount);
    if (batches.size() == 1) {
      paid = new int[batch.schema().size()];
      batches.set(0, payFor(batches.getFirst()));
    }
    return batches.add(payFor(batch));
  }

  public long rowCount() {
    return rowCount;
  }

  public Table concat(Schema schema) {
    return Table.concat(schema, batches);
  }

  public void clear() {
    memory.release(bytes);
    batches.clear();
    rowCount = 0;
    bytes = 0;
  }

  private Table payFor(Table batch) {
    int rows = batch.rowCount();
    // Each cell is paid for twice, since the batches are alive while they are copied into one.
    long cost = COLUMN_OVERHEAD + paid.length * (COLUMN_OVERHEAD + 2 * Footprint.CELL * rows);
    for (int i = 0; i < paid.length; i++) {
      Column column = batch.column(i);
      // A join repeats its inputs' objects, of which there are no more than their array holds.
      int before = previous != null && column.sharesValuesWith(previous.column(i)) ? paid[i] : 0;
      int fresh = Math.min(rows, column.valueCount() - before);
      paid[i] = before + fresh;
      cost += fresh == 0 ? 0 : Footprint.ofObjects(column) / rows * fresh;
    }
    previous = batch;
    bytes += cost;
    memory.hold(cost);
    return batch.trimmed();
  }
}
