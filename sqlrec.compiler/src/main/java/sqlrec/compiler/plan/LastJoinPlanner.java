package sqlrec.compiler.plan;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.analysis.feature.LastJoin;
import sqlrec.compiler.expression.KernelCompiler;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.join.JoinKeys;
import sqlrec.compiler.operator.join.JoinSides;
import sqlrec.compiler.operator.join.LastMatchJoin;
import sqlrec.compiler.operator.join.LastOfEach;
import sqlrec.compiler.operator.order.RowOrder;
import sqlrec.compiler.query.TableAccess;

/** Plans one {@code LAST JOIN}: by lookups where a store has the key, and else by sorting. */
final class LastJoinPlanner {
  private final Planner planner;
  private final LastJoin join;
  private final RexBuilder builder;
  private final int leftWidth;

  /** Each side's fields, and then what is computed from them. */
  private final List<RexNode> leftFields;

  private final List<RexNode> rightFields;

  /** The part of the condition that nothing has taken care of yet. */
  private final List<RexNode> rest = new ArrayList<>();

  LastJoinPlanner(Planner planner, LastJoin join) {
    this.planner = planner;
    this.join = join;
    this.builder = join.getCluster().getRexBuilder();
    this.leftWidth = join.getLeft().getRowType().getFieldCount();
    this.leftFields = Rewrites.identity(join.getLeft());
    this.rightFields = Rewrites.identity(join.getRight());
    rest.addAll(RelOptUtil.conjunctions(join.condition()));
  }

  Operator plan(ImmutableBitSet needed) {
    List<Equality> equalities = Equality.across(rest, leftWidth);
    int key = primaryKey(join.getRight());
    return key >= 0 && equalities.stream().anyMatch(equality -> equality.isOn(leftWidth + key))
        ? byLookup(needed)
        : bySorting(equalities, needed);
  }

  /** The field by which the rows can be looked up in a store, or -1. */
  static int primaryKey(RelNode rel) {
    if (rel instanceof Filter filter) {
      return primaryKey(filter.getInput());
    }
    if (rel instanceof Project project) {
      int key = primaryKey(project.getInput());
      return key < 0
          ? -1
          : project.getProjects().indexOf(RexInputRef.of(key, project.getInput().getRowType()));
    }
    TableAccess stored = Pushdown.storedTable(rel);
    return stored != null && stored.canLookUp() ? stored.definition().keyColumn() : -1;
  }

  /** Numbers the left rows, joins them with all their matches, and keeps the last of each. */
  private Operator byLookup(ImmutableBitSet needed) {
    leftFields.add(
        builder.makeOver(
            builder.getTypeFactory().createSqlType(SqlTypeName.BIGINT),
            SqlStdOperatorTable.ROW_NUMBER,
            List.of(),
            List.of(),
            ImmutableList.of(),
            RexWindowBounds.UNBOUNDED_PRECEDING,
            RexWindowBounds.CURRENT_ROW,
            true,
            true,
            false,
            false,
            false));
    RelNode pairs =
        LogicalJoin.create(
            Rewrites.project(join.getLeft(), leftFields),
            join.getRight(),
            List.of(),
            RexUtil.shift(join.condition(), leftWidth, 1),
            Set.of(),
            JoinRelType.LEFT);
    List<RexNode> fields = Rewrites.identity(pairs);
    int width = join.getRowType().getFieldCount();
    fields.add(fields.remove(leftWidth));
    join.order().forEach(key -> fields.add(RexUtil.shift(key.expression(), leftWidth + 1)));
    RelNode keyed = Pushdown.optimize(Rewrites.project(pairs, Pushdown.retyped(fields, pairs)));
    ImmutableBitSet read = needed.union(ImmutableBitSet.range(width, fields.size()));
    List<RowOrder.Key> order =
        new ArrayList<>(List.of(new RowOrder.Key(read.indexOf(width), false, true)));
    for (LastJoin.Key key : join.order()) {
      order.add(new RowOrder.Key(read.indexOf(width + order.size()), key.descending(), true));
    }
    planner.state.explain("Last match" + shownOrder());
    return new LastOfEach(
        planner.plan(keyed, read, Planner.ALL_ROWS),
        new RowOrder(order),
        Planner.narrow(join, read, needed));
  }

  private Operator bySorting(List<Equality> equalities, ImmutableBitSet needed) {
    planner.state.explain(
        "Last join"
            + shownOrder()
            + " on "
            + PlanText.across(join.getLeft(), join.getRight()).of(join.condition()));
    List<Integer> leftKeys = new ArrayList<>();
    List<Integer> rightKeys = new ArrayList<>();
    BitSet nullMatchesNull = new BitSet();
    for (Equality equality : equalities) {
      DataType common =
          Types.common(
              equality.left().getType(), equality.right().getType(), builder.getTypeFactory());
      nullMatchesNull.set(leftKeys.size(), equality.nullMatchesNull());
      leftKeys.add(indexIn(leftFields, Rewrites.as(equality.left(), common, builder)));
      rightKeys.add(indexIn(rightFields, Rewrites.as(onRight(equality.right()), common, builder)));
      rest.remove(equality.conjunct());
    }
    List<RexNode> filters =
        Pushdown.take(rest, leftWidth, Integer.MAX_VALUE).stream().map(this::onRight).toList();
    List<LastMatchJoin.Bound> bounds = takeBounds();
    List<Integer> orderKeys =
        join.order().stream().map(key -> indexIn(rightFields, key.expression())).toList();
    ImmutableBitSet tested = Rewrites.fieldsOf(rest);
    ImmutableBitSet left =
        onLeft(needed.union(tested))
            .union(ImmutableBitSet.of(leftKeys))
            .union(ImmutableBitSet.of(bounds.stream().map(LastMatchJoin.Bound::column).toList()));
    ImmutableBitSet right =
        onRight(needed.union(tested))
            .union(ImmutableBitSet.of(rightKeys))
            .union(ImmutableBitSet.of(orderKeys));
    List<RowOrder.Key> order = new ArrayList<>();
    for (LastJoin.Key key : join.order()) {
      order.add(
          new RowOrder.Key(right.indexOf(orderKeys.get(order.size())), key.descending(), true));
    }
    RelNode filtered = Rewrites.filter(join.getRight(), Pushdown.retyped(filters, join.getRight()));
    return new LastMatchJoin(
        side(join.getLeft(), leftFields, left),
        side(filtered, rightFields, right),
        new JoinKeys(
            leftKeys.stream().mapToInt(left::indexOf).toArray(),
            rightKeys.stream().mapToInt(right::indexOf).toArray(),
            nullMatchesNull),
        new RowOrder(order),
        bounds.stream()
            .map(
                bound ->
                    new LastMatchJoin.Bound(
                        left.indexOf(bound.column()), bound.isUpper(), bound.isInclusive()))
            .toList(),
        rest.isEmpty()
            ? null
            : new JoinSides.Condition(
                pick(tested, left, right),
                KernelCompiler.filter(
                    Rewrites.and(rest, builder), planner.scope(join, tested::indexOf))),
        pick(needed, left, right));
  }

  /** Takes the comparisons of the first sort key with the left row; their columns are fields. */
  private List<LastMatchJoin.Bound> takeBounds() {
    List<LastMatchJoin.Bound> bounds = new ArrayList<>();
    if (join.order().isEmpty() || join.order().getFirst().descending()) {
      return bounds;
    }
    RexNode time = RexUtil.shift(join.order().getFirst().expression(), leftWidth);
    for (RexNode conjunct : List.copyOf(rest)) {
      if (!conjunct.isA(SqlKind.ORDER_COMPARISON) || !RexUtil.isDeterministic(conjunct)) {
        continue;
      }
      List<RexNode> sides = ((RexCall) conjunct).getOperands();
      boolean timeIsFirst = sides.getFirst().equals(time);
      RexNode limit = timeIsFirst ? sides.getLast() : sides.getFirst();
      if (sides.contains(time) && Equality.reads(limit, 0, leftWidth) && onOneScale(time, limit)) {
        SqlKind kind = timeIsFirst ? conjunct.getKind() : conjunct.getKind().reverse();
        bounds.add(
            new LastMatchJoin.Bound(
                indexIn(leftFields, limit),
                kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL,
                kind == SqlKind.LESS_THAN_OR_EQUAL || kind == SqlKind.GREATER_THAN_OR_EQUAL));
        rest.remove(conjunct);
      }
    }
    return bounds;
  }

  private static boolean onOneScale(RexNode one, RexNode other) {
    TypeKind kind = Types.of(one.getType()).kind();
    TypeKind otherKind = Types.of(other.getType()).kind();
    return kind.storage() == TypeKind.Storage.LONG
        && (kind == otherKind || (kind.isInteger() && otherKind.isInteger()));
  }

  private Operator side(RelNode rel, List<RexNode> fields, ImmutableBitSet read) {
    boolean computes = fields.size() > rel.getRowType().getFieldCount();
    return planner.plan(
        computes ? Rewrites.project(rel, Pushdown.retyped(fields, rel)) : rel,
        read,
        Planner.ALL_ROWS);
  }

  private JoinSides pick(ImmutableBitSet wanted, ImmutableBitSet left, ImmutableBitSet right) {
    return new JoinSides(
        Planner.narrow(join.getLeft(), left, onLeft(wanted)),
        Planner.narrow(join.getRight(), right, onRight(wanted)),
        Types.schemaOf(join.getRowType(), wanted));
  }

  private String shownOrder() {
    PlanText text = PlanText.over(join.getRight());
    return join.order().isEmpty()
        ? ""
        : " by "
            + join.order().stream()
                .map(key -> text.of(key.expression()) + (key.descending() ? " DESC" : ""))
                .toList();
  }

  private RexNode onRight(RexNode expression) {
    return RexUtil.shift(expression, -leftWidth);
  }

  private ImmutableBitSet onRight(ImmutableBitSet fields) {
    return fields.except(ImmutableBitSet.range(leftWidth)).shift(-leftWidth);
  }

  private ImmutableBitSet onLeft(ImmutableBitSet fields) {
    return fields.intersect(ImmutableBitSet.range(leftWidth));
  }

  private static int indexIn(List<RexNode> expressions, RexNode expression) {
    if (!expressions.contains(expression)) {
      expressions.add(expression);
    }
    return expressions.indexOf(expression);
  }
}
