package sqlrec.compiler.window;

import sqlrec.api.table.Column;
import sqlrec.compiler.operator.QueryRun;

/** One window function. It is opaque outside this package. */
public abstract class WindowFunction {
  WindowFunction() {}

  /** The value at each place. */
  abstract Column evaluate(Partitions partitions, QueryRun run);
}
