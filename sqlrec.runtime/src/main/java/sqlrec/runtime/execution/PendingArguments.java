package sqlrec.runtime.execution;

import sqlrec.api.function.Argument;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.program.CallArguments;
import sqlrec.compiler.program.CallSite;
import sqlrec.runtime.limits.DistinctFootprint;
import sqlrec.runtime.limits.RequestBudget;

/** Pays for the tables of an {@code ASYNC} call, which outlive its caller's budget. */
final class PendingArguments {
  private PendingArguments() {}

  /** Gives the arguments to keep. Throws, having taken nothing, if the budget cannot bear them. */
  static CallArguments payFor(CallSite site, CallArguments arguments, RequestBudget budget) {
    DistinctFootprint footprint = new DistinctFootprint();
    CallArguments kept = arguments;
    for (int i = 0; i < site.arguments().size(); i++) {
      if (site.arguments().get(i) instanceof Argument.CacheTable) {
        if (liesInLargeArrays(arguments.table(i))) {
          kept = kept.with(i, arguments.table(i).trimmed());
        }
        footprint.add(kept.table(i));
      }
    }
    if (footprint.bytes() > RequestBudget.NEGLIGIBLE_BYTES) {
      budget.takeForLong(footprint.bytes());
    }
    return kept;
  }

  private static boolean liesInLargeArrays(Table table) {
    for (int i = 0; i < table.schema().size(); i++) {
      if (table.column(i).valueCount() > Operator.BATCH_ROWS) {
        return true;
      }
    }
    return false;
  }
}
