package sqlrec.compiler.plan;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.compiler.aggregate.AggregateFunctions;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.expression.Constant;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.order.RowOrder;
import sqlrec.compiler.summary.FeatureAggregate;
import sqlrec.compiler.summary.FeatureAggregates;
import sqlrec.compiler.window.Frame;
import sqlrec.compiler.window.WindowFunction;
import sqlrec.compiler.window.WindowFunctions;
import sqlrec.compiler.window.Windowing;

/**
 * Plans a projection with window functions in three parts: their operands, themselves, and the
 * rest.
 */
final class WindowPlanner {
  private final Planner planner;

  WindowPlanner(Planner planner) {
    this.planner = planner;
  }

  Operator plan(Project project, ImmutableBitSet needed, long limit) {
    if (project.getProjects().stream()
        .allMatch(
            expression -> expression instanceof RexInputRef || expression instanceof RexOver)) {
      return windows(project, needed);
    }
    List<RexNode> middle = Rewrites.identity(project.getInput());
    List<RexNode> outer =
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            return new RexInputRef(indexIn(middle, over), over.getType());
          }
        }.apply(project.getProjects());
    return planner.project(
        Rewrites.project(project.getInput(), middle),
        needed.asList().stream().map(outer::get).toList(),
        Types.schemaOf(project.getRowType(), needed),
        limit);
  }

  private Operator windows(Project project, ImmutableBitSet needed) {
    List<RexNode> operands = new ArrayList<>();
    List<Windowing.Output> outputs = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (int field : needed) {
      RexNode expression = project.getProjects().get(field);
      if (expression instanceof RexOver over) {
        names.add(PlanText.over(project.getInput()).of(over));
        outputs.add(computed(over, operands));
      } else {
        outputs.add(new Windowing.Passed(indexIn(operands, expression)));
      }
    }
    planner.state.explain("Window " + names);
    return new Windowing(
        planner.planAll(Rewrites.project(project.getInput(), operands)),
        Types.schemaOf(project.getRowType(), needed),
        outputs);
  }

  private static Windowing.Computed computed(RexOver over, List<RexNode> operands) {
    RexWindow window = over.getWindow();
    if (window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER) {
      throw new SqlRecException(ErrorCode.UNSUPPORTED, "EXCLUDE is not supported in a window");
    }
    RowOrder partitionBy =
        new RowOrder(
            window.partitionKeys.stream()
                .map(key -> new RowOrder.Key(indexIn(operands, key), false, false))
                .toList());
    RowOrder orderBy =
        Orderings.of(
            window.orderKeys.stream()
                .map(
                    key ->
                        new RelFieldCollation(
                            indexIn(operands, key.left),
                            key.getDirection(),
                            key.getNullDirection()))
                .toList(),
            column -> column);
    Frame frame =
        new Frame(
            window.isRows(),
            distance(window.getLowerBound()),
            distance(window.getUpperBound()),
            orderBy.keys().isEmpty() ? null : orderBy.keys().getFirst());
    List<Integer> arguments =
        over.getOperands().stream().map(operand -> indexIn(operands, operand)).toList();
    int[] columns = arguments.stream().mapToInt(Integer::intValue).toArray();
    DataType type = Types.of(over.getType());
    WindowFunction function =
        over.isDistinct()
            ? null
            : WindowFunctions.of(over.getKind(), columns, type, frame, over.ignoreNulls());
    if (function == null) {
      FeatureAggregate sliding =
          new FeatureAggregates(over.getOperands(), columns, type)
              .of(over.getOperator(), over.isDistinct(), over.ignoreNulls());
      function = sliding == null ? null : WindowFunctions.sliding(sliding, frame);
    }
    if (function == null) {
      AggregateCall call =
          AggregateCall.create(
              SqlParserPos.ZERO,
              over.getKind() == SqlKind.SUM0 ? SqlStdOperatorTable.SUM : over.getAggOperator(),
              over.isDistinct(),
              false,
              false,
              List.of(),
              arguments,
              -1,
              null,
              RelCollations.EMPTY,
              over.getType(),
              null);
      Schema input =
          new Schema(
              operands.stream()
                  .map(operand -> new Field("", Types.of(operand.getType())))
                  .toList());
      function =
          WindowFunctions.aggregate(
              AggregateFunctions.of(
                  call, over.getOperands(), ImmutableBitSet.of(), input, column -> column, false),
              frame);
    }
    return new Windowing.Computed(partitionBy, orderBy, function);
  }

  private static @Nullable BigDecimal distance(RexWindowBound bound) {
    if (bound.isUnbounded()) {
      return null;
    }
    RexNode offset = bound.getOffset();
    if (offset == null) {
      return BigDecimal.ZERO;
    }
    if (offset.getType().getSqlTypeName().isYearMonth()
        || !(Constant.of(offset) instanceof Constant(Number value))) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED,
          "a window's bound must be a constant number, or an interval of days or less");
    }
    BigDecimal distance = new BigDecimal(value.toString());
    return bound.isPreceding() ? distance.negate() : distance;
  }

  private static int indexIn(List<RexNode> expressions, RexNode expression) {
    if (!expressions.contains(expression)) {
      expressions.add(expression);
    }
    return expressions.indexOf(expression);
  }
}
