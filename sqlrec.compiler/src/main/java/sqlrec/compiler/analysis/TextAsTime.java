package sqlrec.compiler.analysis;

import static sqlrec.api.table.DataType.DATE;
import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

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
    if (call.getOperator() instanceof PackFunction function) {
      refuseArguments(function, call.getOperands());
    }
    if ((call.getKind() != SqlKind.CAST && call.getKind() != SqlKind.SAFE_CAST)
        || !PackedDates.isTime(call.getType(), isOurs)
        || !SqlTypeUtil.isCharacter(call.getOperands().getFirst().getType())) {
      return call;
    }
    RexNode text = call.getOperands().getFirst();
    String literal = literalOf(text);
    if (isOurs) {
      PackedDates.refuseLiteral(literal);
      return call;
    }
    if (PackedDates.isDigits(literal)) {
      throw PackedDates.refusalInDialect();
    }
    return literal.isEmpty()
        ? call.clone(
            call.getType(), List.of(builder.makeCall(text.getType(), SPELLED, List.of(text))))
        : call;
  }

  private static void refuseArguments(PackFunction function, List<RexNode> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      String literal = literalOf(arguments.get(i));
      if (PackedDates.isDigits(literal)) {
        DataType wanted = function.bind(RexUtil.types(arguments)).parameterTypes().get(i);
        if (wanted.equals(DATE) || wanted.equals(TIMESTAMP)) {
          PackedDates.refuseLiteral(literal);
        }
      }
    }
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
