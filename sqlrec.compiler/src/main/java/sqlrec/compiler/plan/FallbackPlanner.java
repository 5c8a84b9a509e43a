package sqlrec.compiler.plan;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;
import sqlrec.compiler.analysis.Types;
import sqlrec.compiler.fallback.EnumerableOperator;
import sqlrec.compiler.fallback.InputRows;
import sqlrec.compiler.operator.Narrowing;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.Projection;

/** Hands single operators to Calcite. Their inputs, and all expressions around them, stay ours. */
final class FallbackPlanner {
  private final Planner planner;

  FallbackPlanner(Planner planner) {
    this.planner = planner;
  }

  Operator operator(RelNode rel, ImmutableBitSet needed) {
    String what =
        switch (rel) {
          case LogicalIntersect _ -> "INTERSECT";
          case LogicalMinus _ -> "EXCEPT";
          default -> rel.getRelTypeName().replace("Logical", "");
        };
    planner.state.explain(what, "fallback");
    List<Operator> inputs = new ArrayList<>();
    List<RelNode> leaves = new ArrayList<>();
    for (RelNode input : rel.getInputs()) {
      boolean isSetOperation = rel instanceof org.apache.calcite.rel.core.SetOp;
      RelDataType common =
          isSetOperation
              ? Types.toCalcite(Types.schemaOf(rel.getRowType()), rel.getCluster().getTypeFactory())
              : input.getRowType();
      leaves.add(new InputRows(rel.getCluster(), common, inputs.size()));
      inputs.add(planner.planAll(Planner.conformed(input, common)));
    }
    Operator all = EnumerableOperator.of(rel.copy(rel.getTraitSet(), leaves), inputs, what);
    Narrowing columns = Planner.narrow(rel, needed);
    return new Projection(
        all,
        columns.schema(),
        needed.asList().stream()
            .<Projection.Output>map(field -> (run, batch) -> batch.column(field))
            .toList());
  }
}
