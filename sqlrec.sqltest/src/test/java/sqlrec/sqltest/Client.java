package sqlrec.sqltest;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Session;
import sqlrec.api.table.Table;

/** A session that takes plain strings. */
record Client(Session session) implements AutoCloseable {
  Table execute(String statement) {
    return session.execute(SqlText.of(statement));
  }

  void runScript(String script) {
    session.split(SqlText.of(script)).forEach(session::execute);
  }

  List<List<@Nullable Object>> rows(String statement) {
    return rowsOf(execute(statement));
  }

  static List<List<@Nullable Object>> rowsOf(Table table) {
    return IntStream.range(0, table.rowCount())
        .mapToObj(row -> Arrays.asList(table.row(row)))
        .toList();
  }

  @Override
  public void close() {
    session.close();
  }
}
