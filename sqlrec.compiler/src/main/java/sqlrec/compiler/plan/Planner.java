package sqlrec.compiler.plan;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TableBuilder;
import sqlrec.compiler.analysis.Source;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.analysis.feature.FeatureWindows;
import sqlrec.compiler.analysis.feature.LastJoin;
import sqlrec.compiler.expression.Casts;
import sqlrec.compiler.expression.Constant;
import sqlrec.compiler.expression.ExpressionScope;
import sqlrec.compiler.expression.KernelCompiler;
import sqlrec.compiler.operator.Aggregation;
import sqlrec.compiler.operator.ConstantRows;
import sqlrec.compiler.operator.Kernel;
import sqlrec.compiler.operator.Limit;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.Projection;
import sqlrec.compiler.operator.Remembered;
import sqlrec.compiler.operator.RoundRobinUnion;
import sqlrec.compiler.operator.Selection;
import sqlrec.compiler.operator.SlotScan;
import sqlrec.compiler.operator.StoredScan;
import sqlrec.compiler.operator.Subquery;
import sqlrec.compiler.operator.Unnest;
import sqlrec.compiler.operator.order.Sorting;
import sqlrec.compiler.query.Query;
import sqlrec.compiler.query.TableAccess;

/**
 * Chooses operators. Each is planned for the fields that its parent needs, and gives exactly those
 * in their order; so a column that nothing uses is never read, computed or copied.
 */
public final class Planner {
  static final long ALL_ROWS = Long.MAX_VALUE;

  final PlanState state = new PlanState();
  final StoreFilters storeFilters = new StoreFilters(this, false);
  private final JoinPlanner joins = new JoinPlanner(this);
  private final WindowPlanner windows = new WindowPlanner(this);
  private final FallbackPlanner fallback = new FallbackPlanner(this);
  final StorePlanner stores;

  /** Whether the operator being planned runs again for each row of an outer query. */
  private boolean repeated;

  private Planner(boolean inFunction) {
    stores = new StorePlanner(this, inFunction);
  }

  /** A function's queries are planned by rule alone, and keep the language's row order. */
  public static Query plan(RelRoot root, boolean inFunction) {
    return inFunction ? plan(root, Planner::planAll) : planForSession(root, false);
  }

  /** A result that is cached keeps the order of its lookup joins for later statements to read. */
  public static Query planForSession(RelRoot root, boolean isCached) {
    return plan(
        root,
        false,
        (planner, rel) ->
            planner.planAll(new JoinChoice(planner.stores).apply(JoinOrder.mark(rel, isCached))));
  }

  static Query plan(RelRoot root, BiFunction<Planner, RelNode, Operator> planning) {
    return plan(root, true, planning);
  }

  private static Query plan(
      RelRoot root, boolean inFunction, BiFunction<Planner, RelNode, Operator> planning) {
    RelNode rel = root.project();
    Schema types = Types.schemaOf(rel.getRowType());
    List<String> names =
        SqlValidatorUtil.uniquify(
            root.validatedRowType.getFieldNames(), SqlValidatorUtil.EXPR_SUGGESTER, false);
    Schema schema =
        new Schema(
            IntStream.range(0, names.size())
                .mapToObj(i -> new Field(names.get(i), types.type(i)))
                .toList());
    Planner planner = new Planner(inFunction);
    Operator operator = planning.apply(planner, Pushdown.optimize(SubqueryOperator.close(rel)));
    return planner.state.finish(schema, operator, root.kind == SqlKind.UNION);
  }

  Operator planAll(RelNode rel) {
    return plan(rel, ImmutableBitSet.range(rel.getRowType().getFieldCount()), ALL_ROWS);
  }

  /** With a {@code limit}, the operator may leave out rows after that many. */
  Operator plan(RelNode rel, ImmutableBitSet needed, long limit) {
    boolean isFree = rel.getInputs().isEmpty() && Pushdown.storedTable(rel) == null;
    if (repeated && !isFree && OuterColumn.in(rel).isEmpty()) {
      return new Remembered(running(false, () -> plan(rel, needed, limit)), state.newCell());
    }
    Operator sent = stores.plan(rel, needed, limit);
    return sent != null ? Degradable.guarding(rel, sent) : planHere(rel, needed, limit);
  }

  /** The engine runs this node, though a store may still compute its inputs. */
  Operator planHere(RelNode rel, ImmutableBitSet needed, long limit) {
    return state.nested(
        () ->
            switch (rel) {
              case TableScan scan -> scan(scan, needed);
              case LogicalValues values -> values(values, needed);
              case Filter filter -> filter(filter, needed, limit);
              case Project project when project.containsOver() ->
                  windows.plan(project, needed, limit);
              case Project project ->
                  project(
                      project.getInput(),
                      needed.asList().stream().map(project.getProjects()::get).toList(),
                      Types.schemaOf(rel.getRowType(), needed),
                      limit);
              case Join join -> joins.join(join, needed, limit);
              case FeatureWindows features -> new FeatureWindowPlanner(this).plan(features, needed);
              case Prebuilt leaf -> leaf.plan(needed);
              case LastJoin join -> new LastJoinPlanner(this, join).plan(needed);
              case NearestRows search -> new VectorJoinPlanner(this, search).plan(needed);
              case Correlate lateral -> joins.lateral(lateral, needed);
              case Aggregate aggregate -> new AggregatePlanner(this).plan(aggregate, needed);
              case Sort sort -> sort(sort, needed, limit);
              case LogicalUnion union -> union(union, needed, limit);
              case Uncollect unnest -> {
                state.explain("Unnest");
                yield new Unnest(
                    planAll(unnest.getInput()),
                    Types.schemaOf(rel.getRowType()),
                    unnest.withOrdinality,
                    narrow(rel, needed));
              }
              default -> fallback.operator(rel, needed);
            });
  }

  /** Plans something that runs once, or once for each row of an outer query. */
  <T> T running(boolean repeatedly, Supplier<T> planning) {
    boolean outside = repeated;
    repeated = repeatedly;
    try {
      return planning.get();
    } finally {
      repeated = outside;
    }
  }

  private Operator scan(TableScan scan, ImmutableBitSet needed) {
    Source source = requireNonNull(Source.of(scan));
    Narrowing columns = narrow(scan, needed);
    TableAccess stored = source.stored();
    if (stored == null) {
      state.explain("Read cache table " + source.name() + " " + columns.schema().names());
      state.readsSlot(source.slot());
      return new SlotScan(source.slot(), columns);
    }
    StoreFilters.Template pushed = storeFilters.take(scan);
    state.explain(
        (pushed == null ? "Full scan of " : "Filtered scan of ")
            + stored.definition().displayName()
            + " "
            + columns.schema().names(),
        pushed == null ? "nothing pushed to the store" : "conditions offered to the store");
    state.reads(stored, pushed == null);
    return Degradable.guarding(scan, stores.scan(new StoredScan(stored, pushed, columns), needed));
  }

  private Operator values(LogicalValues values, ImmutableBitSet needed) {
    state.explain("Values, " + values.getTuples().size() + " row(s)");
    Schema schema = Types.schemaOf(values.getRowType());
    TableBuilder rows = new TableBuilder(schema, values.getTuples().size());
    for (List<RexLiteral> tuple : values.getTuples()) {
      for (int i = 0; i < tuple.size(); i++) {
        rows.column(i)
            .add(
                Casts.cast(
                    requireNonNull(Constant.of(tuple.get(i))).value(),
                    Types.of(tuple.get(i).getType()),
                    schema.type(i)));
      }
    }
    return new ConstantRows(narrow(values, needed).apply(rows.build()));
  }

  private Operator filter(Filter filter, ImmutableBitSet needed, long limit) {
    Operator keyed = joins.keyedFilter(filter, needed, limit);
    if (keyed != null) {
      return keyed;
    }
    state.explain("Filter " + PlanText.over(filter).of(filter.getCondition()));
    ImmutableBitSet read = needed.union(RelOptUtil.InputFinder.bits(filter.getCondition()));
    Kernel condition = KernelCompiler.filter(filter.getCondition(), scope(filter, read::indexOf));
    storeFilters.offer(filter.getInput(), filter.getCondition());
    return new Selection(
        plan(filter.getInput(), read, ALL_ROWS), condition, narrow(filter, read, needed));
  }

  /**
   * Computes expressions over an input; those that are columns or constants need no generated code.
   */
  Operator project(RelNode input, List<RexNode> expressions, Schema schema, long limit) {
    ImmutableBitSet read = Rewrites.fieldsOf(expressions);
    state.explain("Project " + expressions.stream().map(PlanText.over(input)::of).toList());
    List<RexNode> computed =
        expressions.stream()
            .filter(
                expression ->
                    !(expression instanceof RexInputRef) && Constant.of(expression) == null)
            .toList();
    Kernel kernel =
        computed.isEmpty()
            ? null
            : KernelCompiler.projection(computed, scope(input, read::indexOf));
    List<Projection.Output> outputs = new ArrayList<>();
    int nextComputed = 0;
    for (RexNode expression : expressions) {
      DataType type = schema.type(outputs.size());
      Constant constant = Constant.of(expression);
      if (expression instanceof RexInputRef ref) {
        int column = read.indexOf(ref.getIndex());
        outputs.add((run, batch) -> batch.column(column));
      } else if (constant != null) {
        outputs.add((run, batch) -> Column.repeat(type, constant.value(), batch.rowCount()));
      } else {
        int index = nextComputed++;
        Kernel code = requireNonNull(kernel);
        outputs.add(
            (run, batch) -> {
              run.context().charge(batch.rowCount());
              return code.evaluate(index, run, batch);
            });
      }
    }
    Operator rows = plan(input, read, limit);
    return new Projection(
        kernel == null || limit == ALL_ROWS ? rows : new Limit(rows, 0, limit),
        schema,
        List.copyOf(outputs));
  }

  private Operator sort(Sort sort, ImmutableBitSet needed, long limit) {
    long offset = sort.offset == null ? 0 : count(sort.offset);
    long fetch = Math.min(limit, sort.fetch == null ? ALL_ROWS : count(sort.fetch));
    long end = fetch > ALL_ROWS - offset ? ALL_ROWS : offset + fetch;
    ImmutableBitSet keys = ImmutableBitSet.of(sort.getCollation().getKeys());
    String cut = (end == ALL_ROWS ? "" : " " + fetch) + (offset == 0 ? "" : " after " + offset);
    if (keys.isEmpty()) {
      state.explain("Limit" + cut);
      return new Limit(plan(sort.getInput(), needed, end), offset, end - offset);
    }
    state.explain(
        (end == ALL_ROWS ? "Sort" : "Top")
            + cut
            + " by "
            + sort.getCollation().getFieldCollations().stream()
                .map(
                    key ->
                        PlanText.over(sort).columns().apply(key.getFieldIndex())
                            + " "
                            + key.getDirection().lax().shortString)
                .toList());
    ImmutableBitSet read = needed.union(keys);
    Operator sorted =
        new Sorting(
            plan(sort.getInput(), read, ALL_ROWS),
            Orderings.of(sort.getCollation().getFieldCollations(), read::indexOf),
            end,
            narrow(sort, read, needed));
    return offset == 0 ? sorted : new Limit(sorted, offset, end - offset);
  }

  static long count(RexNode rows) {
    if (!(rows instanceof RexLiteral literal)) {
      throw new SqlRecException(ErrorCode.UNSUPPORTED, "LIMIT and OFFSET take a number");
    }
    return requireNonNull(literal.getValueAs(BigDecimal.class))
        .min(BigDecimal.valueOf(ALL_ROWS))
        .longValue();
  }

  private Operator union(LogicalUnion union, ImmutableBitSet needed, long limit) {
    state.explain(union.all ? "Union all, round robin" : "Union, round robin");
    ImmutableBitSet read =
        union.all ? needed : ImmutableBitSet.range(union.getRowType().getFieldCount());
    long inputLimit = union.all ? limit : ALL_ROWS;
    Schema schema = Types.schemaOf(union.getRowType(), read);
    List<Operator> inputs =
        union.getInputs().stream()
            .map(input -> plan(conformed(input, union.getRowType()), read, inputLimit))
            .toList();
    Operator merged = new RoundRobinUnion(schema, inputs, inputLimit);
    return union.all
        ? merged
        : new Aggregation(
            merged,
            schema,
            schema.size(),
            List.of(new Aggregation.GroupingSet(read.asList(), List.of())),
            narrow(union, needed));
  }

  /** An input of a set operation, with the operation's types. */
  static RelNode conformed(RelNode input, RelDataType rowType) {
    Schema schema = Types.schemaOf(rowType);
    List<RexNode> fields =
        input instanceof Project project ? project.getProjects() : Rewrites.identity(input);
    List<RexNode> cast =
        IntStream.range(0, schema.size())
            .mapToObj(
                i -> Rewrites.as(fields.get(i), schema.type(i), input.getCluster().getRexBuilder()))
            .toList();
    return cast.equals(fields)
        ? input
        : Rewrites.project(input instanceof Project project ? project.getInput() : input, cast);
  }

  /** Picks the needed fields from all fields of a node. */
  static Narrowing narrow(RelNode rel, ImmutableBitSet needed) {
    return new Narrowing(Types.schemaOf(rel.getRowType(), needed), needed.toArray());
  }

  /** Picks the needed fields from those that are present. */
  static Narrowing narrow(RelNode rel, ImmutableBitSet present, ImmutableBitSet needed) {
    return new Narrowing(
        Types.schemaOf(rel.getRowType(), needed),
        needed.asList().stream().mapToInt(present::indexOf).toArray());
  }

  ExpressionScope scope(RelNode rel, IntUnaryOperator columns) {
    return new ExpressionScope() {
      @Override
      public RexBuilder builder() {
        return rel.getCluster().getRexBuilder();
      }

      @Override
      public int columnOf(int field) {
        return columns.applyAsInt(field);
      }

      @Override
      public int cellOf(RexFieldAccess outerColumn) {
        return state.cellOf(requireNonNull(OuterColumn.of(outerColumn)));
      }

      @Override
      public int newCell() {
        return state.newCell();
      }

      @Override
      public @Nullable Subquery subquery(RexCall call) {
        return call.getOperator() instanceof SubqueryOperator operator
            ? planSubquery(operator)
            : null;
      }
    };
  }

  private Subquery planSubquery(SubqueryOperator operator) {
    boolean correlated = !operator.outerColumns.isEmpty();
    RelNode query = Pushdown.optimize(operator.query);
    Operator plan =
        state.nested(
            () -> {
              state.explain(correlated ? "Subquery, for each row" : "Subquery, once");
              return running(
                  correlated,
                  () ->
                      operator.getKind() == SqlKind.EXISTS
                          ? new Limit(plan(query, ImmutableBitSet.of(), 1), 0, 1)
                          : planAll(query));
            });
    return new Subquery(
        plan,
        operator.outerColumns.stream().map(state::cellOf).toList(),
        correlated ? -1 : state.newCell());
  }

  boolean isRepeated() {
    return repeated;
  }
}
