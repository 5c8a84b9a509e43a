package sqlrec.compiler.operator;

import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** Some columns of a table, and their schema. */
public record Narrowing(Schema schema, int[] columns) {
  public Table apply(Table table) {
    return Batches.pick(table, columns, schema);
  }
}
