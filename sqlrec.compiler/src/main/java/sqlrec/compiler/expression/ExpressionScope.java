package sqlrec.compiler.expression;

import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.jspecify.annotations.Nullable;
import sqlrec.compiler.operator.Subquery;

/** What the names in an expression refer to. The planner supplies it. */
public interface ExpressionScope {
  RexBuilder builder();

  /** The column of the batch that holds an input field. */
  int columnOf(int field);

  /** The cell of the run that holds a column of an outer query's row. */
  int cellOf(RexFieldAccess outerColumn);

  /** A cell in which an expression can keep something for the length of the run. */
  int newCell();

  /** Plans the subquery that a call stands for, or gives null if it is an ordinary call. */
  @Nullable Subquery subquery(RexCall call);
}
