package sqlrec.connector.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;

/** Reads the rows of one statement into batches. */
record ResultRows(Schema schema, List<? extends Cells> columns, RemoteTable table) {
  static final int BATCH_ROWS = 2000;

  /** Reads one column of a result. */
  sealed interface Cells permits RemoteColumn, ComputedColumn {
    StoredType stored();

    void readInto(ColumnBuilder cells, ResultSet row, int column) throws SQLException;

    /** The cell for a value of the stored type's natural one, or for an array's elements. */
    @Nullable Object cellOf(@Nullable Object value);
  }

  /** All rows of a lookup. */
  Table find(Connection connection, Query query) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
      query.condition().bind(statement);
      table.limitTime(statement);
      try (ResultSet result = statement.executeQuery()) {
        return next(result, query.condition().parameters().size(), Integer.MAX_VALUE);
      }
    }
  }

  /** Hands over each full batch, and returns the rest. It may leave a transaction open. */
  Table stream(Connection connection, Query query, ResultLengths lengths, Consumer<Table> batches)
      throws SQLException {
    Connection bare = bare(connection);
    try {
      if (table.flavor() != Flavor.POSTGRES) {
        return inBatches(connection, query, batches);
      }
      Table only = lengths.wasAlwaysShort(query.sql()) ? ifShort(connection, query) : null;
      if (only != null) {
        return only;
      }
      // Outside a transaction, PostgreSQL sends all rows at once.
      connection.setAutoCommit(false);
      Table last =
          inBatches(
              connection,
              query,
              full -> {
                lengths.note(query.sql(), false);
                batches.accept(full);
              });
      lengths.note(query.sql(), true);
      return last;
    } catch (SQLException e) {
      if (bare != null && Thread.currentThread().isInterrupted() && bare.isClosed()) {
        Thread.startVirtualThread(() -> endInServer(bare));
      }
      throw e;
    }
  }

  /** Null if the rows fill a batch, and so there may be more. */
  private @Nullable Table ifShort(Connection connection, Query query) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
      query.condition().bind(statement);
      statement.setMaxRows(BATCH_ROWS);
      try (ResultSet result = statement.executeQuery()) {
        Table rows = next(result, query.condition().parameters().size(), BATCH_ROWS);
        return rows.rowCount() < BATCH_ROWS ? rows : null;
      }
    }
  }

  private Table inBatches(Connection connection, Query query, Consumer<Table> batches)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
      query.condition().bind(statement);
      statement.setFetchSize(BATCH_ROWS);
      try (ResultSet result = statement.executeQuery()) {
        Table batch = next(result, query.condition().parameters().size(), BATCH_ROWS);
        while (batch.rowCount() == BATCH_ROWS) {
          handOver(batch, batches, statement);
          batch = next(result, BATCH_ROWS, BATCH_ROWS);
        }
        return batch;
      }
    }
  }

  private Table next(ResultSet result, int expected, int most) throws SQLException {
    TableBuilder rows = new TableBuilder(schema, expected);
    int count = 0;
    for (; count < most && result.next(); count++) {
      for (int column = 0; column < columns.size(); column++) {
        columns.get(column).readInto(rows.column(column), result, column + 1);
      }
    }
    // Rows with no columns still have a number.
    return columns.isEmpty() ? new Table(schema, new Column[0], count) : rows.build();
  }

  /** The driver's own connection, where a statement can be ended from outside it. */
  private @Nullable Connection bare(Connection pooled) throws SQLException {
    return switch (table.flavor()) {
      case POSTGRES -> pooled.unwrap(BaseConnection.class);
      case MYSQL -> pooled.unwrap(org.mariadb.jdbc.Connection.class);
      case H2, STANDARD -> null;
    };
  }

  /** Cancelling closes the socket, which a server notices only when it has a row to send. */
  private static void endInServer(Connection closed) {
    try {
      if (closed instanceof BaseConnection postgres) {
        postgres.getQueryExecutor().sendQueryCancel();
      } else {
        ((org.mariadb.jdbc.Connection) closed).cancelCurrentQuery();
      }
    } catch (SQLException _) {
      // It has ended already, or the server is gone.
    }
  }

  /** MySQL sends all rows unasked, and closing would read them to their end. */
  private void handOver(Table batch, Consumer<Table> batches, PreparedStatement statement) {
    try {
      batches.accept(batch);
    } catch (RuntimeException enough) {
      if (table.flavor() == Flavor.MYSQL) {
        try {
          statement.getConnection().unwrap(org.mariadb.jdbc.Connection.class).cancelCurrentQuery();
        } catch (SQLException e) {
          enough.addSuppressed(e);
        }
      }
      throw enough;
    }
  }
}
