package sqlrec.compiler.fallback;

import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A leaf of an Enumerable plan: the rows of one of our operators, handed in through the context.
 */
public final class InputRows extends AbstractRelNode implements EnumerableRel {
  private final int index;

  public InputRows(RelOptCluster cluster, RelDataType rowType, int index) {
    super(cluster, cluster.traitSetOf(EnumerableConvention.INSTANCE));
    this.rowType = rowType;
    this.index = index;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("index", index);
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer prefer) {
    Expression inputs =
        Expressions.convert_(
            Expressions.call(DataContext.ROOT, "get", Expressions.constant(CalciteContext.INPUTS)),
            Object[].class);
    Expression rows =
        Expressions.convert_(
            Expressions.arrayIndex(inputs, Expressions.constant(index)), Enumerable.class);
    return implementor.result(
        PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY, false),
        Blocks.toFunctionBlock(rows));
  }
}
