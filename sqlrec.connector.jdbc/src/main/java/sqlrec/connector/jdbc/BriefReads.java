package sqlrec.connector.jdbc;

import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.Filter;
import sqlrec.api.table.Table;
import sqlrec.connector.jdbc.lane.Lane;
import sqlrec.connector.jdbc.lane.Lanes;

/**
 * Sends down a lane those of a table's statements that the pool has seen to be quick and small.
 * Whatever a lane does not answer is left to the pool, which alone reports failures.
 */
final class BriefReads {
  private static final int MOST_VALUES = 100;
  private static final int MOST_STATEMENTS = 256;

  private final Map<String, Known> statements = new ConcurrentHashMap<>();

  /** Those of the pool, once it has run a statement and if it has any. */
  private volatile @Nullable Lanes lanes;

  /** A statement that a loop has asked for. */
  private record Known(LaneStatement statement, Briefness briefness) {}

  /** Whether the caller should write out a statement with so many values, to {@link #read} it. */
  boolean mayTake(int values) {
    return lanes != null && values <= MOST_VALUES && Lanes.isOnLoop();
  }

  static int valuesIn(List<Filter> filters) {
    int count = 0;
    for (Filter filter : filters) {
      count +=
          switch (filter) {
            case Filter.And(List<Filter> parts) -> valuesIn(parts);
            case Filter.Or(List<Filter> parts) -> valuesIn(parts);
            case Filter.In in -> in.values().size();
            default -> 1;
          };
    }
    return count;
  }

  /** It ends on the calling loop. Null if it is not sent. */
  @Nullable CompletableFuture<Optional<Table>> read(Query query, ResultRows rows) {
    Known known = statements.get(query.sql());
    if (known == null || !known.statement().serves(query, rows.columns())) {
      learn(query, rows);
      return null;
    }
    LaneStatement statement = known.statement();
    Lanes own = lanes;
    long nanos = known.briefness().expectedNanos();
    Lane lane = own == null || nanos == 0 ? null : own.current();
    if (lane == null) {
      return null;
    }
    CompletableFuture<Optional<Table>> answer = new CompletableFuture<>();
    long start = System.nanoTime();
    Lane.Reader reader =
        (@Nullable RowSet<Row> result) -> {
          Table table = null;
          try {
            table = result == null ? null : statement.read(result, rows.schema());
          } finally {
            if (table == null) {
              known.briefness().wentBadly();
            } else {
              known.briefness().tookInLane(System.nanoTime() - start);
            }
            answer.complete(Optional.ofNullable(table));
          }
        };
    return lane.read(statement.sql(), LaneStatement.valuesOf(query), nanos, reader) ? answer : null;
  }

  /** Tells how a statement went in the pool. */
  void note(Pool pool, Query query, long start, int rowCount) {
    lanes = pool.lanes();
    Known known = statements.isEmpty() ? null : statements.get(query.sql());
    if (known != null && rowCount <= LaneStatement.MOST_ROWS) {
      known.briefness().tookInPool(System.nanoTime() - start);
    } else if (known != null) {
      known.briefness().wentBadly();
    }
  }

  /** A value that no lane takes, such as NULL, says nothing of the statement's other runs. */
  private void learn(Query query, ResultRows rows) {
    LaneStatement statement = LaneStatement.of(query, rows.columns());
    if (statement != null) {
      if (statements.size() >= MOST_STATEMENTS) {
        statements.clear();
      }
      statements.put(query.sql(), new Known(statement, new Briefness()));
    }
  }
}
