package sqlrec.udf.evaluation;

import sqlrec.api.Cancellation;
import sqlrec.api.function.Argument;
import sqlrec.api.function.Arguments;
import sqlrec.api.table.Column;
import sqlrec.udf.table.Operand;
import sqlrec.udf.table.Parameters;

/** The users and items of a table, row by row. */
record Pairs(Column users, Column items) {
  private static final int ROWS_PER_CHECK = 4096;

  /** Finds the two columns, which the arguments at {@code userColumn} and after it name. */
  static Operand<Source> in(Parameters call, int position, int userColumn) {
    Argument.CacheTable table = call.table(position);
    return call.column(userColumn, table)
        .combine(
            call.column(userColumn + 1, table), (user, item) -> new Source(position, user, item));
  }

  /** Where a run's arguments have them. */
  record Source(int table, int user, int item) {
    Pairs read(Arguments run) {
      return new Pairs(run.table(table).column(user), run.table(table).column(item));
    }
  }

  int size() {
    return users.size();
  }

  static void checkNowAndThen(int row, Cancellation cancellation) {
    if (row % ROWS_PER_CHECK == 0) {
      cancellation.checkCancelled();
    }
  }
}
