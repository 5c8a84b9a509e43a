package sqlrec.compiler.operator;

import sqlrec.api.table.Column;
import sqlrec.api.table.Table;

/** The base of generated code: typed loops over the rows of one batch. */
public abstract class Kernel {
  /** Computes the expression with this index for every row. */
  public Column evaluate(int expression, QueryRun run, Table batch) {
    throw new IllegalStateException("no expression " + expression);
  }

  /** Writes the rows for which the condition is true into {@code rows}, and gives their number. */
  public int filter(QueryRun run, Table batch, int[] rows) {
    throw new IllegalStateException("not a condition");
  }
}
