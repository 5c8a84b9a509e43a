package sqlrec.connector.jdbc;

import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Table;
import sqlrec.connector.jdbc.lane.Lane;

/**
 * Sends down a lane those of a table's statements that the pool has seen to be quick and small.
 * Whatever a lane does not answer is left to the pool, which alone reports failures.
 */
final class BriefReads {
  static final int MOST_VALUES = 100;

  private static final long LONGEST = Duration.ofMillis(2).toNanos();
  private static final long NOT_BRIEF = Long.MAX_VALUE / 2;
  private static final int MOST_STATEMENTS = 256;

  private final Map<String, Known> statements = new ConcurrentHashMap<>();

  /** A statement that a loop has asked for. Two threads may note it at once; either will do. */
  private static final class Known {
    final @Nullable LaneStatement statement;
    volatile long nanos = NOT_BRIEF;

    Known(@Nullable LaneStatement statement) {
      this.statement = statement;
    }

    /** It falls at once and rises slowly, since a busy loop makes any read look slow. */
    void took(long measured) {
      nanos = Math.clamp(measured, 1, Math.min(NOT_BRIEF, nanos + nanos / 4));
    }
  }

  /** Runs on the lane's loop, where it also ends. Null if it is not sent. */
  @Nullable CompletableFuture<Optional<Table>> read(Lane lane, Query query, ResultRows rows) {
    if (query.condition().parameters().size() > MOST_VALUES) {
      return null;
    }
    Known known = statements.get(query.sql());
    if (known == null) {
      remember(query, rows);
      return null;
    }
    LaneStatement statement = known.statement;
    long nanos = known.nanos;
    if (statement == null || nanos > LONGEST) {
      return null;
    }
    if (!statement.serves(query, rows.columns())) {
      remember(query, rows);
      return null;
    }
    CompletableFuture<Optional<Table>> answer = new CompletableFuture<>();
    long start = System.nanoTime();
    Lane.Reader reader =
        (@Nullable RowSet<Row> result) -> {
          Table table = result == null ? null : statement.read(result, rows.schema());
          if (table == null) {
            known.nanos = NOT_BRIEF;
          } else {
            known.took(System.nanoTime() - start);
          }
          answer.complete(Optional.ofNullable(table));
        };
    return lane.read(statement.sql(), LaneStatement.valuesOf(query), nanos, reader) ? answer : null;
  }

  /** Tells how a statement went in the pool. */
  void note(Query query, long start, int rowCount) {
    Known known = statements.isEmpty() ? null : statements.get(query.sql());
    if (known != null && rowCount <= LaneStatement.MOST_ROWS) {
      known.took(System.nanoTime() - start);
    } else if (known != null) {
      known.nanos = NOT_BRIEF;
    }
  }

  private void remember(Query query, ResultRows rows) {
    if (statements.size() >= MOST_STATEMENTS) {
      statements.clear();
    }
    statements.put(query.sql(), new Known(LaneStatement.of(query, rows.columns())));
  }
}
