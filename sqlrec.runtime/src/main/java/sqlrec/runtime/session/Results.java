package sqlrec.runtime.session;

import java.util.Collection;
import java.util.List;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.runtime.definition.DdlText;

/** The small tables that statements answer with. */
final class Results {
  private static final Schema CACHED =
      Schema.of(new Field("table_name", DataType.VARCHAR), new Field("count", DataType.BIGINT));

  private Results() {}

  static Table message(String text) {
    return list("msg", List.of(text));
  }

  static Table list(String column, Collection<String> values) {
    TableBuilder rows =
        new TableBuilder(Schema.of(new Field(column, DataType.VARCHAR)), values.size());
    values.forEach(rows.column(0)::add);
    return rows.build();
  }

  static Table plan(List<String> lines) {
    return list("plan", lines.stream().map(DdlText::maskedSql).toList());
  }

  static Table cached(String name, Table table) {
    return new TableBuilder(CACHED, 1).addRow(name, (long) table.rowCount()).build();
  }

  static Table nothingCached() {
    return Table.empty(CACHED);
  }
}
