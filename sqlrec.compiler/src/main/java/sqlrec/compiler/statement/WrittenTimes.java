package sqlrec.compiler.statement;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import sqlrec.api.SqlText;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.dialect.Term;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.analysis.PackedDates;

/**
 * Keeps {@code 20240131} from being stored as a count since 1970.
 *
 * @param fields those of the rows that go to a column of times, and are no times themselves
 */
record WrittenTimes(List<Integer> fields) {
  private static final List<DataType> TIMES =
      List.of(DataType.DATE, DataType.TIME, DataType.TIMESTAMP);

  /** The fields of {@code given} from {@code first} on go to these columns of the table. */
  static WrittenTimes of(
      SqlText source, Schema given, int first, List<Integer> columns, Schema table) {
    return new WrittenTimes(
        IntStream.range(first, first + columns.size())
            .filter(
                field ->
                    !source.dialect().equals(Dialect.DEFAULT)
                        && TIMES.contains(table.type(columns.get(field - first)))
                        && !TIMES.contains(given.type(field)))
            .boxed()
            .toList());
  }

  /** In our dialect only literals count: those among a query's or a row's values. */
  static void refuseLiterals(SqlText source, SqlNode rows, List<Integer> columns, Schema table) {
    switch (rows) {
      case SqlSelect select -> refuseLiterals(source, select.getSelectList(), columns, table);
      case SqlOrderBy ordered -> refuseLiterals(source, ordered.query, columns, table);
      case SqlWith with -> refuseLiterals(source, with.body, columns, table);
      case SqlCall row when row.getKind() == SqlKind.ROW ->
          refuseLiterals(
              source,
              SqlNodeList.of(row.getParserPosition(), row.getOperandList()),
              columns,
              table);
      case SqlCall parts when parts.getKind() == SqlKind.VALUES || parts.isA(SqlKind.SET_QUERY) ->
          parts.getOperandList().forEach(part -> refuseLiterals(source, part, columns, table));
      case SqlNodeList values
          when values.size() == columns.size() && source.dialect().equals(Dialect.DEFAULT) -> {
        for (int i = 0; i < values.size(); i++) {
          DataType type = table.type(columns.get(i));
          if (SqlUtil.stripAs(values.get(i)) instanceof SqlCharStringLiteral text
              && (type.equals(DataType.DATE) || type.equals(DataType.TIMESTAMP))) {
            PackedDates.refuseLiteral(text.getValueAs(String.class));
          }
        }
      }
      default -> {}
    }
  }

  Table checked(Table rows) {
    for (int field : fields) {
      for (int row = 0; row < rows.rowCount(); row++) {
        Object cell = rows.column(field).get(row);
        if (cell instanceof Number || (cell instanceof String text && PackedDates.isDigits(text))) {
          throw Term.refusal("storing digits alone as a time", "write it as '2024-01-31'");
        }
      }
    }
    return rows;
  }
}
