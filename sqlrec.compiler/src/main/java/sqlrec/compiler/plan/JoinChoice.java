package sqlrec.compiler.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;
import sqlrec.compiler.query.TableAccess;

/**
 * Chooses by cost how a join across stores runs: as a batched lookup in either side, or as a hash
 * join that holds the smaller one. It asks the stores, so it is only for a session's statements,
 * which run as soon as they are compiled. A join whose row order can be seen is left as it is.
 */
record JoinChoice(StorePlanner stores) {
  private static final String LOOKUP = "lookup";
  private static final String HASH = "hash";

  /** Asking for a key costs as much as reading so many rows of a scan. */
  private static final double KEY_COST = 4;

  /** More keys than this do not fit a condition, and the table would be read whole. */
  private static final double MOST_KEYS_IN_CONDITION = 30_000;

  private static final Set<SqlKind> BLIND_TO_ORDER =
      Set.of(SqlKind.COUNT, SqlKind.SUM, SqlKind.AVG, SqlKind.MIN, SqlKind.MAX);

  static boolean isHash(Join join) {
    return join.getHints().stream().anyMatch(hint -> hint.hintName.equals(HASH));
  }

  /** The grounds of the choice, or null for a join that is planned by rule. */
  static @Nullable String grounds(Join join) {
    return join.getHints().stream()
        .filter(hint -> Set.of(HASH, LOOKUP).contains(hint.hintName))
        .flatMap(hint -> hint.listOptions.stream())
        .findFirst()
        .orElse(null);
  }

  static boolean isOnKey(Join join, TableAccess right) {
    int width = join.getLeft().getRowType().getFieldCount();
    return right.canLookUp()
        && Equality.across(RelOptUtil.conjunctions(join.getCondition()), width).stream()
            .anyMatch(equality -> equality.isOn(width + right.definition().keyColumn()));
  }

  RelNode apply(RelNode rel) {
    return hasEstimates(rel)
        ? visit(new JoinReordering(stores).apply(Degradable.mark(rel, stores), false), false)
        : rel;
  }

  static boolean isEqui(Join join) {
    int width = join.getLeft().getRowType().getFieldCount();
    return !Equality.across(RelOptUtil.conjunctions(join.getCondition()), width).isEmpty();
  }

  /** Whether nothing depends on the order of a join's rows. */
  static boolean isFree(Join join, boolean orderIsUnseen) {
    return JoinReordering.isReordered(join)
        || (!JoinOrder.isKept(join) && (orderIsUnseen || hasNoOrder(join.getLeft())));
  }

  /** {@code orderIsUnseen} tells the same of the node's own rows. */
  static boolean hidesOrderOfInputs(RelNode rel, boolean orderIsUnseen) {
    return switch (rel) {
      case Aggregate aggregate ->
          aggregate.getAggCallList().stream()
              .allMatch(call -> BLIND_TO_ORDER.contains(call.getAggregation().getKind()));
      case Project project -> orderIsUnseen && !project.containsOver();
      case Filter _, Join _ -> orderIsUnseen;
      default -> false;
    };
  }

  /** The cost of asking a table for the matches of so many rows; infinite if it cannot be asked. */
  static double keyCost(TableAccess table, boolean isOnKey, double rows) {
    return isOnKey || (table.canFilter() && rows <= MOST_KEYS_IN_CONDITION)
        ? rows * KEY_COST
        : Double.POSITIVE_INFINITY;
  }

  private RelNode visit(RelNode rel, boolean orderIsUnseen) {
    Filter where =
        rel instanceof Filter filter && filter.getInput() instanceof Join ? filter : null;
    if (rel.getInputs().isEmpty() || (rel instanceof Join && stores.takes(rel))) {
      return rel;
    }
    if ((where == null ? rel : where.getInput()) instanceof Join join && !stores.takes(join)) {
      List<RexNode> after =
          new ArrayList<>(RelOptUtil.conjunctions(where == null ? null : where.getCondition()));
      boolean isFree = isFree(join, orderIsUnseen);
      Join visited = (Join) withInputs(join, orderIsUnseen);
      RelNode chosen = isFree && isOpen(visited) ? cheapest(visited, after) : visited;
      return Rewrites.filter(chosen, after);
    }
    return withInputs(rel, hidesOrderOfInputs(rel, orderIsUnseen));
  }

  private RelNode withInputs(RelNode rel, boolean orderIsUnseen) {
    List<RelNode> inputs =
        rel.getInputs().stream().map(input -> visit(input, orderIsUnseen)).toList();
    return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
  }

  private static boolean isOpen(Join join) {
    return (join.getJoinType() == JoinRelType.INNER || join.getJoinType() == JoinRelType.LEFT)
        && hasEstimates(join)
        && OuterColumn.in(join).isEmpty()
        && RexUtil.isDeterministic(join.getCondition())
        && isEqui(join);
  }

  /** The conditions that it moves below the join are taken out of {@code after}. */
  private static RelNode cheapest(Join join, List<RexNode> after) {
    boolean isInner = join.getJoinType() == JoinRelType.INNER;
    List<RexNode> rest = new ArrayList<>(after);
    Join narrowed = withRightFiltered(join, isInner ? rest : new ArrayList<>());
    double left = RowCounts.of(join.getLeft());
    double right = RowCounts.of(narrowed.getRight());
    RelNode swapped = isInner ? Pushdown.withScanExposed(JoinPlanner.swapped(narrowed)) : null;
    double asWritten = lookUp(join, left);
    double otherWay = swapped == null ? Double.POSITIVE_INFINITY : lookUp(topJoin(swapped), right);
    double hash = left + right;
    String sizes =
        String.format(
                Locale.ROOT,
                "about %,.0f row(s) join about %,.0f",
                Math.ceil(left),
                Math.ceil(right))
            + (JoinReordering.isReordered(join) ? ", in a new order of the tables" : "");
    TableAccess table = Pushdown.storedTable(join.getRight());
    boolean isUnsized = table != null && table.estimateRows().isEmpty();
    if (asWritten <= Math.min(otherWay, hash) || (isUnsized && Double.isFinite(asWritten))) {
      return marked(join, LOOKUP, isUnsized ? "the right side's size is not known" : sizes);
    }
    if (isInner) {
      after.retainAll(rest);
    }
    if (swapped != null && otherWay <= hash) {
      return marked(swapped, LOOKUP, sizes + ", so the sides are swapped");
    }
    return isInner && left < right
        ? marked(JoinPlanner.swapped(narrowed), HASH, sizes + ", so the sides are swapped")
        : marked(narrowed, HASH, sizes);
  }

  /** The cost of reading so many left rows, and asking the right table for their keys. */
  private static double lookUp(Join join, double leftRows) {
    TableAccess table = Pushdown.storedTable(join.getRight());
    return table == null
        ? Double.POSITIVE_INFINITY
        : leftRows + keyCost(table, isOnKey(join, table), leftRows);
  }

  /** Conditions on a stored right side have stayed above it, where a lookup needs them. */
  private static Join withRightFiltered(Join join, List<RexNode> after) {
    int width = join.getLeft().getRowType().getFieldCount();
    List<RexNode> on = new ArrayList<>(RelOptUtil.conjunctions(join.getCondition()));
    List<RexNode> own =
        Stream.of(on, after)
            .flatMap(conjuncts -> Pushdown.take(conjuncts, width, Integer.MAX_VALUE).stream())
            .map(conjunct -> RexUtil.shift(conjunct, -width))
            .toList();
    return join.copy(
        join.getTraitSet(),
        Rewrites.and(on, join.getCluster().getRexBuilder()),
        join.getLeft(),
        Rewrites.filter(join.getRight(), Pushdown.retyped(own, join.getRight())),
        join.getJoinType(),
        false);
  }

  private static Join topJoin(RelNode rel) {
    return rel instanceof Join join ? join : topJoin(rel.getInput(0));
  }

  private static RelNode marked(RelNode rel, String method, String grounds) {
    return rel instanceof Join join
        ? join.withHints(List.of(RelHint.builder(method).hintOption(grounds).build()))
        : rel.copy(rel.getTraitSet(), List.of(marked(rel.getInput(0), method, grounds)));
  }

  /** Rows from a database's scan have no order, and neither has a join that starts with them. */
  static boolean hasNoOrder(RelNode rel) {
    return switch (rel) {
      case Filter filter -> !StoreSelect.isKeyLookup(filter) && hasNoOrder(filter.getInput());
      case Project project -> !project.containsOver() && hasNoOrder(project.getInput());
      case Join join -> JoinReordering.isReordered(join) || hasNoOrder(join.getLeft());
      case Aggregate _ -> true;
      default -> rel.getInputs().isEmpty() && hasEstimates(rel);
    };
  }

  static boolean hasEstimates(RelNode rel) {
    TableAccess table = Pushdown.storedTable(rel);
    return table != null
        ? table.canEstimate()
        : rel.getInputs().stream().anyMatch(JoinChoice::hasEstimates);
  }
}
