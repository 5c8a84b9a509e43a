package sqlrec.compiler.analysis.feature;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.analysis.feature.FeatureWindows.Call;
import sqlrec.compiler.analysis.feature.FeatureWindows.Window;
import sqlrec.compiler.expression.Constant;
import sqlrec.compiler.summary.FeatureAggregate;
import sqlrec.compiler.summary.FeatureAggregates;

/** Moves the calls over feature windows out of one projection, into a node below it. */
final class WindowExtraction {
  private final Project project;
  private final RexBuilder builder;
  private final Function<SqlNode, RelNode> converter;
  private final Map<History, Draft> drafts = new LinkedHashMap<>();

  /** What the calls of one window share. */
  private record History(
      String name,
      List<CheckedMark.Union> unions,
      boolean holdsInstances,
      List<RexNode> keysAndTime) {}

  /** A window, as far as it is known. */
  private record Draft(CheckedMark mark, List<RexNode> operands, Map<RexOver, Call> calls) {}

  WindowExtraction(Project project, Function<SqlNode, RelNode> converter) {
    this.project = project;
    this.builder = project.getCluster().getRexBuilder();
    this.converter = converter;
  }

  RelNode apply() {
    List<RexNode> lowered = replacing(project.getProjects(), this::withoutDefault);
    List<RexNode> _ = replacing(lowered, this::note);
    if (drafts.isEmpty()) {
      return project;
    }
    RelNode rows = project.getInput();
    List<RexNode> fields = new ArrayList<>(builder.identityProjects(rows.getRowType()));
    List<RelNode> inputs = new ArrayList<>();
    List<Window> windows = new ArrayList<>();
    List<RexOver> results = new ArrayList<>();
    drafts.forEach(
        (history, draft) -> {
          List<Integer> unions = new ArrayList<>();
          for (CheckedMark.Union union : history.unions()) {
            RelNode table = converter.apply(union.item().query);
            inputs.add(
                new UnionColumns(rows, table, union.shown(), draft.mark())
                    .project(draft.operands()));
            unions.add(inputs.size());
          }
          windows.add(
              new Window(
                  history.name(),
                  history.keysAndTime().size() - 1,
                  draft.operands().stream().map(operand -> indexIn(fields, operand, 0)).toList(),
                  unions,
                  List.copyOf(draft.calls().values())));
          results.addAll(draft.calls().keySet());
        });
    inputs.addFirst(FeatureWindows.project(rows, fields));
    RelNode node = new FeatureWindows(inputs, windows);
    List<RexNode> outputs =
        replacing(
            lowered,
            (over, _) ->
                typedAs(over, builder.makeInputRef(node, fields.size() + results.indexOf(over))));
    return LogicalProject.create(
        node, List.of(), outputs, project.getRowType().getFieldNames(), project.getVariablesSet());
  }

  /** The nodes above were made for the call's type, which for a count admits no NULL. */
  private RexNode typedAs(RexOver over, RexNode value) {
    return over.getType().isNullable()
        ? value
        : builder.makeAbstractCast(over.getType(), value, false);
  }

  private static List<RexNode> replacing(
      List<RexNode> expressions, BiFunction<RexOver, CheckedMark, RexNode> replacement) {
    return new RexShuttle() {
      @Override
      public RexNode visitOver(RexOver over) {
        CheckedMark mark = CheckedMark.of(over);
        return mark == null ? super.visitOver(over) : replacement.apply(over, mark);
      }
    }.apply(expressions);
  }

  /** {@code LAG}'s default is the current row's, and stands in only where there is no row. */
  private RexNode withoutDefault(RexOver over, CheckedMark mark) {
    if (over.getKind() != SqlKind.LAG || over.operandCount() < 3) {
      return over;
    }
    RelDataType type = builder.getTypeFactory().createTypeWithNullability(over.getType(), true);
    RexNode offset = over.getOperands().get(1);
    RexNode found = lag(over, builder.makeLiteral(true), offset);
    return builder.makeCall(
        type,
        SqlStdOperatorTable.CASE,
        List.of(
            builder.makeCall(SqlStdOperatorTable.IS_NULL, found),
            builder.makeAbstractCast(type, over.getOperands().get(2), false),
            builder.makeAbstractCast(
                type, lag(over, over.getOperands().getFirst(), offset), false)));
  }

  private RexNode lag(RexOver like, RexNode value, RexNode offset) {
    RexWindow window = like.getWindow();
    return builder.makeOver(
        builder.getTypeFactory().createTypeWithNullability(value.getType(), true),
        like.getAggOperator(),
        List.of(value, offset),
        window.partitionKeys,
        window.orderKeys,
        window.getLowerBound(),
        window.getUpperBound(),
        window.isRows(),
        true,
        false,
        false,
        like.ignoreNulls());
  }

  private RexNode note(RexOver over, CheckedMark mark) {
    List<RexNode> keys = over.getWindow().partitionKeys;
    List<RexNode> shared = new ArrayList<>(keys.subList(1, keys.size()));
    shared.add(time(over, mark));
    Draft draft =
        drafts.computeIfAbsent(
            new History(mark.window, mark.unions, !mark.frame.instanceNotInWindow(), shared),
            _ -> new Draft(mark, new ArrayList<>(shared), new LinkedHashMap<>()));
    try {
      draft.calls().computeIfAbsent(over, _ -> call(over, mark, draft.operands(), shared.size()));
    } catch (SqlRecException e) {
      throw e.at(mark.position);
    }
    return over;
  }

  private RexNode time(RexOver over, CheckedMark mark) {
    RexNode time = over.getWindow().orderKeys.getFirst().left;
    DataType type = Types.of(time.getType());
    if (type.kind() == TypeKind.DATE) {
      return builder.makeAbstractCast(
          Types.toCalcite(DataType.TIMESTAMP, builder.getTypeFactory()), time, false);
    }
    if (type.kind() != TypeKind.TIMESTAMP && !type.kind().isInteger()) {
      throw mark.refusal(
          "the ORDER BY of a feature window must be a TIMESTAMP, a DATE or an integer, and not "
              + type);
    }
    return time;
  }

  private static Call call(
      RexOver over, CheckedMark mark, List<RexNode> operands, int firstArgument) {
    boolean isLag = over.getKind() == SqlKind.LAG;
    List<RexNode> arguments = isLag ? over.getOperands().subList(0, 1) : over.getOperands();
    if (over.getOperands().stream().anyMatch(RexOver::containsOver)) {
      throw mark.refusal("a window function cannot be the argument of another; use a subquery");
    }
    if (isLag && over.ignoreNulls()) {
      throw mark.refusal("LAG takes no IGNORE NULLS; use nth_value_where");
    }
    int parameter = FeatureAggregates.parameterOf(over.getOperator());
    int[] columns = new int[arguments.size()];
    Arrays.setAll(
        columns, i -> i == parameter ? -1 : indexIn(operands, arguments.get(i), firstArgument));
    FeatureAggregate aggregate =
        new FeatureAggregates(arguments, columns, Types.of(over.getType()))
            .of(
                isLag ? SqlStdOperatorTable.LAST_VALUE : over.getOperator(),
                over.isDistinct(),
                over.ignoreNulls());
    if (aggregate == null) {
      throw mark.refusal(
          over.getOperator().getName().replace("$SUM0", "SUM")
              + (over.isDistinct() ? " with DISTINCT" : "")
              + " is not supported over a feature window");
    }
    return new Call(isLag ? mark.frame.lagging(offset(over, mark)) : mark.frame, aggregate, over);
  }

  private static long offset(RexOver lag, CheckedMark mark) {
    if (lag.operandCount() < 2) {
      return 1;
    }
    if (Constant.of(lag.getOperands().get(1)) instanceof Constant(Number rows)
        && rows.longValue() >= 0) {
      return Math.min(rows.longValue(), Integer.MAX_VALUE);
    }
    throw mark.refusal("over a feature window, the offset of LAG must be a constant of at least 0");
  }

  private static int indexIn(List<RexNode> expressions, RexNode expression, int from) {
    if (expressions.lastIndexOf(expression) < from) {
      expressions.add(expression);
    }
    return expressions.lastIndexOf(expression);
  }
}
