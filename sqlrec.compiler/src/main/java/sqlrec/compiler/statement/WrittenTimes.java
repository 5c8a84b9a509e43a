package sqlrec.compiler.statement;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sqlrec.api.SqlText;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.dialect.Term;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/**
 * Keeps another dialect's {@code 20240131} from being stored as a count since 1970.
 *
 * @param fields those of the rows that go to a column of times, and are no times themselves
 */
record WrittenTimes(List<Integer> fields) {
  private static final List<DataType> TIMES =
      List.of(DataType.DATE, DataType.TIME, DataType.TIMESTAMP);
  private static final Pattern DIGITS = Pattern.compile("\\s*\\d+\\s*");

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

  Table checked(Table rows) {
    for (int field : fields) {
      for (int row = 0; row < rows.rowCount(); row++) {
        Object cell = rows.column(field).get(row);
        if (cell instanceof Number
            || (cell instanceof String text && DIGITS.matcher(text).matches())) {
          throw Term.refusal("storing digits alone as a time", "write it as '2024-01-31'");
        }
      }
    }
    return rows;
  }
}
