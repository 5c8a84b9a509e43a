package sqlrec.compiler.query;

import sqlrec.api.connector.KeyedRows;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Batches;

/** Matches that lie in one table. */
record KeyedMatches(KeyedRows found) implements Matches {
  @Override
  public int[] counts(int[] keys) {
    int[] counts = new int[keys.length];
    for (int i = 0; i < counts.length; i++) {
      counts[i] = keys[i] < 0 ? 0 : found.end(keys[i]) - found.start(keys[i]);
    }
    return counts;
  }

  @Override
  public Table gather(Schema schema, int[] columns, int[] keys, int[] ranks, int size) {
    int[] rows = new int[size];
    for (int i = 0; i < size; i++) {
      rows[i] = keys[i] < 0 ? -1 : found.start(keys[i]) + ranks[i];
    }
    return Batches.selectOrNull(Batches.pick(found.rows(), columns, schema), rows, size);
  }
}
