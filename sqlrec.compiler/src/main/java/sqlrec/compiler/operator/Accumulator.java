package sqlrec.compiler.operator;

import sqlrec.api.table.Column;
import sqlrec.api.table.Table;

/** The state of one aggregate function, for all groups of one run. */
public interface Accumulator {
  /**
   * Adds a batch, in which row i belongs to {@code groups[i]}, one of {@code groupCount} so far.
   */
  void add(int[] groups, int groupCount, Table batch);

  Column finish(int groupCount);
}
