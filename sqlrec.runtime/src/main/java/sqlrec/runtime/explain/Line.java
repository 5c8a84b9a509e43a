package sqlrec.runtime.explain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;
import sqlrec.compiler.program.Action;
import sqlrec.compiler.program.Step;
import sqlrec.runtime.definition.ShownSql;

/**
 * One statement that ran, as both reports show it.
 *
 * @param table what it gave to later statements; null if it failed, unless it then counted as empty
 * @param isOnTheWay whether it binds or returns its table
 * @param callees the statements of the functions that it called
 */
record Line(
    String name,
    Recording recording,
    @Nullable Table table,
    boolean isOnTheWay,
    List<String> remarks,
    List<Line> callees) {
  /**
   * The line of the explained {@code CALL}.
   *
   * @param degraded the names of the statements that failed, wholly or in part, and were done
   *     without
   */
  static Line ofCall(String function, Recording statement, List<String> degraded) {
    List<Line> callees = calleesOf(statement, List.of(), degraded);
    return new Line(function, statement, statement.table(), callees.isEmpty(), List.of(), callees);
  }

  Step step() {
    return requireNonNull(recording.step());
  }

  /** As it was written but for its secrets, below a comment for each remark. */
  String statement(ShownSql shown) {
    return remarks.stream()
            .map(remark -> "-- " + remark.replaceAll("\\R", " ") + "\n")
            .collect(joining())
        + shown.of(step().source().text().strip());
  }

  private static List<Line> calleesOf(
      Recording statement, List<String> inherited, List<String> degraded) {
    List<Line> lines = new ArrayList<>();
    List<Recording> calls = statement.parts();
    for (int i = 0; i < calls.size(); i++) {
      Recording call = calls.get(i);
      List<String> remarks = new ArrayList<>(inherited);
      if (calls.size() > 1) {
        remarks.add("call " + (i + 1) + " of " + calls.size());
      }
      if (call.failure() != null) {
        remarks.add("this call of " + requireNonNull(call.program()).name() + " failed");
      }
      List<Recording> statements = call.parts();
      for (int s = 0; s < statements.size(); s++) {
        lines.add(
            of(
                statements.get(s),
                call.failure() == null,
                s == statements.size() - 1,
                remarks,
                degraded));
      }
    }
    return lines;
  }

  private static Line of(
      Recording statement,
      boolean callSucceeded,
      boolean isLast,
      List<String> inherited,
      List<String> degraded) {
    Step step = requireNonNull(statement.step());
    String name = step.meters().name();
    List<String> remarks = new ArrayList<>(inherited);
    Table table = statement.table();
    SqlRecException failure = statement.failure();
    if (failure != null && callSucceeded && step.action() instanceof Action.Bind bind) {
      table = Table.empty(requireNonNull(bind.schema()));
      remarks.add("failed, and counts as empty: " + failure.reason());
    } else if (failure != null) {
      remarks.add("failed: " + failure.reason());
    } else if (degraded.contains(name)) {
      remarks.add("degraded: it fell back to its ELSE, or a failed search counted as no match");
    }
    // RETURN waits for all statements before it and holds back all after it.
    boolean isOnTheWay = step.action() instanceof Action.Bind || (callSucceeded && isLast);
    return new Line(
        name, statement, table, isOnTheWay, remarks, calleesOf(statement, inherited, degraded));
  }
}
