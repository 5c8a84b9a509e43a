package sqlrec.compiler.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Schema;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.analysis.feature.FeatureWindows;
import sqlrec.compiler.event.Reach;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.request.FrameCalls;
import sqlrec.compiler.request.History;
import sqlrec.compiler.request.RequestWindows;
import sqlrec.parser.feature.FeatureFrame;

/**
 * Plans the feature windows of one {@code SELECT} for a request's rows.
 *
 * @param outer the stored rows for which they are computed instead, as another window or a join
 *     reads their values
 */
record RequestWindowPlanner(
    RequestPlanner request, FeatureWindows node, @Nullable StoredRows outer) {
  /**
   * The aggregates to which the order of their rows is nothing, beside those named {@code _CATE}.
   */
  private static final Pattern UNORDERED =
      Pattern.compile(
          "COUNT|\\$?SUM0?|AVG|MIN|MAX|(VAR|STDDEV)(IANCE|_POP|_SAMP)?|MEDIAN|ENTROPY|TOP1_RATIO|TOP|TOPN_FREQUENCY|.*_CATE(_WHERE)?");

  /** {@code rows} stands for the node's first input. */
  Operator plan(RelNode rows, ImmutableBitSet needed) {
    Planner planner = request.planner;
    PlanText text = PlanText.over(node.getInput(0));
    planner.state.explain(
        "Feature window, for each "
            + (outer == null ? "request row " : "stored row ")
            + node.windows().stream()
                .flatMap(window -> window.calls().stream())
                .map(call -> text.of(call.over()))
                .toList());
    Operator input = planner.planAll(rows);
    List<RequestWindows.Window> windows = new ArrayList<>();
    int firstCall = 0;
    for (FeatureWindows.Window window : node.windows()) {
      int first = input.schema().size() + firstCall;
      if (outer == null
          || needed.intersects(ImmutableBitSet.range(first, first + window.calls().size()))) {
        windows.add(window(window, input.schema(), firstCall));
      }
      firstCall += window.calls().size();
    }
    return new RequestWindows(
        input,
        outer == null ? -1 : outer.serialCell(),
        windows,
        Types.schemaOf(node.getRowType()),
        Planner.narrow(node, needed));
  }

  private RequestWindows.Window window(FeatureWindows.Window window, Schema input, int firstCall) {
    boolean isLong = request.isLong(window.name());
    List<RelNode> tables = node.history(window);
    List<History> histories = new ArrayList<>();
    for (RelNode table : tables) {
      boolean isInstances = window.holdsInstances() && histories.size() == tables.size() - 1;
      histories.add(history(window, table, isLong, isInstances));
    }
    if (outer != null && !(outer.precedeRequest(timeOf(window)) && isLookingBack(window))) {
      request.mayLookAhead(StoredRows.tableOf(node));
    }
    Map<FrameCalls.Reading, List<Integer>> alike = new LinkedHashMap<>();
    for (int i = 0; i < window.calls().size(); i++) {
      FeatureWindows.Call call = window.calls().get(i);
      boolean interleaves =
          tables.size() > 1 && !UNORDERED.matcher(call.over().getOperator().getName()).matches();
      alike
          .computeIfAbsent(
              new FrameCalls.Reading(
                  call.frame(), call.timeless(), interleaves, isAmongPeers(call)),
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
        window.holdsInstances(),
        frames);
  }

  private History history(
      FeatureWindows.Window window, RelNode table, boolean isLong, boolean isInstances) {
    String name = window.name().isEmpty() ? "a window" : "window `" + window.name() + "`";
    List<RexNode> operands = Rewrites.identity(table);
    StoredRows rows = new StoredRows(request, table, operands, name);
    for (int operand = 0; operand <= window.keyCount(); operand++) {
      if (!IndexKeys.canFind(table, operands.get(operand))) {
        throw Unservable.because(
            "the %s of %s must be made of the columns of `%s` and built-in functions alone, and be no array, map or row, so that an index can find its rows"
                .formatted(
                    operand < window.keyCount() ? "PARTITION BY" : "ORDER BY",
                    name,
                    StoredRows.tableOf(table).definition().displayName()));
      }
    }
    if (isLong && !rows.isStable()) {
      throw Unservable.because(
          "long_windows cannot pre-aggregate "
              + name
              + ": it reads a joined column, another window's value, a variable, the clock, a random value or a function that is not built in");
    }
    IndexKeys index =
        new IndexKeys(
            table, operands.subList(0, window.keyCount()), operands.get(window.keyCount()));
    Reach reach =
        window.calls().stream()
            .map(call -> reach(call.frame(), rows.filters(), name))
            .reduce(Reach::widenedTo)
            .orElseThrow();
    return rows.history(
        index,
        IntStream.range(0, window.keyCount()).boxed().toList(),
        outer == null
            ? reach
            : outer.beyond(reach, timeOf(window), isInstances ? index.arrangement : null, name),
        !isInstances || outer != null,
        isLookingBack(window));
  }

  /** The stored column that is the time of the asking rows, or -1. */
  private int timeOf(FeatureWindows.Window window) {
    RelNode rows = node.getInput(0);
    return StoredRows.columnOf(
        rows, RexInputRef.of(window.operands().get(window.keyCount()), rows.getRowType()));
  }

  /**
   * Whether a row sees only rows that are earlier by the time column, or that tie and came first.
   */
  private boolean isLookingBack(FeatureWindows.Window window) {
    return window.calls().stream()
        .noneMatch(call -> call.timeless() == FeatureWindows.Timeless.FIRST || isAmongPeers(call));
  }

  private boolean isAmongPeers(FeatureWindows.Call call) {
    return outer != null
        && call.timeless() != FeatureWindows.Timeless.LEFT_OUT
        && !call.frame().countsRows();
  }

  /** The rows that a request of the present time can have in its frame. */
  private static Reach reach(FeatureFrame frame, boolean filters, String name) {
    if (!frame.countsRows() && frame.start() != FeatureFrame.UNBOUNDED) {
      return Reach.age(frame.start());
    }
    if (frame.kept() == FeatureFrame.UNBOUNDED || (!frame.countsRows() && frame.end() > 0)) {
      return Reach.all(name + " is unbounded");
    }
    return filters || frame.excludesCurrentTime()
        ? Reach.all(
            name
                + " counts rows, and passes over any number of others; ROWS_RANGE with MAXSIZE would bound it")
        : Reach.newest(frame.skipped() + frame.kept());
  }
}
