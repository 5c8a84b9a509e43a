package sqlrec.connector.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;

/** The writes of one statement, in the connection's transaction. {@code key} is -1 for none. */
record Writes(Connection connection, RemoteTable table, int key) {
  private static final int BATCH_ROWS = 1000;

  void insert(Table rows) throws SQLException {
    String sql =
        table.flavor().insert(table.sql(), table.names(), key < 0 ? null : keyColumn().sql());
    run(sql, rows, IntStream.range(0, table.columns().size()).boxed().toList());
  }

  void delete(Table rows) throws SQLException {
    requireOneEach(run("DELETE FROM " + table.sql() + byKey(), rows, List.of(key)));
  }

  /**
   * A row that keeps its key is changed in place, so that its undeclared columns stay. The others
   * all leave before any arrives, since one may take a key that another gives up.
   */
  void update(Table before, Table after) throws SQLException {
    int[] staying = rows(before, after, true);
    int[] moving = rows(before, after, false);
    List<Integer> columns =
        IntStream.range(0, table.columns().size())
            .filter(column -> column != key && changes(before, after, column))
            .boxed()
            .collect(Collectors.toCollection(ArrayList::new));
    if (!columns.isEmpty()) {
      String assignments =
          columns.stream()
              .map(column -> table.columns().get(column).sql() + " = ?")
              .collect(Collectors.joining(", "));
      columns.add(key);
      requireOneEach(
          run(
              "UPDATE " + table.sql() + " SET " + assignments + byKey(),
              after.select(staying, staying.length),
              columns));
    }
    delete(before.select(moving, moving.length));
    insert(after.select(moving, moving.length));
  }

  private int[] rows(Table before, Table after, boolean keepingKey) {
    return IntStream.range(0, before.rowCount())
        .filter(row -> isSame(before, after, key, row) == keepingKey)
        .toArray();
  }

  /** Writing back a column that was only read would store it as reading rounded it. */
  private static boolean changes(Table before, Table after, int column) {
    return IntStream.range(0, before.rowCount())
        .anyMatch(row -> !isSame(before, after, column, row));
  }

  private static boolean isSame(Table before, Table after, int column, int row) {
    return Objects.equals(before.column(column).get(row), after.column(column).get(row));
  }

  /** Gives the most rows that one execution touched. */
  private int run(String sql, Table rows, List<Integer> columns) throws SQLException {
    if (rows.rowCount() == 0) {
      return 0;
    }
    int most = 0;
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int row = 0; row < rows.rowCount(); row++) {
        for (int i = 0; i < columns.size(); i++) {
          RemoteColumn column = table.columns().get(columns.get(i));
          column.bind(statement, i + 1, column.parameter(rows.column(columns.get(i)).get(row)));
        }
        statement.addBatch();
        if ((row + 1) % BATCH_ROWS == 0 || row + 1 == rows.rowCount()) {
          most = Arrays.stream(statement.executeBatch()).reduce(most, Math::max);
        }
      }
    }
    return most;
  }

  /** Otherwise a change by key would reach rows that the statement did not match. */
  private void requireOneEach(int mostRows) {
    if (mostRows > 1) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "the database has several rows for one value of the key `"
              + keyColumn().field().name()
              + "`, so nothing was changed");
    }
  }

  private String byKey() {
    return " WHERE " + keyColumn().sql() + " = ?";
  }

  private RemoteColumn keyColumn() {
    return table.columns().get(key);
  }
}
