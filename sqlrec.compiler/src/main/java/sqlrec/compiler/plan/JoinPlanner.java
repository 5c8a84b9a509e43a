package sqlrec.compiler.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.expression.KernelCompiler;
import sqlrec.compiler.operator.KeyFetch;
import sqlrec.compiler.operator.MatchSource;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.join.DistinctKeys;
import sqlrec.compiler.operator.join.HashJoin;
import sqlrec.compiler.operator.join.JoinKeys;
import sqlrec.compiler.operator.join.JoinSides;
import sqlrec.compiler.operator.join.LateralJoin;
import sqlrec.compiler.operator.join.LookupJoin;
import sqlrec.compiler.operator.join.ScanFetch;
import sqlrec.compiler.query.TableAccess;

/** Plans joins, and the filters that run as joins: those on a primary key or on an outer row. */
final class JoinPlanner {
  private final Planner planner;

  JoinPlanner(Planner planner) {
    this.planner = planner;
  }

  Operator join(Join join, ImmutableBitSet needed, long limit) {
    JoinRelType type = join.getJoinType();
    if (type != JoinRelType.INNER
        && type != JoinRelType.LEFT
        && type != JoinRelType.RIGHT
        && type != JoinRelType.FULL) {
      throw new SqlRecException(ErrorCode.UNSUPPORTED, type + " joins are not supported");
    }
    List<RexNode> on = RelOptUtil.conjunctions(join.getCondition());
    String grounds = JoinChoice.grounds(join);
    if (grounds != null) {
      planner.state.explain("By cost: " + grounds, "estimated");
    }
    TableAccess stored = Pushdown.storedTable(join.getRight());
    boolean isHash = JoinChoice.isHash(join);
    if (!isHash && stored != null && !type.generatesNullsOnLeft() && JoinChoice.isEqui(join)) {
      boolean mayBeMoved = grounds != null || JoinReordering.isReordered(join);
      return lookupJoin(
          new Sides(join.getLeft(), Degradable.unmarked(join.getRight()), on),
          stored,
          type == JoinRelType.LEFT,
          mayBeMoved ? Degradable.is(join.getRight()) : Degradable.mayBe(stored),
          needed,
          limit);
    }
    if (!isHash && type == JoinRelType.INNER && isBetterSwapped(join)) {
      return planner.plan(swapped(join), needed, limit);
    }
    return hashJoin(new Sides(join.getLeft(), join.getRight(), on), type, needed);
  }

  /** Whether a join may run as a lookup, and so have a row order and the row cache. */
  static boolean mayLookUp(Join join) {
    return looksUpRight(join) || (join.getJoinType() == JoinRelType.INNER && isBetterSwapped(join));
  }

  static boolean looksUpRight(Join join) {
    return Pushdown.storedTable(join.getRight()) != null
        && !join.getJoinType().generatesNullsOnLeft();
  }

  /** A stored table on the left, joined by its key, is looked up and not scanned. */
  private static boolean isBetterSwapped(Join join) {
    TableAccess stored = Pushdown.storedTable(join.getLeft());
    int width = join.getLeft().getRowType().getFieldCount();
    return stored != null
        && stored.canLookUp()
        && Equality.across(RelOptUtil.conjunctions(join.getCondition()), width).stream()
            .anyMatch(equality -> equality.reversed().isOn(stored.definition().keyColumn()));
  }

  static RelNode swapped(Join join) {
    int leftWidth = join.getLeft().getRowType().getFieldCount();
    int rightWidth = join.getRight().getRowType().getFieldCount();
    List<RexNode> fields =
        join.getRowType().getFieldList().stream()
            .<RexNode>map(
                field ->
                    new RexInputRef(
                        field.getIndex() < leftWidth
                            ? field.getIndex() + rightWidth
                            : field.getIndex() - leftWidth,
                        field.getType()))
            .toList();
    return Rewrites.project(
        join.copy(
            join.getTraitSet(),
            Rewrites.substitute(join.getCondition(), fields::get),
            join.getRight(),
            join.getLeft(),
            JoinRelType.INNER,
            false),
        fields);
  }

  private Operator hashJoin(Sides sides, JoinRelType type, ImmutableBitSet needed) {
    planner.state.explain(
        (sides.equalities.isEmpty() ? "Nested-loop join, " : "Hash join, ")
            + type.lowerName
            + sides.shown(" on "));
    JoinKeys keys = sides.useEqualities(needed);
    boolean rightIsFixed = planner.isRepeated() && OuterColumn.in(sides.right.extended()).isEmpty();
    return new HashJoin(
        sides.left.plan(),
        sides.right.plan(),
        keys,
        sides.condition(),
        type.generatesNullsOnRight(),
        type.generatesNullsOnLeft(),
        sides.pick(needed),
        rightIsFixed ? planner.state.newCell() : -1);
  }

  private Operator lookupJoin(
      Sides sides,
      TableAccess table,
      boolean keepsLeft,
      boolean mayDegrade,
      ImmutableBitSet needed,
      long limit) {
    String name =
        table.definition().displayName() + (keepsLeft ? ", left" : "") + sides.shown(" on ");
    Equality onKey =
        table.canLookUp()
            ? sides.equalities.stream()
                .filter(equality -> equality.isOn(sides.leftWidth + table.definition().keyColumn()))
                .findFirst()
                .orElse(null)
            : null;
    MatchSource source;
    if (onKey == null) {
      planner.state.explain("Join by a scan of " + name);
      JoinKeys keys = sides.useEqualities(needed);
      Pushdown.take(new ArrayList<>(sides.rest), sides.leftWidth, Integer.MAX_VALUE)
          .forEach(
              own ->
                  planner.storeFilters.offer(
                      sides.right.rel, RexUtil.shift(own, -sides.leftWidth)));
      Operator left =
          planner.storeFilters.offerKeys(
              sides.left.plan(),
              keys.leftColumns(),
              sides.right.rel,
              sides.equalities,
              sides.leftWidth);
      source = new ScanFetch(left, sides.right.plan(), keys, mayDegrade);
    } else {
      planner.state.explain("Key lookup join with " + name, "compiled; keys pushed to the store");
      planner.stores.explainLookup(table, null);
      if (onKey.isExact()) {
        sides.rest.remove(onKey.conjunct());
      }
      int key = sides.left.fieldFor(withoutWidening(onKey.left()));
      sides.require(needed);
      sides.right.requireAll();
      source =
          planner.state.fetch(
              sides.left::plan,
              sides.left.fields.indexOf(key),
              table,
              !OuterColumn.in(sides.left.extended()).isEmpty());
    }
    return new LookupJoin(source, sides.condition(), keepsLeft, sides.pick(needed), limit);
  }

  /** The lookup converts keys itself, and takes one that does not convert as no match. */
  private static RexNode withoutWidening(RexNode key) {
    RexNode bare = key.getKind() == SqlKind.CAST ? ((RexCall) key).getOperands().getFirst() : key;
    return SqlTypeUtil.isIntType(key.getType())
            && (SqlTypeUtil.isCharacter(bare.getType())
                || (SqlTypeUtil.isIntType(bare.getType())
                    && bare.getType().getPrecision() <= key.getType().getPrecision()))
        ? bare
        : key;
  }

  /** Null unless the filter can find its rows by key, in a store or in a hash table built once. */
  @Nullable Operator keyedFilter(Filter filter, ImmutableBitSet needed, long limit) {
    List<RexNode> conjuncts = new ArrayList<>();
    RelNode input = filter;
    for (; input instanceof Filter inner; input = inner.getInput()) {
      conjuncts.addAll(0, RelOptUtil.conjunctions(inner.getCondition()));
    }
    TableAccess table = Pushdown.storedTable(input);
    for (int i = 0; table != null && table.canLookUp() && i < conjuncts.size(); i++) {
      KeyCondition keys =
          KeyCondition.of(conjuncts.get(i), table.definition().keyColumn(), filter.getCluster());
      if (keys != null) {
        if (keys.isExact()) {
          conjuncts.remove(i);
        }
        return keyLookup(keys.values(), input, table, conjuncts, needed, limit);
      }
    }
    return planner.isRepeated() && OuterColumn.in(filter.getInput()).isEmpty()
        ? probeByOuterRow(filter, needed)
        : null;
  }

  private Operator keyLookup(
      RelNode keys,
      RelNode scan,
      TableAccess table,
      List<RexNode> rest,
      ImmutableBitSet needed,
      long limit) {
    Sides sides =
        new Sides(keys, scan, rest.stream().map(conjunct -> RexUtil.shift(conjunct, 1)).toList());
    planner.state.explain(
        "Key lookup in " + table.definition().displayName() + sides.shown(", then filter "),
        "compiled; keys pushed to the store");
    planner.stores.explainLookup(table, keys);
    sides.left.requireAll();
    sides.right.requireAll();
    KeyFetch fetch =
        planner.state.fetch(sides.left::plan, 0, table, !OuterColumn.in(keys).isEmpty());
    return new LookupJoin(
        new DistinctKeys(fetch), sides.condition(), false, sides.pick(needed.shift(1)), limit);
  }

  /** {@code WHERE t.k = outer.k} joins the one outer row with t, which is hashed once. */
  private @Nullable Operator probeByOuterRow(Filter filter, ImmutableBitSet needed) {
    List<RexNode> conjuncts = RelOptUtil.conjunctions(filter.getCondition());
    List<Equality> probes =
        conjuncts.stream()
            .map(
                conjunct ->
                    Equality.of(
                        conjunct,
                        side -> RelOptUtil.InputFinder.bits(side).isEmpty(),
                        side ->
                            Equality.reads(side, 0, Integer.MAX_VALUE)
                                && OuterColumn.in(side).isEmpty()))
            .filter(Objects::nonNull)
            .toList();
    if (probes.isEmpty()) {
      return null;
    }
    RelNode outerRow =
        Rewrites.project(
            LogicalValues.createOneRow(filter.getCluster()),
            probes.stream().map(Equality::left).toList());
    int width = probes.size();
    List<RexNode> condition = new ArrayList<>();
    for (Equality probe : probes) {
      conjuncts.remove(probe.conjunct());
      condition.add(
          filter
              .getCluster()
              .getRexBuilder()
              .makeCall(
                  probe.nullMatchesNull()
                      ? SqlStdOperatorTable.IS_NOT_DISTINCT_FROM
                      : SqlStdOperatorTable.EQUALS,
                  RexInputRef.of(condition.size(), outerRow.getRowType()),
                  RexUtil.shift(probe.right(), width)));
    }
    conjuncts.forEach(conjunct -> condition.add(RexUtil.shift(conjunct, width)));
    return hashJoin(
        new Sides(outerRow, filter.getInput(), condition), JoinRelType.INNER, needed.shift(width));
  }

  Operator lateral(Correlate lateral, ImmutableBitSet needed) {
    planner.state.explain("Lateral join, " + lateral.getJoinType().lowerName);
    Sides sides = new Sides(lateral.getLeft(), lateral.getRight(), List.of());
    List<OuterColumn> read =
        OuterColumn.in(lateral.getRight()).keySet().stream()
            .filter(column -> column.row().equals(lateral.getCorrelationId()))
            .toList();
    sides.require(needed.union(ImmutableBitSet.of(read.stream().map(OuterColumn::field).toList())));
    Map<Integer, Integer> bindings =
        read.stream()
            .collect(
                Collectors.toMap(
                    planner.state::cellOf, column -> sides.left.fields.indexOf(column.field())));
    return new LateralJoin(
        sides.left.plan(),
        planner.running(true, sides.right::plan),
        bindings,
        lateral.getJoinType() == JoinRelType.LEFT,
        sides.pick(needed));
  }

  /** One input of a join: the fields wanted from it, and the computed keys added after them. */
  private final class Side {
    private final RelNode rel;
    private final List<RexNode> expressions;
    private ImmutableBitSet fields = ImmutableBitSet.of();

    Side(RelNode rel) {
      this.rel = rel;
      this.expressions = Rewrites.identity(rel);
    }

    int fieldFor(RexNode key) {
      if (!expressions.contains(key)) {
        expressions.add(key);
      }
      fields = fields.set(expressions.indexOf(key));
      return expressions.indexOf(key);
    }

    void requireAll() {
      fields = fields.union(ImmutableBitSet.range(rel.getRowType().getFieldCount()));
    }

    RelNode extended() {
      return expressions.size() == rel.getRowType().getFieldCount()
          ? rel
          : Rewrites.project(rel, expressions);
    }

    Operator plan() {
      return planner.plan(extended(), fields, Planner.ALL_ROWS);
    }
  }

  /** A join's two inputs and its condition, whose fields are numbered across both. */
  private final class Sides {
    private final Side left;
    private final Side right;
    private final int leftWidth;
    private final RexBuilder builder;
    private final List<Equality> equalities;
    private final List<RexNode> rest;

    Sides(RelNode leftRel, RelNode rightRel, List<RexNode> conjuncts) {
      left = new Side(leftRel);
      right = new Side(rightRel);
      leftWidth = leftRel.getRowType().getFieldCount();
      builder = leftRel.getCluster().getRexBuilder();
      equalities = Equality.across(conjuncts, leftWidth);
      rest = new ArrayList<>(conjuncts);
      rest.removeIf(VectorJoinRule::equatesALiteralWithItself);
    }

    String shown(String before) {
      return rest.isEmpty()
          ? ""
          : before + PlanText.across(left.rel, right.rel).of(Rewrites.and(rest, builder));
    }

    /**
     * Takes all equalities out of the condition as hash keys, and settles the fields of both sides.
     */
    JoinKeys useEqualities(ImmutableBitSet needed) {
      List<Integer> leftKeys = new ArrayList<>();
      List<Integer> rightKeys = new ArrayList<>();
      BitSet nullMatchesNull = new BitSet();
      for (Equality equality : equalities) {
        DataType common =
            Types.common(
                equality.left().getType(), equality.right().getType(), builder.getTypeFactory());
        nullMatchesNull.set(leftKeys.size(), equality.nullMatchesNull());
        leftKeys.add(left.fieldFor(Rewrites.as(equality.left(), common, builder)));
        rightKeys.add(
            right.fieldFor(
                Rewrites.as(RexUtil.shift(equality.right(), -leftWidth), common, builder)));
        rest.remove(equality.conjunct());
      }
      require(needed);
      return new JoinKeys(
          leftKeys.stream().mapToInt(left.fields::indexOf).toArray(),
          rightKeys.stream().mapToInt(right.fields::indexOf).toArray(),
          nullMatchesNull);
    }

    void require(ImmutableBitSet needed) {
      ImmutableBitSet all = needed.union(Rewrites.fieldsOf(rest));
      left.fields = left.fields.union(onLeft(all));
      right.fields = right.fields.union(onRight(all));
    }

    JoinSides.@Nullable Condition condition() {
      ImmutableBitSet read = Rewrites.fieldsOf(rest);
      return rest.isEmpty()
          ? null
          : new JoinSides.Condition(
              pick(read),
              KernelCompiler.filter(
                  Rewrites.and(rest, builder), planner.scope(left.rel, read::indexOf)));
    }

    JoinSides pick(ImmutableBitSet wanted) {
      Narrowing fromLeft = Planner.narrow(left.rel, left.fields, onLeft(wanted));
      Narrowing fromRight = Planner.narrow(right.rel, right.fields, onRight(wanted));
      return new JoinSides(
          fromLeft,
          fromRight,
          new Schema(
              Stream.of(fromLeft, fromRight)
                  .flatMap(side -> side.schema().fields().stream())
                  .toList()));
    }

    private ImmutableBitSet onLeft(ImmutableBitSet fields) {
      return fields.intersect(ImmutableBitSet.range(leftWidth));
    }

    private ImmutableBitSet onRight(ImmutableBitSet fields) {
      return fields.except(ImmutableBitSet.range(leftWidth)).shift(-leftWidth);
    }
  }
}
