package sqlrec.compiler.plan;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/** A column of an outer query's current row. */
record OuterColumn(CorrelationId row, int field) {
  static @Nullable OuterColumn of(RexNode node) {
    return node instanceof RexFieldAccess access
            && access.getReferenceExpr() instanceof RexCorrelVariable variable
        ? new OuterColumn(variable.id, access.getField().getIndex())
        : null;
  }

  /** The outer columns that an expression reads, each with a reference to it. */
  static Map<OuterColumn, RexFieldAccess> in(RexNode expression) {
    Finder finder = new Finder();
    expression.accept(finder);
    return finder.found;
  }

  /** The outer columns that a plan reads and does not itself supply. */
  static Map<OuterColumn, RexFieldAccess> in(RelNode rel) {
    Finder finder = new Finder();
    RelNode _ = rel.accept(finder);
    rel.getInputs().forEach(input -> finder.found.putAll(in(input)));
    finder.found.keySet().removeIf(column -> rel.getVariablesSet().contains(column.row()));
    return finder.found;
  }

  private static final class Finder extends RexShuttle {
    private final Map<OuterColumn, RexFieldAccess> found = new LinkedHashMap<>();

    @Override
    public RexNode visitFieldAccess(RexFieldAccess access) {
      OuterColumn column = of(access);
      if (column != null) {
        found.put(column, access);
      }
      return super.visitFieldAccess(access);
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery subquery) {
      found.putAll(in(subquery.rel));
      return super.visitSubQuery(subquery);
    }
  }
}
