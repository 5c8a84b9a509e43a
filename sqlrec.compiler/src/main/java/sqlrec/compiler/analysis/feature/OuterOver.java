package sqlrec.compiler.analysis.feature;

import static java.util.Objects.requireNonNull;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;
import sqlrec.compiler.analysis.OperatorTable;

/** Reads OpenMLDB's {@code round(avg(x), 2) OVER w} as {@code round(avg(x) OVER w, 2)}. */
final class OuterOver extends SqlShuttle {
  private final SqlCall over;
  private boolean hasMoved;

  private OuterOver(SqlCall over) {
    this.over = over;
  }

  /** Null unless the function before {@code OVER} is a scalar one, around some aggregate. */
  static @Nullable SqlNode movedInward(SqlCall over) {
    SqlCall function = over.operand(0);
    if (!(function.getOperator() instanceof SqlFunction) || isAggregate(function)) {
      return null;
    }
    OuterOver mover = new OuterOver(over);
    SqlNode moved = function.accept(mover);
    return mover.hasMoved ? moved : null;
  }

  @Override
  public SqlNode visit(SqlCall call) {
    if (call.getKind() == SqlKind.OVER || call.isA(SqlKind.QUERY)) {
      return call;
    }
    if (!isAggregate(call)) {
      return requireNonNull(super.visit(call));
    }
    hasMoved = true;
    return over.getOperator().createCall(call.getParserPosition(), call, over.operand(1));
  }

  private static boolean isAggregate(SqlCall call) {
    String name = call.getOperator().getName();
    return call.getOperator().isAggregator()
        || FeatureAliases.isAggregate(name)
        || OperatorTable.isAggregate(name);
  }
}
