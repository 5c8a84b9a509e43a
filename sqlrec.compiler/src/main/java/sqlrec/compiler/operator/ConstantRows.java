package sqlrec.compiler.operator;

import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** Rows that were known at compile time. */
public record ConstantRows(Table rows) implements Operator.Whole {
  @Override
  public Schema schema() {
    return rows.schema();
  }

  @Override
  public Table collect(QueryRun run) {
    return rows;
  }
}
