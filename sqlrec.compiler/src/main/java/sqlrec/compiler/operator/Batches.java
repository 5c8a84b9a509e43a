package sqlrec.compiler.operator;

import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** Reshaping of batches. All but null padding shares the values. */
public final class Batches {
  /** The most rows that are worked on at once before the budget is asked. */
  public static final int LARGEST_UNSLICED = 16 * Operator.BATCH_ROWS;

  private Batches() {}

  /** A table in memory is one batch, which may be too large to work on at once. */
  public static boolean inSlices(Table batch, Operator.Sink sink) {
    if (batch.rowCount() <= LARGEST_UNSLICED) {
      return sink.accept(batch);
    }
    for (int start = 0; start < batch.rowCount(); start += Operator.BATCH_ROWS) {
      if (!sink.accept(batch.slice(start, start + Operator.BATCH_ROWS))) {
        return false;
      }
    }
    return true;
  }

  public static Table pick(Table table, int[] columns, Schema schema) {
    return new Table(schema, columns(table, columns), table.rowCount());
  }

  public static Column[] columns(Table table, int[] columns) {
    Column[] picked = new Column[columns.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = table.column(columns[i]);
    }
    return picked;
  }

  /** The columns of two tables with equally many rows, side by side. */
  public static Table beside(Table left, Table right, Schema schema) {
    int leftWidth = left.schema().size();
    Column[] columns = new Column[schema.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = i < leftWidth ? left.column(i) : right.column(i - leftWidth);
    }
    return new Table(schema, columns, left.rowCount());
  }

  /** Like {@link Table#select}, with a row of NULLs for -1. */
  public static Table selectOrNull(Table table, int[] rows, int count) {
    int present = 0;
    while (present < count && rows[present] >= 0) {
      present++;
    }
    if (present == count) {
      return table.select(rows, count);
    }
    Column[] columns = new Column[table.schema().size()];
    for (int c = 0; c < columns.length; c++) {
      ColumnBuilder padded = new ColumnBuilder(table.schema().type(c), count);
      for (int i = 0; i < count; i++) {
        if (rows[i] < 0) {
          padded.addNull();
        } else {
          padded.addFrom(table.column(c), rows[i]);
        }
      }
      columns[c] = padded.build();
    }
    return new Table(table.schema(), columns, count);
  }

  /** Whether each number is its own index. */
  public static boolean isRange(int[] numbers) {
    for (int i = 0; i < numbers.length; i++) {
      if (numbers[i] != i) {
        return false;
      }
    }
    return true;
  }

  /** The numbers at some indexes. */
  public static int[] at(int[] numbers, int[] indexes) {
    int[] picked = new int[indexes.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = numbers[indexes[i]];
    }
    return picked;
  }

  /** The numbers from 0 up to, not including, {@code count}. */
  public static int[] range(int count) {
    int[] numbers = new int[count];
    for (int i = 0; i < count; i++) {
      numbers[i] = i;
    }
    return numbers;
  }
}
