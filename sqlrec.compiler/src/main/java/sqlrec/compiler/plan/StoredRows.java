package sqlrec.compiler.plan;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.compiler.analysis.PackFunction;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.analysis.feature.FeatureWindows;
import sqlrec.compiler.analysis.feature.LastJoin;
import sqlrec.compiler.event.Arrangement;
import sqlrec.compiler.event.Reach;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.query.TableAccess;
import sqlrec.compiler.request.Fed;
import sqlrec.compiler.request.History;

/** Plans expressions on the stored rows behind one table of a window, or a join's right side. */
final class StoredRows {
  private final RequestPlanner request;
  private final RelNode rel;
  private final String user;
  private final int fedCell;
  private final RelNode computed;
  private boolean filters;
  private boolean isStable = true;
  private int serialCell = -1;

  /** Which rows are read. The windows and joins that are computed for them start from there. */
  private @Nullable Reading reading;

  private record Reading(Arrangement arrangement, Reach reach, boolean isLookingBack) {}

  /** {@code user} names the window or the join in errors. */
  StoredRows(RequestPlanner request, RelNode rel, List<RexNode> expressions, String user) {
    this.request = request;
    this.rel = rel;
    this.user = user;
    this.fedCell = request.planner.state.newCell();
    try {
      this.computed = overFedRows(rel, expressions, List.of());
    } catch (SqlRecException refusal) {
      throw refusal.within(user);
    }
  }

  /** The table whose rows become those of a node. */
  static TableAccess tableOf(RelNode rel) {
    if (rel instanceof Aggregate
        || rel instanceof SetOp
        || (rel.getInputs().isEmpty() && Pushdown.storedTable(rel) == null)) {
      throw Unservable.clause(rel);
    }
    return rel.getInputs().isEmpty()
        ? requireNonNull(Pushdown.storedTable(rel))
        : tableOf(rel.getInput(0));
  }

  /** The column of that table whose values an expression on a node passes on, or -1. */
  static int columnOf(RelNode rel, RexNode expression) {
    if (expression instanceof RexCall cast && cast.getKind() == SqlKind.CAST) {
      return keepsValues(cast) ? columnOf(rel, cast.getOperands().getFirst()) : -1;
    }
    if (!(expression instanceof RexInputRef ref)) {
      return -1;
    }
    if (rel instanceof Project project) {
      return columnOf(project.getInput(), project.getProjects().get(ref.getIndex()));
    }
    if (rel.getInputs().isEmpty()) {
      return ref.getIndex();
    }
    return ref.getIndex() < rel.getInput(0).getRowType().getFieldCount()
        ? columnOf(rel.getInput(0), ref)
        : -1;
  }

  /** Whether equal values of two types are the same key, and unequal ones are in the same order. */
  static boolean areAlike(RexNode one, RexNode other) {
    DataType type = Types.of(one.getType());
    DataType otherType = Types.of(other.getType());
    return type.equals(otherType) || (type.kind().isInteger() && otherType.kind().isInteger());
  }

  int serialCell() {
    return serialCell;
  }

  boolean filters() {
    return filters;
  }

  /** Whether a stored row gives the same values for every request, so that they can be kept. */
  boolean isStable() {
    return isStable;
  }

  /**
   * Plans the reading.
   *
   * @param askingKeys for each key that the index was given, where it is in the rows that ask
   * @param meetsOwnRow whether the request's row counts as stored, if this is the main table
   * @param isLookingBack whether the request's row comes after all that are read, in any window by
   *     the same time
   */
  History history(
      IndexKeys index,
      List<Integer> askingKeys,
      Reach reach,
      boolean meetsOwnRow,
      boolean isLookingBack) {
    TableAccess table = tableOf(rel);
    table.checkUsable();
    if (table.events() == null) {
      throw Unservable.because(
          user
              + " needs an index on `"
              + table.definition().displayName()
              + "`, which is no event table: it has a PRIMARY KEY, or is in a store and was created without INDEX");
    }
    reading = new Reading(index.arrangement, reach, isLookingBack);
    Planner planner = request.planner;
    Operator plan = planner.state.withoutPrefetch(() -> planner.planAll(computed));
    return new History(
        request.index(table, index.arrangement, index.keeping(reach, user)),
        index.arrangement,
        index.keyOrder.stream().map(askingKeys::get).toList(),
        fedCell,
        plan,
        filters,
        meetsOwnRow && table.equals(request.main) ? request.ownRowCell : -1,
        serialCell);
  }

  /**
   * The reach of a window or a join that is computed for each of these rows.
   *
   * @param time the column of these rows from which it measures, or -1
   * @param sameRows its arrangement, if it reads the rows before these in their own table
   */
  Reach beyond(Reach inner, int time, @Nullable Arrangement sameRows, String innerUser) {
    Reading own = requireNonNull(reading);
    boolean addsUp =
        inner.isAge()
            ? own.reach().isAge() && time >= 0 && time == own.arrangement().order().time()
            : inner.isCount() && own.reach().isCount() && own.arrangement().equals(sameRows);
    if (addsUp) {
      return inner.plus(own.reach().ttl().millis(), own.reach().ttl().rows());
    }
    return inner.ttl().isForever()
        ? inner
        : Reach.all(innerUser + " looks back from each row that " + user + " reads");
  }

  /** Whether the request's row is after each of these, in a window by this column. */
  boolean precedeRequest(int time) {
    Reading own = requireNonNull(reading);
    return own.isLookingBack() && time >= 0 && time == own.arrangement().order().time();
  }

  /** Leaves out the joins and windows whose columns nothing reads: they change no row. */
  private RelNode overFedRows(RelNode node, List<RexNode> expressions, List<RexNode> conditions) {
    List<RexNode> all = Stream.concat(expressions.stream(), conditions.stream()).toList();
    boolean readsFirstInputOnly =
        !node.getInputs().isEmpty()
            && Rewrites.fieldsOf(all).length() <= node.getInput(0).getRowType().getFieldCount();
    return switch (node) {
      case TableScan scan -> {
        isStable &= all.stream().allMatch(StoredRows::isStable);
        yield over(new Prebuilt(scan, needed -> fed(scan, needed)), expressions, conditions);
      }
      case Project project ->
          overFedRows(project.getInput(), below(project, expressions), below(project, conditions));
      case Filter filter -> {
        filters = true;
        yield overFedRows(
            filter.getInput(),
            expressions,
            Stream.concat(Stream.of(filter.getCondition()), conditions.stream()).toList());
      }
      case LastJoin _, FeatureWindows _ when readsFirstInputOnly ->
          overFedRows(node.getInput(0), expressions, conditions);
      case LastJoin join -> {
        isStable = false;
        RelNode left = overFedRows(join.getLeft(), Rewrites.identity(join.getLeft()), List.of());
        yield over(
            new RequestJoinPlanner(request, join, this).withStored(left), expressions, conditions);
      }
      case Join join when RequestPlanner.isLookup(join) -> {
        boolean isInner = !join.getJoinType().generatesNullsOnRight();
        if (readsFirstInputOnly && !isInner) {
          yield overFedRows(join.getLeft(), expressions, conditions);
        }
        isStable = false;
        filters |= isInner;
        RelNode left = overFedRows(join.getLeft(), Rewrites.identity(join.getLeft()), List.of());
        yield over(
            join.copy(join.getTraitSet(), List.of(left, join.getRight())), expressions, conditions);
      }
      case FeatureWindows windows -> {
        isStable = false;
        serialCell = serialCell < 0 ? request.planner.state.newCell() : serialCell;
        RelNode below = windows.getInput(0);
        RelNode rows = overFedRows(below, Rewrites.identity(below), List.of());
        RequestWindowPlanner planner = new RequestWindowPlanner(request, windows, this);
        yield over(
            new Prebuilt(windows, needed -> planner.plan(rows, needed)), expressions, conditions);
      }
      default -> throw Unservable.clause(node);
    };
  }

  private Operator fed(RelNode scan, ImmutableBitSet needed) {
    Narrowing columns = Planner.narrow(scan, needed);
    request.planner.state.explain(
        "Index of " + tableOf(scan).definition().displayName() + " " + columns.schema().names());
    return new Fed(fedCell, columns);
  }

  private static RelNode over(RelNode input, List<RexNode> expressions, List<RexNode> conditions) {
    return Rewrites.project(
        Rewrites.filter(input, Pushdown.retyped(conditions, input)),
        Pushdown.retyped(expressions, input));
  }

  private static List<RexNode> below(Project project, List<RexNode> expressions) {
    return expressions.stream()
        .map(expression -> Rewrites.substitute(expression, project.getProjects()::get))
        .toList();
  }

  private static boolean keepsValues(RexCall cast) {
    boolean cutsText =
        SqlTypeUtil.isCharacter(cast.getType()) && cast.getType().getPrecision() >= 0;
    return !cutsText && areAlike(cast, cast.getOperands().getFirst());
  }

  static boolean isStable(RexNode expression) {
    return !(expression instanceof RexCall call)
        || (call.getOperator().isDeterministic()
            && !call.getOperator().isDynamicFunction()
            && !(call.getOperator() instanceof SubqueryOperator)
            && !(call.getOperator() instanceof PackFunction pack && mayReadRequest(pack, call))
            && call.getOperands().stream().allMatch(StoredRows::isStable));
  }

  /** Any function is handed the request's variables and time. Of our own, only these look. */
  private static boolean mayReadRequest(PackFunction function, RexCall call) {
    return !(function.isBuiltIn(function.getName()) || function.isOfDialect())
        || call.getOperands().isEmpty()
        || List.of("get", "get_or_default").contains(function.getName());
  }
}
