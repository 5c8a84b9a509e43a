package sqlrec.compiler.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import sqlrec.api.table.Values;
import sqlrec.compiler.analysis.Source;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.expression.Constant;

/** Expressions as {@code EXPLAIN} shows them: in SQL's notation, with columns by name. */
record PlanText(IntFunction<String> columns) {
  /** For expressions on the rows of {@code input}. */
  static PlanText over(RelNode input) {
    return new PlanText(field -> column(input, field, false));
  }

  /** For a join's condition, in which a column is shown with its table. */
  static PlanText across(RelNode left, RelNode right) {
    int width = left.getRowType().getFieldCount();
    return new PlanText(
        field -> field < width ? column(left, field, true) : column(right, field - width, true));
  }

  String of(AggregateCall call) {
    String arguments = call.getArgList().stream().map(columns::apply).collect(joining(", "));
    return call.getAggregation().getName().replace("_OF_GROUP", "")
        + "("
        + (call.isDistinct() ? "DISTINCT " : "")
        + (arguments.isEmpty() ? "*" : arguments)
        + ")";
  }

  String of(RexNode node) {
    return switch (node) {
      case RexInputRef ref -> columns.apply(ref.getIndex());
      case RexLiteral literal -> literal(literal);
      case RexFieldAccess access ->
          (OuterColumn.of(access) != null ? "outer" : of(access.getReferenceExpr()))
              + "."
              + access.getField().getName();
      case RexOver over -> function(over).replace("$SUM0", "SUM") + " OVER (...)";
      case RexCall call when call.getOperator() instanceof SubqueryOperator subquery ->
          subquery(call, subquery);
      case RexCall call -> call(call);
      default -> node.toString();
    };
  }

  /** A column's name, or what it is computed from if only the planner has named it. */
  private static String column(RelNode rel, int field, boolean qualified) {
    String name = rel.getRowType().getFieldNames().get(field);
    if (rel instanceof Join || rel instanceof Correlate) {
      int width = rel.getInput(0).getRowType().getFieldCount();
      RelNode side = rel.getInput(field < width ? 0 : 1);
      int own = field < width ? field : field - width;
      // Calcite numbers a name that both sides have; its table says more.
      return column(
          side, own, qualified || !side.getRowType().getFieldNames().get(own).equals(name));
    }
    if (rel instanceof Filter || rel instanceof Sort) {
      return column(rel.getInput(0), field, qualified);
    }
    if (!qualified && !name.contains("$")) {
      return name;
    }
    return switch (rel) {
      case Project project when project.getProjects().get(field) instanceof RexInputRef ref ->
          column(project.getInput(), ref.getIndex(), qualified);
      case Project project when name.contains("$") ->
          over(project.getInput()).of(project.getProjects().get(field));
      case Aggregate aggregate when field < aggregate.getGroupCount() ->
          column(aggregate.getInput(), aggregate.getGroupSet().nth(field), qualified);
      case Aggregate aggregate ->
          over(aggregate.getInput())
              .of(aggregate.getAggCallList().get(field - aggregate.getGroupCount()));
      default -> {
        Source table = Source.of(rel);
        yield table != null && qualified ? table.name() + "." + name : name;
      }
    };
  }

  private String call(RexCall call) {
    List<RexNode> operands = call.getOperands();
    SqlOperator operator = call.getOperator();
    if (call.getKind() == SqlKind.CAST || call.getKind() == SqlKind.SAFE_CAST) {
      return "%s(%s AS %s)"
          .formatted(operator.getName(), of(operands.getFirst()), Types.find(call.getType()));
    }
    if (call.getKind() == SqlKind.ITEM) {
      return of(operands.getFirst()) + "[" + of(operands.getLast()) + "]";
    }
    if (isInfix(call)) {
      return operands.stream()
          .map(operand -> nested(operand, call))
          .collect(joining(" " + operator.getName() + " "));
    }
    return switch (operator.getSyntax()) {
      case PREFIX ->
          (call.getKind() == SqlKind.NOT ? "NOT " : operator.getName())
              + nested(operands.getFirst(), call);
      case POSTFIX -> nested(operands.getFirst(), call) + " " + operator.getName();
      case FUNCTION_ID -> operator.getName();
      default -> call.getKind() == SqlKind.CASE ? choice(operands) : function(call);
    };
  }

  private static boolean isInfix(RexCall call) {
    return call.getOperator().getSyntax() == SqlSyntax.BINARY
        || (call.operandCount() == 2
            && call.isA(List.of(SqlKind.PLUS, SqlKind.MINUS, SqlKind.LIKE, SqlKind.SIMILAR)));
  }

  private String nested(RexNode operand, RexCall parent) {
    boolean looser =
        operand instanceof RexCall inner
            && isInfix(inner)
            && inner.getOperator().getLeftPrec() <= parent.getOperator().getLeftPrec();
    return looser ? "(" + of(operand) + ")" : of(operand);
  }

  private String function(RexCall call) {
    return call.getOperands().stream()
        .map(this::of)
        .collect(joining(", ", call.getOperator().getName() + "(", ")"));
  }

  private String choice(List<RexNode> operands) {
    StringBuilder text = new StringBuilder("CASE");
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      text.append(" WHEN ").append(of(operands.get(i)));
      text.append(" THEN ").append(of(operands.get(i + 1)));
    }
    return text + " ELSE " + of(operands.getLast()) + " END";
  }

  private String subquery(RexCall call, SubqueryOperator subquery) {
    List<RexNode> sought =
        call.getOperands().subList(0, call.operandCount() - subquery.outerColumns.size());
    return switch (call.getKind()) {
      case EXISTS -> "EXISTS (subquery)";
      case SOME -> sought.stream().map(this::of).collect(joining(", ", "(", ") IN (subquery)"));
      default -> "(subquery)";
    };
  }

  private static String literal(RexLiteral literal) {
    if (literal.getTypeName() == SqlTypeName.SYMBOL) {
      return String.valueOf(literal.getValue());
    }
    if (!(Constant.of(literal) instanceof Constant(Object value)) || value == null) {
      return "NULL";
    }
    String text = Values.text(value, Types.of(literal.getType()));
    if (SqlTypeUtil.isInterval(literal.getType())) {
      return text + (literal.getTypeName().isYearMonth() ? " months" : " ms");
    }
    return SqlTypeUtil.isNumeric(literal.getType()) || value instanceof Boolean
        ? text
        : "'" + text.replace("'", "''") + "'";
  }
}
