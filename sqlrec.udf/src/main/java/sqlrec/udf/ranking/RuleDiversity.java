package sqlrec.udf.ranking;

import java.util.List;
import sqlrec.api.Cancellation;
import sqlrec.api.function.TableCall;
import sqlrec.api.table.Table;
import sqlrec.udf.table.Operand;
import sqlrec.udf.table.Parameters;

/** Fills a page position by position, each time with the first row that breaks no rule. */
public final class RuleDiversity {
  /** How many places in the input one unit of cost outweighs. */
  private static final double PLACES_PER_COST = 1_000_000;

  private static final int ROWS_PER_CANCELLATION_CHECK = 256;

  private RuleDiversity() {}

  public static TableCall byRules(Parameters call) {
    RuleTable rules = new RuleTable(call.table(0), call.table(1));
    Operand<Integer> length = call.integer(2, Integer.MIN_VALUE);
    return new TableCall(
        call.columnsOf(0),
        (context, run) ->
            fillPage(run.table(0), rules.read(run.table(1)), length.get(run), context));
  }

  public static TableCall byWindow(Parameters call) {
    Operand<Integer> column = call.column(1, call.table(0));
    Operand<Integer> windowSize = call.integer(2, 1);
    Operand<Integer> mostPerWindow = call.integer(3, 0);
    Operand<Integer> maxReturn = call.integer(4, Integer.MIN_VALUE);
    return new TableCall(
        call.columnsOf(0),
        (context, run) -> {
          int size = windowSize.get(run);
          int length = maxReturn.get(run);
          int windows = length > size ? length - size + 1 : 1;
          Rule rule = new Rule(column.get(run), "", size, 0, windows, 0, mostPerWindow.get(run), 1);
          return fillPage(run.table(0), List.of(rule), length, context);
        });
  }

  private static Table fillPage(
      Table input, List<Rule> rules, int maxReturn, Cancellation cancellation) {
    int[] page = new int[Math.clamp(maxReturn, 0, input.rowCount())];
    RuleCheck[] checks = new RuleCheck[rules.size()];
    double[] weights = new double[checks.length];
    for (int i = 0; i < checks.length; i++) {
      checks[i] = RuleCheck.of(rules.get(i), input, page);
      weights[i] = rules.get(i).weight();
    }
    boolean[] used = new boolean[input.rowCount()];
    int firstUnused = 0;
    for (int position = 0; position < page.length; position++) {
      for (RuleCheck check : checks) {
        check.advanceTo(position);
      }
      while (used[firstUnused]) {
        firstUnused++;
      }
      page[position] = cheapest(checks, weights, used, firstUnused, cancellation);
      used[page[position]] = true;
    }
    return input.select(page, page.length);
  }

  private static int cheapest(
      RuleCheck[] checks,
      double[] weights,
      boolean[] used,
      int firstUnused,
      Cancellation cancellation) {
    int best = firstUnused;
    double bestRank = Double.POSITIVE_INFINITY;
    for (int row = firstUnused; row < used.length; row++) {
      if ((row + 1) % ROWS_PER_CANCELLATION_CHECK == 0) {
        cancellation.checkCancelled();
      }
      if (used[row]) {
        continue;
      }
      double cost = 0;
      for (int i = 0; i < checks.length; i++) {
        cost += weights[i] * (double) checks[i].misses(row);
      }
      if (cost == 0) {
        return row;
      }
      double rank = cost * PLACES_PER_COST + row;
      if (rank < bestRank) {
        bestRank = rank;
        best = row;
      }
    }
    return best;
  }
}
