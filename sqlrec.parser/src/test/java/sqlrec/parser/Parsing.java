package sqlrec.parser;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.parser.statement.Statement;

/** The dialect with no Flink parser behind it: asking for one fails the test. */
final class Parsing {
  static final DefaultDialect DIALECT =
      new DefaultDialect(
          text -> {
            throw new AssertionError("Flink was asked to parse " + text.source().text());
          });

  private Parsing() {}

  static Statement parse(String sql) {
    return DIALECT.parse(SqlText.of(sql));
  }

  static SqlRecException failure(String sql) {
    return catchThrowableOfType(SqlRecException.class, () -> parse(sql));
  }
}
