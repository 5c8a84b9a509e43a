package sqlrec.compiler.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import sqlrec.api.table.Schema;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.analysis.feature.FeatureWindows;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.request.FrameCalls;
import sqlrec.compiler.request.History;
import sqlrec.compiler.request.RequestWindows;
import sqlrec.parser.event.IndexOrder;
import sqlrec.parser.event.Ttl;
import sqlrec.parser.feature.FeatureFrame;

/** Plans the feature windows of one {@code SELECT} for a request's rows. */
record RequestWindowPlanner(RequestPlanner request, FeatureWindows node) {
  /**
   * The aggregates to which the order of their rows is nothing, beside those named {@code _CATE}.
   */
  private static final Pattern UNORDERED =
      Pattern.compile(
          "COUNT|\\$?SUM0?|AVG|MIN|MAX|(VAR|STDDEV)(IANCE|_POP|_SAMP)?|MEDIAN|ENTROPY|TOP1_RATIO|TOP|TOPN_FREQUENCY|.*_CATE(_WHERE)?");

  Operator plan(ImmutableBitSet needed) {
    Planner planner = request.planner;
    RelNode rows = node.getInput(0);
    PlanText text = PlanText.over(rows);
    planner.state.explain(
        "Feature window, for each request row "
            + node.windows().stream()
                .flatMap(window -> window.calls().stream())
                .map(call -> text.of(call.over()))
                .toList());
    Operator input = planner.planAll(request.served(rows));
    List<RequestWindows.Window> windows = new ArrayList<>();
    int firstCall = 0;
    for (FeatureWindows.Window window : node.windows()) {
      windows.add(window(window, input.schema(), firstCall));
      firstCall += window.calls().size();
    }
    return new RequestWindows(
        input, windows, Types.schemaOf(node.getRowType()), Planner.narrow(node, needed));
  }

  private RequestWindows.Window window(FeatureWindows.Window window, Schema input, int firstCall) {
    boolean isLong = request.isLong(window.name());
    List<RelNode> tables = node.history(window);
    List<History> histories = new ArrayList<>();
    for (RelNode table : tables) {
      boolean isInstances = window.holdsInstances() && histories.size() == tables.size() - 1;
      histories.add(history(window, table, isLong, !isInstances));
    }
    Map<FrameCalls.Reading, List<Integer>> alike = new LinkedHashMap<>();
    for (int i = 0; i < window.calls().size(); i++) {
      FeatureWindows.Call call = window.calls().get(i);
      boolean interleaves =
          tables.size() > 1 && !UNORDERED.matcher(call.over().getOperator().getName()).matches();
      alike
          .computeIfAbsent(
              new FrameCalls.Reading(call.frame(), call.timeless(), interleaves),
              _ -> new ArrayList<>())
          .add(i);
    }
    List<FrameCalls> frames = new ArrayList<>();
    alike.forEach(
        (reading, calls) ->
            frames.add(
                new FrameCalls(
                    reading,
                    calls.stream().map(call -> window.calls().get(call).aggregate()).toList(),
                    calls.stream().map(call -> firstCall + call).toList(),
                    isLong ? histories : List.of())));
    return new RequestWindows.Window(
        new Narrowing(
            new Schema(window.operands().stream().map(input.fields()::get).toList()),
            window.operands().stream().mapToInt(Integer::intValue).toArray()),
        IntStream.rangeClosed(0, window.keyCount()).boxed().toList(),
        histories,
        frames);
  }

  private History history(
      FeatureWindows.Window window, RelNode table, boolean isLong, boolean meetsOwnRow) {
    String name = window.name().isEmpty() ? "a window" : "window `" + window.name() + "`";
    List<RexNode> operands = Rewrites.identity(table);
    StoredRows rows = new StoredRows(request, table, operands, name);
    String stored = "`" + StoredRows.tableOf(table).definition().displayName() + "`";
    Map<Integer, Integer> keys = new HashMap<>();
    for (int key = 0; key < window.keyCount(); key++) {
      int column = StoredRows.columnOf(table, operands.get(key));
      if (column < 0
          || !IndexOrder.isKey(rows.columns().type(column))
          || keys.put(column, key) != null) {
        throw Unservable.because(
            "the PARTITION BY of %s must be different plain columns of %s, so that an index can find its rows; store the key as a column"
                .formatted(name, stored));
      }
    }
    int time = StoredRows.columnOf(table, operands.get(window.keyCount()));
    if (time < 0 || !IndexOrder.isTime(rows.columns().type(time))) {
      throw Unservable.because(
          "the ORDER BY of %s must be a TIMESTAMP or BIGINT column of %s".formatted(name, stored));
    }
    if (isLong && !rows.isStable()) {
      throw Unservable.because(
          "long_windows cannot pre-aggregate "
              + name
              + ": it reads a joined column, a variable, the clock, a random value or a function that is not built in");
    }
    Ttl ttl =
        window.calls().stream()
            .map(call -> reach(call.frame(), rows.filters()))
            .reduce(Ttl::widenedTo)
            .orElseThrow();
    return rows.history(keys, time, ttl, meetsOwnRow);
  }

  /** The rows that a request of the present time can have in its frame. */
  private static Ttl reach(FeatureFrame frame, boolean filters) {
    if (!frame.countsRows() && frame.start() != FeatureFrame.UNBOUNDED) {
      return new Ttl(Math.max(1, frame.start()), 0, false);
    }
    boolean isUnknown =
        filters
            || frame.excludesCurrentTime()
            || frame.kept() == FeatureFrame.UNBOUNDED
            || (!frame.countsRows() && frame.end() > 0);
    return isUnknown ? Ttl.FOREVER : new Ttl(0, Math.max(1, frame.skipped() + frame.kept()), false);
  }
}
