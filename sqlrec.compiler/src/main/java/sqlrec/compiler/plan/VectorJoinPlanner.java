package sqlrec.compiler.plan;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.Filter;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.expression.KernelCompiler;
import sqlrec.compiler.operator.Kernel;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.join.JoinSides;
import sqlrec.compiler.operator.join.NeighbourSearch;
import sqlrec.compiler.operator.join.VectorJoin;
import sqlrec.compiler.query.NeighbourSource;
import sqlrec.compiler.query.TableAccess;

/** Plans one vector join. Its condition sees the left row as a subquery sees an outer row. */
final class VectorJoinPlanner {
  private final Planner planner;
  private final NearestRows join;
  private final RelNode left;
  private final RelNode scan;
  private final int leftWidth;
  private final RexBuilder builder;
  private final CorrelationId leftRow;

  VectorJoinPlanner(Planner planner, NearestRows join) {
    this.planner = planner;
    this.join = join;
    left = join.getInput();
    scan = join.search.scan();
    leftWidth = left.getRowType().getFieldCount();
    builder = join.getCluster().getRexBuilder();
    leftRow = join.getCluster().createCorrel();
  }

  VectorJoin plan(ImmutableBitSet needed) {
    TableAccess table = requireNonNull(Pushdown.storedTable(scan));
    NeighbourSource source = join.search.source();
    long fetch = join.search.fetch() < 0 ? source.defaultCount() : join.search.fetch();
    int offset = Math.clamp(join.search.offset(), 0, Integer.MAX_VALUE);
    int count = fetch == 0 ? 0 : offset + Math.clamp(fetch, 0, Integer.MAX_VALUE - offset);
    int score = scan.getRowType().getFieldCount();

    StoreFilters filters = new StoreFilters(planner, true);
    join.conjuncts.stream()
        .map(this::onRightRow)
        .filter(conjunct -> !RelOptUtil.InputFinder.bits(conjunct).get(score))
        .forEach(conjunct -> filters.offer(scan, conjunct));
    StoreFilters.Template pushed = filters.take(scan);
    explain(table, fetch, pushed != null);
    planner.state.reads(table, false);

    ImmutableBitSet tested = Rewrites.fieldsOf(join.conjuncts);
    ImmutableBitSet leftFields = onLeft(needed.union(tested)).set(join.search.leftVector());
    Map<Integer, Integer> bindings =
        onLeft(tested).asList().stream()
            .collect(
                Collectors.toMap(
                    field -> planner.state.cellOf(new OuterColumn(leftRow, field)),
                    leftFields::indexOf));
    NeighbourSearch search =
        new NeighbourSearch(
            source,
            join.search.rightVector(),
            count,
            Set.copyOf(onRight(needed.union(tested)).clear(score).asList()),
            run -> pushed == null ? Filter.NONE : pushed.apply(run),
            compile(join.conjuncts),
            compile(ScoreBound.FLOOR.among(join.conjuncts, leftWidth + score, leftWidth)),
            compile(ScoreBound.CEILING.among(join.conjuncts, leftWidth + score, leftWidth)),
            onRight(tested).get(score),
            NeighbourSearch.withScore(table.definition().schema()));
    return new VectorJoin(
        planner.plan(left, leftFields, Planner.ALL_ROWS),
        leftFields.indexOf(join.search.leftVector()),
        bindings,
        search,
        offset,
        new JoinSides(
            Planner.narrow(left, leftFields, onLeft(needed)),
            new Narrowing(
                Types.schemaOf(join.getRowType(), needed.except(onLeft(needed))),
                onRight(needed).toArray()),
            Types.schemaOf(join.getRowType(), needed)));
  }

  private @Nullable Kernel compile(List<RexNode> conjuncts) {
    return conjuncts.isEmpty()
        ? null
        : KernelCompiler.filter(
            Rewrites.and(conjuncts.stream().map(this::onRightRow).toList(), builder),
            planner.scope(scan, field -> field));
  }

  private RexNode onRightRow(RexNode conjunct) {
    RexNode row = builder.makeCorrel(left.getRowType(), leftRow);
    return Rewrites.substitute(
        conjunct,
        field ->
            field < leftWidth
                ? builder.makeFieldAccess(row, field)
                : new RexInputRef(
                    field - leftWidth, join.getRowType().getFieldList().get(field).getType()));
  }

  private void explain(TableAccess table, long fetch, boolean isPushed) {
    int score = join.getRowType().getFieldCount() - 1;
    PlanText columns = PlanText.across(left, scan);
    PlanText text = new PlanText(field -> field == score ? "ip" : columns.columns().apply(field));
    planner.state.explain(
        "Vector join with %s, top %s for each row by ip(%s, %s)%s"
            .formatted(
                table.definition().displayName(),
                fetch,
                columns.columns().apply(join.search.leftVector()),
                columns.columns().apply(leftWidth + join.search.rightVector()),
                join.conjuncts.isEmpty()
                    ? ""
                    : " where " + text.of(Rewrites.and(join.conjuncts, builder))),
        isPushed ? "compiled; conditions offered to the store" : "compiled");
  }

  private ImmutableBitSet onLeft(ImmutableBitSet fields) {
    return fields.intersect(ImmutableBitSet.range(leftWidth));
  }

  private ImmutableBitSet onRight(ImmutableBitSet fields) {
    return fields.except(onLeft(fields)).shift(-leftWidth);
  }
}
