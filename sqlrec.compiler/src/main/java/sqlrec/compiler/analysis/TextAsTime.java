package sqlrec.compiler.analysis;

import static sqlrec.api.table.DataType.DATE;
import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.table.DataType;

/**
 * Finds where a query reads text as a time, and keeps {@link PackedDates} out. We check literals,
 * and another dialect also each value as it comes.
 */
final class TextAsTime extends RexShuttle {
  private static final PackFunction SPELLED =
      new PackFunction(
          "implicit_cast",
          OwnFunction.of(
              "implicit_cast",
              VARCHAR,
              List.of(VARCHAR),
              1,
              cells -> {
                if (PackedDates.isDigits((String) cells[0])) {
                  throw PackedDates.refusalInDialect();
                }
                return cells[0];
              }));

  private final RexBuilder builder;
  private final boolean isOurs;

  TextAsTime(RexBuilder builder, boolean isOurs) {
    this.builder = builder;
    this.isOurs = isOurs;
  }

  RelNode guard(RelNode query) {
    return query.accept(
        new RelHomogeneousShuttle() {
          @Override
          public RelNode visit(RelNode node) {
            return super.visit(node).accept(TextAsTime.this);
          }
        });
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // An unchanged query is the same node.
  public RexNode visitSubQuery(RexSubQuery subquery) {
    RelNode guarded = guard(subquery.rel);
    return super.visitSubQuery(guarded == subquery.rel ? subquery : subquery.clone(guarded));
  }

  @Override
  public RexNode visitCall(RexCall written) {
    RexCall call = (RexCall) super.visitCall(written);
    List<RexNode> operands = new ArrayList<>(call.getOperands());
    for (int i = 0; i < operands.size(); i++) {
      if (mayBeDigits(operands.get(i)) && isReadAsTime(call, i)) {
        operands.set(i, guarded(operands.get(i)));
      }
    }
    return operands.equals(call.getOperands()) ? call : call.clone(call.getType(), operands);
  }

  private boolean mayBeDigits(RexNode operand) {
    return operand instanceof RexLiteral
        ? PackedDates.isDigits(literalOf(operand))
        : !isOurs && SqlTypeUtil.isCharacter(operand.getType());
  }

  private boolean isReadAsTime(RexCall call, int operand) {
    if (call.getOperator() instanceof PackFunction function) {
      DataType wanted =
          function.bind(RexUtil.types(call.getOperands())).parameterTypes().get(operand);
      return wanted.equals(DATE) || wanted.equals(TIMESTAMP);
    }
    return (call.getKind() == SqlKind.CAST || call.getKind() == SqlKind.SAFE_CAST)
        && PackedDates.isTime(call.getType(), isOurs);
  }

  private RexNode guarded(RexNode text) {
    if (isOurs) {
      PackedDates.refuseLiteral(literalOf(text));
      return text;
    }
    if (text instanceof RexLiteral) {
      throw PackedDates.refusalInDialect();
    }
    return builder.makeCall(text.getType(), SPELLED, List.of(text));
  }

  /** Empty for anything but a string. */
  private static String literalOf(RexNode node) {
    return node instanceof RexLiteral literal
            && SqlTypeUtil.isCharacter(literal.getType())
            && !literal.isNull()
        ? String.valueOf(literal.getValueAs(String.class))
        : "";
  }
}
