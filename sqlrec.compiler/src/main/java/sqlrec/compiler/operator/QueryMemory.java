package sqlrec.compiler.operator;

import sqlrec.api.table.Footprint;
import sqlrec.api.table.Table;
import sqlrec.compiler.query.QueryContext;

/**
 * What one run of a query holds. It counts in plain fields and asks the request's budget only in
 * large steps, so a query over a few thousand rows never asks. For one thread at a time.
 *
 * <p>Whoever makes or gathers rows holds their bytes. A <em>mark</em> is {@link #working} before a
 * part of the plan runs; once that part is over, all above the mark is garbage or its result.
 */
public final class QueryMemory {
  private static final long STEP = 256 << 10;

  private final QueryContext context;
  private long working;

  /** What stays until the run ends, such as the rows of a subquery that runs once. */
  private long kept;

  private long taken;

  QueryMemory(QueryContext context) {
    this.context = context;
  }

  public long working() {
    return working;
  }

  /** Throws if the budget cannot bear it. Call it before allocating, where the size is known. */
  public void hold(long bytes) {
    working += bytes;
    if (working + kept > taken + STEP) {
      long more = working + kept - taken;
      context.budget().take(more);
      taken += more;
    }
  }

  public void release(long bytes) {
    working -= bytes;
    if (taken > working + kept + STEP) {
      giveSurplus();
    }
  }

  public void checkRows(long rows) {
    context.budget().checkRows(rows);
  }

  void releaseSince(long mark) {
    release(working - mark);
  }

  public void keepSince(long mark) {
    kept += working - mark;
    working = mark;
  }

  /** Releases all since the mark but a result, unless that is too little to be worth measuring. */
  public Table settle(long mark, Table result) {
    return working - mark > STEP ? settleExactly(mark, result) : result;
  }

  public Table settleExactly(long mark, Table result) {
    Table trimmed = result.trimmed();
    release(Math.max(0, working - mark - Footprint.of(trimmed)));
    return trimmed;
  }

  /** Ends the run, and leaves what its result takes with the statement. */
  Table handOver(Table result) {
    if (taken == 0) {
      return result;
    }
    working += kept;
    kept = 0;
    Table trimmed = settleExactly(0, result);
    context.keep(taken);
    taken = 0;
    working = 0;
    return trimmed;
  }

  /** Ends a run that leaves no result. */
  void releaseAll() {
    working = 0;
    kept = 0;
    giveSurplus();
  }

  private void giveSurplus() {
    long surplus = taken - working - kept;
    if (surplus > 0) {
      context.budget().give(surplus);
      taken -= surplus;
    }
  }
}
