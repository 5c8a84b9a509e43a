package sqlrec.compiler.analysis;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;

/**
 * Hides a subquery's reference to a key of an outer {@code GROUP BY} until Calcite has finished
 * converting. It renumbers such references wrongly when there are several.
 */
final class GroupKey extends SqlFunction {
  private final RexNode reference;

  GroupKey(RexNode reference) {
    super(
        reference.toString(), SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
    this.reference = reference;
  }

  /** Puts the references back. */
  static RelNode reveal(RelNode rel) {
    RelNode copy =
        rel.getInputs().isEmpty()
            ? rel
            : rel.copy(rel.getTraitSet(), rel.getInputs().stream().map(GroupKey::reveal).toList());
    return copy.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            return call.getOperator() instanceof GroupKey key
                ? key.reference
                : super.visitCall(call);
          }

          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            return super.visitSubQuery(subquery.clone(reveal(subquery.rel)));
          }
        });
  }
}
