package sqlrec.sqltest;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;

/** One statement and what is expected of it. */
record Step(String place, String sql, Expectation expectation, String expected) {
  /** Signs of Java, of Calcite's plans or of generated code, which no error may show. */
  private static final Pattern INTERNALS =
      Pattern.compile(
          "\\b(java|org|com|sqlrec)\\.[a-z]+\\.|[a-z](Exception|Error)\\b|Logical[A-Z]|\\b(Rex|Sql|Rel)[A-Z]"
              + "|rel#|\\$cor|RecordType|CHARACTER SET|internal error|generated code|out of bounds for"
              + "|For input string|Cannot invoke");

  enum Expectation {
    SUCCESS,
    ROWS,
    BAG,
    TEXT,
    ERROR
  }

  /** Runs the statement, and says how its outcome differs from what was expected. */
  Optional<String> check(Client client) {
    Table result;
    try {
      result = client.execute(sql);
    } catch (SqlRecException failure) {
      String message = String.valueOf(failure.getMessage());
      return verdict(
          expectation == Expectation.ERROR && isIn(message) && !INTERNALS.matcher(message).find(),
          "the error " + message);
    }
    JsonRows rows = JsonRows.of(result);
    return verdict(
        switch (expectation) {
          case SUCCESS -> true;
          case ROWS -> rows.match(expected, true);
          case BAG -> rows.match(expected, false);
          case TEXT -> isIn(firstColumn(result));
          case ERROR -> false;
        },
        rows.text());
  }

  private boolean isIn(String text) {
    return Pattern.compile(expected, Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
        .matcher(text)
        .find();
  }

  private static String firstColumn(Table table) {
    return IntStream.range(0, table.rowCount())
        .mapToObj(row -> String.valueOf(table.column(0).get(row)))
        .collect(joining("\n"));
  }

  private Optional<String> verdict(boolean passed, String outcome) {
    return passed
        ? Optional.empty()
        : Optional.of(
            "%s: %s%n  expected %s %s%n  but got %s"
                .formatted(place, sql, expectation, expected, outcome));
  }
}
