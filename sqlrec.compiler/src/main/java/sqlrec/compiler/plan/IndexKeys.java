package sqlrec.compiler.plan;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Schema;
import sqlrec.compiler.analysis.PackFunction;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.event.Arrangement;
import sqlrec.compiler.event.ComputedKeys;
import sqlrec.compiler.event.Reach;
import sqlrec.compiler.operator.SlotScan;
import sqlrec.parser.event.IndexOrder;

/** The index that finds the stored rows behind a node, by some expressions on that node. */
final class IndexKeys {
  private final RelNode scan;
  private final Schema columns;
  private final List<RexNode> keys;
  private final @Nullable RexNode time;

  final Arrangement arrangement;

  /** For each key of the index, which of the given ones it is. */
  final List<Integer> keyOrder;

  /** Each key and the time must pass {@link #canFind}. */
  IndexKeys(RelNode rel, List<RexNode> keys, @Nullable RexNode time) {
    this.scan = scanOf(rel);
    this.columns = StoredRows.tableOf(rel).definition().schema();
    this.keys = keys.stream().map(key -> Objects.requireNonNull(onTable(rel, key))).toList();
    this.time = time == null ? null : onTable(rel, time);
    List<Integer> plain = this.keys.stream().map(key -> StoredRows.columnOf(scan, key)).toList();
    int timeColumn = timeColumn();
    boolean isPlain =
        !plain.contains(-1)
            && plain.stream().distinct().count() == plain.size()
            && (time == null || timeColumn >= 0);
    List<Integer> given = IntStream.range(0, keys.size()).boxed().toList();
    this.keyOrder =
        isPlain ? given.stream().sorted(Comparator.comparing(plain::get)).toList() : given;
    this.arrangement =
        isPlain
            ? Arrangement.of(new IndexOrder(plain, timeColumn))
            : new Arrangement(new IndexOrder(keySources(timeColumn), timeColumn), computed());
  }

  /** Whether an expression's value is a key that a stored row decides alone, and for good. */
  static boolean canFind(RelNode rel, RexNode expression) {
    RexNode stored = onTable(rel, expression);
    return stored != null
        && StoredRows.isStable(stored)
        && IndexOrder.isKey(Types.of(stored.getType()));
  }

  /**
   * The rows that the table must keep. The newest rows of a computed key are among the newest of
   * the columns that it is made from.
   */
  Reach keeping(Reach reach, String user) {
    if (arrangement.computed() == null || reach.ttl().isForever()) {
      return reach;
    }
    if (time != null && arrangement.order().time() < 0) {
      return Reach.all("the time of " + user + " is no TIMESTAMP or BIGINT column");
    }
    return reach.isAge() || arrangement.order().keys().equals(Rewrites.fieldsOf(keys).asList())
        ? reach
        : Reach.all(user + " counts rows by a key that is made from the time or a nested column");
  }

  private int timeColumn() {
    int column = time == null ? -1 : StoredRows.columnOf(scan, time);
    return column >= 0 && IndexOrder.isTime(columns.type(column)) ? column : -1;
  }

  private List<Integer> keySources(int timeColumn) {
    return Rewrites.fieldsOf(keys).asList().stream()
        .filter(column -> column != timeColumn && IndexOrder.isKey(columns.type(column)))
        .toList();
  }

  private ComputedKeys computed() {
    List<RexNode> all = new ArrayList<>(keys);
    if (time != null) {
      all.add(time);
    }
    List<Object> identity = new ArrayList<>();
    for (RexNode expression : all) {
      identity.add(expression.toString());
      addFunctions(expression, identity);
    }
    RelNode rows = new Prebuilt(scan, needed -> new SlotScan(0, Planner.narrow(scan, needed)));
    return new ComputedKeys(
        Planner.plan(RelRoot.of(Rewrites.project(rows, all), SqlKind.SELECT), true),
        keys.size(),
        identity,
        all.stream().map(PlanText.over(scan)::of).collect(joining(", ")));
  }

  private static void addFunctions(RexNode expression, List<Object> functions) {
    if (expression instanceof RexCall call) {
      if (call.getOperator() instanceof PackFunction pack) {
        functions.add(pack.function());
      }
      call.getOperands().forEach(operand -> addFunctions(operand, functions));
    }
  }

  private static RelNode scanOf(RelNode rel) {
    return rel.getInputs().isEmpty() ? rel : scanOf(rel.getInput(0));
  }

  /** The expression on the table's own columns; null if it reads a join's or a window's. */
  private static @Nullable RexNode onTable(RelNode rel, RexNode expression) {
    if (rel.getInputs().isEmpty()) {
      return Rewrites.substitute(expression, field -> RexInputRef.of(field, rel.getRowType()));
    }
    if (rel instanceof Project project) {
      return onTable(
          project.getInput(), Rewrites.substitute(expression, project.getProjects()::get));
    }
    int width = rel.getInput(0).getRowType().getFieldCount();
    return Rewrites.fieldsOf(List.of(expression)).length() <= width
        ? onTable(rel.getInput(0), expression)
        : null;
  }
}
