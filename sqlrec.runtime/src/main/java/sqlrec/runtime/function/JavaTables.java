package sqlrec.runtime.function;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.NamedTable;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.api.table.Values;

/** Tables on their way into and out of an {@code evaluate} method. */
final class JavaTables {
  private JavaTables() {}

  static NamedTable asRows(String name, Table table) {
    JavaType[] types = typesOf(table.schema());
    List<@Nullable Object[]> rows = new ArrayList<>(table.rowCount());
    for (int row = 0; row < table.rowCount(); row++) {
      @Nullable Object[] cells = table.row(row);
      for (int i = 0; i < cells.length; i++) {
        cells[i] = types[i].toJava(cells[i]);
      }
      rows.add(cells);
    }
    return new NamedTable(name, table.schema(), rows);
  }

  static @Nullable Table fromResult(@Nullable Object result) {
    return switch (result) {
      case null -> null;
      case NamedTable named -> fromRows(named);
      case Table table -> withOwnContainers(table);
      default ->
          throw new SqlRecException(
              ErrorCode.BAD_VALUE,
              "it returned a " + result.getClass().getSimpleName() + ", not a table");
    };
  }

  private static Table fromRows(NamedTable named) {
    Schema schema = named.schema();
    JavaType[] types = typesOf(schema);
    TableBuilder table = new TableBuilder(schema, named.rows().size());
    for (@Nullable Object[] cells : named.rows()) {
      int row = table.rowCount() + 1;
      if (cells.length != types.length) {
        throw new SqlRecException(
            ErrorCode.BAD_VALUE,
            "row "
                + row
                + " of its result has "
                + cells.length
                + " cell(s), for the columns "
                + schema);
      }
      for (int i = 0; i < cells.length; i++) {
        try {
          table.column(i).add(types[i].toCell(cells[i]));
        } catch (SqlRecException misfit) {
          throw misfit.within("column `" + schema.name(i) + "` in row " + row + " of its result");
        }
      }
    }
    return table.build();
  }

  /**
   * A list of the function's own class would keep its bundle loaded for as long as the row lives.
   */
  private static Table withOwnContainers(Table table) {
    Column[] columns = new Column[table.schema().size()];
    for (int i = 0; i < columns.length; i++) {
      Column given = table.column(i);
      columns[i] = given;
      if (!given.type().parts().isEmpty()) {
        ColumnBuilder copy = new ColumnBuilder(given.type(), given.size());
        for (int row = 0; row < given.size(); row++) {
          copy.add(Values.convert(given.get(row), given.type()));
        }
        columns[i] = copy.build();
      }
    }
    return new Table(table.schema(), columns, table.rowCount());
  }

  private static JavaType[] typesOf(Schema schema) {
    return schema.fields().stream()
        .map(field -> JavaType.ofCells(field.type()))
        .toArray(JavaType[]::new);
  }
}
