package sqlrec.compiler.operator;

import java.util.List;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/**
 * {@code UNION ALL}: takes one row from each input in turn, until all are used or {@code limit} are
 * out.
 */
public record RoundRobinUnion(Schema schema, List<Operator> inputs, long limit)
    implements Operator.Whole {
  @Override
  public Table collect(QueryRun run) {
    Table[] parts = new Table[inputs.size()];
    int[] counts = new int[parts.length];
    long total = 0;
    for (int i = 0; i < parts.length; i++) {
      parts[i] = inputs.get(i).collect(run);
      counts[i] = parts[i].rowCount();
      total += counts[i];
    }
    int size = Math.toIntExact(Math.min(total, limit));
    run.context().charge(size);
    int[] sources = new int[size];
    int[] rows = new int[size];
    new RoundRobin(counts).next(sources, rows);
    Column[] columns = new Column[schema.size()];
    Column[] candidates = new Column[parts.length];
    for (int c = 0; c < columns.length; c++) {
      for (int i = 0; i < parts.length; i++) {
        candidates[i] = parts[i].column(c);
      }
      ColumnBuilder merged = new ColumnBuilder(schema.type(c), size);
      for (int i = 0; i < size; i++) {
        merged.addFrom(candidates[sources[i]], rows[i]);
      }
      columns[c] = merged.build();
    }
    return new Table(schema, columns, size);
  }
}
