package sqlrec.compiler.plan;

import java.util.ArrayList;
import java.util.HashMap;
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
import org.apache.calcite.util.ImmutableBitSet;
import sqlrec.api.table.Schema;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.analysis.feature.FeatureWindows;
import sqlrec.compiler.analysis.feature.LastJoin;
import sqlrec.compiler.expression.KernelCompiler;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.RowOrder;
import sqlrec.compiler.request.IndexedLastJoin;
import sqlrec.parser.event.IndexOrder;
import sqlrec.parser.event.Ttl;

/** Plans one {@code LAST JOIN} of a deployment, so that it scans no table. */
final class RequestJoinPlanner {
  private static final String USER = "LAST JOIN";
  private static final Ttl NEWEST_ROW = new Ttl(0, 1, false);

  private final RequestPlanner request;
  private final LastJoin join;
  private final RelNode right;
  private final int leftWidth;
  private final List<RexNode> rest;

  RequestJoinPlanner(RequestPlanner request, LastJoin join) {
    this.request = request;
    this.join = join;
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
    Schema stored = StoredRows.tableOf(right).definition().schema();
    Map<Integer, Integer> keys = takeKeys(leftFields, stored);
    int time = timeColumn(stored);
    List<IndexedLastJoin.Bound> bounds = time < 0 ? List.of() : bounds(leftFields, time);
    List<RowOrder.Key> order = new ArrayList<>();
    for (LastJoin.Key key : time < 0 ? join.order() : List.<LastJoin.Key>of()) {
      order.add(new RowOrder.Key(rightFields.size(), key.descending(), true));
      rightFields.add(key.expression());
    }
    StoredRows rows = new StoredRows(request, right, rightFields, USER);
    boolean takesNewest = rest.isEmpty() && order.isEmpty() && !rows.filters();
    return new IndexedLastJoin(
        planner.planAll(Rewrites.project(left, Pushdown.retyped(leftFields, left))),
        leftWidth,
        rows.history(keys, time, takesNewest ? NEWEST_ROW : Ttl.FOREVER, true),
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

  /** Takes the equalities with stored columns out of the condition, and adds their left sides. */
  private Map<Integer, Integer> takeKeys(List<RexNode> leftFields, Schema stored) {
    Map<Integer, Integer> keys = new HashMap<>();
    for (Equality equality : Equality.across(rest, leftWidth)) {
      int column = StoredRows.columnOf(right, onRight(equality.right()));
      if (column >= 0
          && !equality.nullMatchesNull()
          && IndexOrder.isKey(stored.type(column))
          && StoredRows.areAlike(equality.left(), equality.right())
          && keys.putIfAbsent(column, leftFields.size()) == null) {
        leftFields.add(equality.left());
        rest.remove(equality.conjunct());
      }
    }
    if (keys.isEmpty() && !Equality.across(rest, leftWidth).isEmpty()) {
      throw Unservable.because(
          "the ON of LAST JOIN must have an = with a plain column of its right table, of the same type, so that an index can find its rows");
    }
    return keys;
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
  private List<IndexedLastJoin.Bound> bounds(List<RexNode> leftFields, int time) {
    List<IndexedLastJoin.Bound> bounds = new ArrayList<>();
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
          bounds.add(new IndexedLastJoin.Bound(leftFields.size(), isLess == limitIsLast));
          leftFields.add(limit);
        }
      }
    }
    return bounds;
  }

  private RexNode onRight(RexNode expression) {
    return RexUtil.shift(expression, -leftWidth);
  }
}
