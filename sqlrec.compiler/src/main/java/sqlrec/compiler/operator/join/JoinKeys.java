package sqlrec.compiler.operator.join;

import java.util.BitSet;
import java.util.function.UnaryOperator;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Batches;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryMemory;
import sqlrec.compiler.operator.key.KeyIndex;

/** The columns that an equi-join compares. They have the same types on both sides. */
public final class JoinKeys {
  private final int[] left;
  private final int[] right;
  private final BitSet nullMatchesNull;

  public JoinKeys(int[] left, int[] right, BitSet nullMatchesNull) {
    this.left = left;
    this.right = right;
    this.nullMatchesNull = nullMatchesNull;
  }

  public int[] leftColumns() {
    return left.clone();
  }

  boolean isEmpty() {
    return left.length == 0;
  }

  /** Groups the right side's rows by key. */
  Built build(Table rows, QueryMemory memory) {
    memory.hold(3L * Integer.BYTES * rows.rowCount());
    KeyIndex index = new KeyIndex();
    int[] keys =
        rows.rowCount() <= Batches.LARGEST_UNSLICED
            ? add(rows, index, memory)
            : addInSlices(rows, index, memory);
    int[] ends = new int[index.size()];
    for (int key : keys) {
      ends[key]++;
    }
    for (int key = 0, start = 0; key < ends.length; key++) {
      int count = ends[key];
      ends[key] = start;
      start += count;
    }
    int[] order = new int[keys.length];
    for (int row = 0; row < keys.length; row++) {
      order[ends[keys[row]]++] = row;
    }
    return new Built(index, new KeyedRows(rows.select(order, order.length), ends));
  }

  private int[] add(Table rows, KeyIndex index, QueryMemory memory) {
    long before = index.bytes();
    int[] keys = index.add(Batches.columns(rows, right), rows.rowCount());
    memory.hold(index.bytes() - before);
    return keys;
  }

  private int[] addInSlices(Table rows, KeyIndex index, QueryMemory memory) {
    int[] keys = new int[rows.rowCount()];
    for (int start = 0; start < keys.length; start += Operator.BATCH_ROWS) {
      int[] some = add(rows.slice(start, start + Operator.BATCH_ROWS), index, memory);
      System.arraycopy(some, 0, keys, start, some.length);
    }
    return keys;
  }

  /** For each row of the left side, the number of the right side's equal key, or -1. */
  int[] probe(Built built, Table rows) {
    Column[] columns = Batches.columns(rows, left);
    int[] keys = built.index().find(columns, rows.rowCount());
    for (int c = 0; c < columns.length; c++) {
      if (columns[c].mayHaveNulls() && !nullMatchesNull.get(c)) {
        for (int row = 0; row < keys.length; row++) {
          keys[row] = columns[c].isNull(row) ? -1 : keys[row];
        }
      }
    }
    return keys;
  }

  /** The right side's rows that have a key of the left side. */
  UnaryOperator<Table> reducerFor(Table leftRows) {
    KeyIndex wanted = new KeyIndex();
    wanted.add(Batches.columns(leftRows, left), leftRows.rowCount());
    return batch -> {
      int[] rows = wanted.find(Batches.columns(batch, right), batch.rowCount());
      int count = 0;
      for (int row = 0; row < rows.length; row++) {
        if (rows[row] >= 0) {
          rows[count++] = row;
        }
      }
      return batch.select(rows, count);
    };
  }

  record Built(KeyIndex index, KeyedRows groups) {}
}
