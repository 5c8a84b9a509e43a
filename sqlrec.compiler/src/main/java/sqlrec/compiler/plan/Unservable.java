package sqlrec.compiler.plan;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.compiler.query.TableAccess;

/** Says which clause keeps a query from serving requests. */
final class Unservable {
  private Unservable() {}

  static SqlRecException because(String reason) {
    return new SqlRecException(ErrorCode.UNSUPPORTED, reason);
  }

  /** For a node that makes its rows of several others, or of none. */
  static SqlRecException clause(RelNode rel) {
    return because(
        switch (rel) {
          case Aggregate _ ->
              "GROUP BY, DISTINCT or an aggregate without OVER combines rows, and a request's rows are computed one by one; use a window";
          case Sort sort ->
              (sort.getCollation().getKeys().isEmpty() ? "LIMIT" : "ORDER BY")
                  + " works on all rows, and a request's rows are computed one by one; put it in the function that calls the deployment";
          case SetOp operation ->
              operation.kind
                  + " of queries has no one main table; to read several tables, use WINDOW w AS (UNION ...)";
          case Join _ ->
              "a JOIN in a deployment must be inner or left, and on the primary key of its right table; use LAST JOIN";
          case Correlate _, Uncollect _ -> "LATERAL and UNNEST are not supported in a deployment";
          default -> "FROM must name a stored table, whose columns the requests have";
        });
  }

  /** Throws for a subquery in an expression, unless it reads no table. */
  static void checkSubqueries(RelNode rel) {
    RelNode _ =
        rel.accept(
            new RexShuttle() {
              @Override
              public RexNode visitCall(RexCall call) {
                if (call.getOperator() instanceof SubqueryOperator subquery) {
                  checkSubqueries(subquery.query);
                  if (!scannedBy(subquery.query).isEmpty()) {
                    throw because(
                        "a subquery in an expression would read its table on every request; use LAST JOIN");
                  }
                }
                return super.visitCall(call);
              }
            });
    rel.getInputs().forEach(Unservable::checkSubqueries);
  }

  /** The stored table of each scan below a node, from left to right. */
  static List<TableAccess> scannedBy(RelNode rel) {
    TableAccess table = Pushdown.storedTable(rel);
    return table != null
        ? List.of(table)
        : rel.getInputs().stream().flatMap(input -> scannedBy(input).stream()).toList();
  }
}
