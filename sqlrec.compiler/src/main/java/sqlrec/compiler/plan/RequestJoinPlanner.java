package sqlrec.compiler.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Schema;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.analysis.feature.FeatureWindows;
import sqlrec.compiler.analysis.feature.LastJoin;
import sqlrec.compiler.event.Reach;
import sqlrec.compiler.expression.Constant;
import sqlrec.compiler.expression.KernelCompiler;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.order.RowOrder;
import sqlrec.compiler.request.IndexedLastJoin;
import sqlrec.parser.event.IndexOrder;

/** Plans one {@code LAST JOIN} of a deployment, so that it scans no table. */
final class RequestJoinPlanner {
  private static final String USER = "LAST JOIN";

  private final RequestPlanner request;
  private final LastJoin join;
  private final @Nullable StoredRows outer;
  private final RelNode right;
  private final int leftWidth;
  private final List<RexNode> rest;

  /** A comparison of the right row's time with a {@code limit} from the left row. */
  private record TimeBound(RexNode limit, boolean isUpper) {}

  /** {@code outer} is null unless the left rows are stored ones. */
  RequestJoinPlanner(RequestPlanner request, LastJoin join, @Nullable StoredRows outer) {
    this.request = request;
    this.join = join;
    this.outer = outer;
    this.right = join.getRight();
    this.leftWidth = join.getLeft().getRowType().getFieldCount();
    this.rest = new ArrayList<>(RelOptUtil.conjunctions(join.condition()));
  }

  /** The join, with the request's rows on its left. */
  RelNode with(RelNode left) {
    return joinsRequestToItself()
        ? join.copy(join.getTraitSet(), List.of(left, request.served(right)))
        : withStored(left);
  }

  /** The join, with any rows on its left. */
  RelNode withStored(RelNode left) {
    return RequestPlanner.isByPrimaryKey(left, right, join.condition())
        ? join.copy(join.getTraitSet(), List.of(left, right))
        : new Prebuilt(join, needed -> throughIndex(left, needed));
  }

  /**
   * Whether both sides are features of the main table, joined on columns that both pass on. The
   * last match of a row that was just inserted is then that row.
   */
  private boolean joinsRequestToItself() {
    List<Equality> equalities = Equality.across(rest, leftWidth);
    return StoredRows.tableOf(right).equals(request.main)
        && join.order().isEmpty()
        && keepsEveryRow(right)
        && equalities.size() == rest.size()
        && equalities.stream()
            .allMatch(
                equality -> {
                  int column = StoredRows.columnOf(join.getLeft(), equality.left());
                  return column >= 0
                      && column == StoredRows.columnOf(right, onRight(equality.right()));
                });
  }

  private static boolean keepsEveryRow(RelNode rel) {
    return rel instanceof TableScan
        || ((rel instanceof Project || rel instanceof FeatureWindows || rel instanceof LastJoin)
            && keepsEveryRow(rel.getInput(0)));
  }

  private Operator throughIndex(RelNode left, ImmutableBitSet needed) {
    Planner planner = request.planner;
    planner.state.explain(
        "Last join through an index, on "
            + PlanText.across(join.getLeft(), right).of(join.condition()));
    List<RexNode> leftFields = Rewrites.identity(join.getLeft());
    List<RexNode> rightFields = Rewrites.identity(right);
    Map<RexNode, Integer> keys = takeKeys(leftFields);
    int time = timeColumn(StoredRows.tableOf(right).definition().schema());
    List<TimeBound> timeBounds = time < 0 ? List.of() : bounds(time);
    List<IndexedLastJoin.Bound> bounds = new ArrayList<>();
    for (TimeBound bound : timeBounds) {
      bounds.add(new IndexedLastJoin.Bound(leftFields.size(), bound.isUpper()));
      leftFields.add(bound.limit());
    }
    List<RowOrder.Key> order = new ArrayList<>();
    for (LastJoin.Key key : time < 0 ? join.order() : List.<LastJoin.Key>of()) {
      order.add(new RowOrder.Key(rightFields.size(), key.descending(), true));
      rightFields.add(key.expression());
    }
    StoredRows rows = new StoredRows(request, right, rightFields, USER);
    IndexKeys index =
        new IndexKeys(
            right,
            List.copyOf(keys.keySet()),
            time < 0 ? null : join.order().getFirst().expression());
    Reach reach = reach(timeBounds, order.isEmpty() && !rows.filters());
    return new IndexedLastJoin(
        planner.planAll(Rewrites.project(left, Pushdown.retyped(leftFields, left))),
        leftWidth,
        rows.history(index, List.copyOf(keys.values()), reach, true, false),
        bounds,
        new RowOrder(order),
        rest.isEmpty()
            ? null
            : KernelCompiler.filter(
                Rewrites.and(rest, join.getCluster().getRexBuilder()),
                planner.scope(join, field -> field)),
        Types.schemaOf(join.getRowType()),
        Planner.narrow(join, needed));
  }

  /**
   * Takes the equalities that an index can find out of the condition, and adds their left sides. It
   * gives each right side, and where its left one is.
   */
  private Map<RexNode, Integer> takeKeys(List<RexNode> leftFields) {
    Map<RexNode, Integer> keys = new LinkedHashMap<>();
    for (Equality equality : Equality.across(rest, leftWidth)) {
      RexNode key = onRight(equality.right());
      if (!equality.nullMatchesNull()
          && IndexKeys.canFind(right, key)
          && StoredRows.areAlike(equality.left(), equality.right())
          && keys.putIfAbsent(key, leftFields.size()) == null) {
        leftFields.add(equality.left());
        rest.remove(equality.conjunct());
      }
    }
    if (keys.isEmpty() && !Equality.across(rest, leftWidth).isEmpty()) {
      throw Unservable.because(
          "the ON of LAST JOIN must have an = between values of one type, whose right one is made of the columns of its table and built-in functions alone, so that an index can find its rows");
    }
    return keys;
  }

  /**
   * {@code takesNewest} tells whether it is the newest row that passes the rest of the condition.
   */
  private Reach reach(List<TimeBound> bounds, boolean takesNewest) {
    if (takesNewest && rest.isEmpty()) {
      return Reach.newest(1);
    }
    for (TimeBound lower : bounds) {
      Reach span = lower.isUpper() ? null : span(lower.limit(), bounds);
      if (span != null) {
        return span;
      }
    }
    boolean isAsOf =
        takesNewest
            && outer == null
            && bounds.size() == rest.size()
            && bounds.stream().allMatch(TimeBound::isUpper);
    // The bias then says how many rows of a key can be too late for a request.
    return isAsOf && request.options.rowsBias() > 0
        ? Reach.newest(1)
        : Reach.all(
            "LAST JOIN may pass over any number of rows; bound its time with BETWEEN"
                + (isAsOf ? ", or set ROWS_BIAS" : ""));
  }

  /**
   * Null unless the time is from a constant before a left column up to that column, which makes the
   * join a frame of time.
   */
  private @Nullable Reach span(RexNode earliest, List<TimeBound> bounds) {
    if (!(earliest instanceof RexCall minus)
        || minus.getKind() != SqlKind.MINUS
        || minus.getOperands().getLast().getType().getSqlTypeName().getFamily()
            == SqlTypeFamily.INTERVAL_YEAR_MONTH
        || !(Constant.of(minus.getOperands().getLast()) instanceof Constant(Number distance))) {
      return null;
    }
    int now = StoredRows.columnOf(join.getLeft(), minus.getOperands().getFirst());
    if (now < 0
        || bounds.stream()
            .noneMatch(
                bound ->
                    bound.isUpper() && StoredRows.columnOf(join.getLeft(), bound.limit()) == now)) {
      return null;
    }
    Reach age = Reach.age(distance.longValue());
    return outer == null ? age : outer.beyond(age, now, null, USER);
  }

  /** The stored column by which an index can be in the join's order, or -1. */
  private int timeColumn(Schema stored) {
    if (join.order().size() != 1 || join.order().getFirst().descending()) {
      return -1;
    }
    int column = StoredRows.columnOf(right, join.order().getFirst().expression());
    return column >= 0 && IndexOrder.isTime(stored.type(column)) ? column : -1;
  }

  /** The comparisons of the time with the left row. They stay in the condition, which is exact. */
  private List<TimeBound> bounds(int time) {
    List<TimeBound> bounds = new ArrayList<>();
    for (RexNode conjunct : rest) {
      if (conjunct.isA(SqlKind.ORDER_COMPARISON) && RexUtil.isDeterministic(conjunct)) {
        List<RexNode> sides = ((RexCall) conjunct).getOperands();
        boolean limitIsLast = Equality.reads(sides.getLast(), 0, leftWidth);
        RexNode limit = limitIsLast ? sides.getLast() : sides.getFirst();
        RexNode limited = limitIsLast ? sides.getFirst() : sides.getLast();
        if (Equality.reads(limit, 0, leftWidth)
            && Equality.reads(limited, leftWidth, Integer.MAX_VALUE)
            && StoredRows.columnOf(right, onRight(limited)) == time
            && StoredRows.areAlike(limit, limited)) {
          boolean isLess =
              conjunct.getKind() == SqlKind.LESS_THAN
                  || conjunct.getKind() == SqlKind.LESS_THAN_OR_EQUAL;
          bounds.add(new TimeBound(limit, isLess == limitIsLast));
        }
      }
    }
    return bounds;
  }

  private RexNode onRight(RexNode expression) {
    return RexUtil.shift(expression, -leftWidth);
  }
}
