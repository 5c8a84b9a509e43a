package sqlrec.connector.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.connector.jdbc.lane.LaneSupply;
import sqlrec.connector.jdbc.lane.Lanes;
import sqlrec.connector.jdbc.lane.Login;

/** The connections to one database. Making it connects once, so that a mistake shows at once. */
final class Pool implements AutoCloseable {
  private static final int MOST_ATTEMPTS = 4;
  private static final int VALIDATION_SECONDS = 2;
  private static final long OUTAGE_CHECK_MILLIS = 100;
  private static final Duration LANE_IDLE_TIME = Duration.ofMinutes(1);

  /** The SQL states of a serialization failure and of a deadlock. */
  private static final Set<String> ROLLED_BACK = Set.of("40001", "40P01");

  /** Those of a missing table or column, in PostgreSQL and in the others. */
  private static final Set<String> MISSING =
      Set.of("42P01", "42703", "42S02", "42S03", "42S04", "42S22");

  private final PoolOptions options;
  private final Flavor flavor;
  private final HikariDataSource connections;
  private final ScanTurns scans;
  private final @Nullable Lanes lanes;
  private final Redial redial = new Redial();

  /** It warns of a URL that it cannot parse by printing it, password and all. */
  private final Logger postgresParser = Logger.getLogger("org.postgresql.Driver");

  @FunctionalInterface
  interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  Pool(PoolOptions options, LaneSupply supply) {
    this.options = options;
    this.flavor = options.flavor();
    postgresParser.setLevel(Level.SEVERE);
    try {
      HikariConfig config = new HikariConfig();
      config.setDataSource(Drivers.source(options, redial));
      config.setPoolName(options.poolName().isEmpty() ? options.toString() : options.poolName());
      config.setConnectionInitSql(options.flavor().sessionSetUp());
      if (options.isOfShard()) {
        // Many shards may be in one server, each with a pool of its own.
        config.setMinimumIdle(1);
      }
      options.limits().forEach((name, limit) -> set(config, name, limit));
      connections = new HikariDataSource(config);
      scans = new ScanTurns(connections.getMaximumPoolSize(), connections.getConnectionTimeout());
    } catch (SqlRecException e) {
      throw e;
    } catch (SQLException | RuntimeException | LinkageError e) {
      throw failure("cannot connect to ", e.getCause() instanceof SQLException cause ? cause : e);
    }
    lanes = flavor == Flavor.POSTGRES && options.lanes() > 0 ? lanesFrom(supply) : null;
  }

  @Nullable Lanes lanes() {
    return lanes;
  }

  Flavor flavor() {
    return flavor;
  }

  <T> T read(Work<T> work) {
    try {
      return borrow(work);
    } catch (SQLException e) {
      throw failure("", e);
    }
  }

  /** All of it is stored, or none. It runs again if the database ends it to break a deadlock. */
  <T> T write(Work<T> work) {
    for (int attempt = 1; ; attempt++) {
      try {
        return borrow(connection -> inTransaction(connection, work));
      } catch (SQLException e) {
        if (attempt == MOST_ATTEMPTS || !ROLLED_BACK.contains(String.valueOf(e.getSQLState()))) {
          throw failure("", e);
        }
      }
    }
  }

  ScanTurns.Turn takeTurn(boolean spansShards) {
    try {
      return scans.take(spansShards);
    } catch (SQLException e) {
      throw failure("", e);
    }
  }

  /** For a read of any length, which the caller may abandon. Its reader has taken a turn. */
  <T> T stream(Work<T> work) {
    try {
      return borrow(connection -> unhurried(connection, work));
    } catch (SQLException e) {
      throw failure("", e);
    }
  }

  @Override
  public void close() {
    redial.stop();
    connections.close();
    if (lanes != null) {
      lanes.close();
    }
  }

  private @Nullable Lanes lanesFrom(LaneSupply supply) {
    Login login = new Login(options.url(), options.properties());
    Optional<String> obstacle = login.obstacle();
    if (obstacle.isPresent()) {
      LoggerFactory.getLogger(Pool.class).info("{} gets no lanes: {}", options, obstacle.get());
      return null;
    }
    Duration lifetime = Duration.ofMillis(connections.getMaxLifetime());
    return new Lanes(
        options.toString(),
        login,
        new Lanes.Limits(options.lanes(), LANE_IDLE_TIME, lifetime),
        supply);
  }

  /** The pool knows a dead connection only by a few SQL states, and never tests a busy one. */
  private <T> T borrow(Work<T> work) throws SQLException {
    try (Connection connection = options.isOfShard() ? unlessDown() : connections.getConnection()) {
      try {
        return work.on(connection);
      } catch (SQLException e) {
        if (!connection.isClosed() && !connection.isValid(VALIDATION_SECONDS)) {
          connections.evictConnection(connection);
        }
        throw e;
      }
    }
  }

  /** The engine watches only a whole table for outages, so a shard that is down fails by itself. */
  private Connection unlessDown() throws SQLException {
    HikariPool pool = (HikariPool) connections.getHikariPoolMXBean();
    long start = System.nanoTime();
    while (true) {
      try {
        return pool.getConnection(OUTAGE_CHECK_MILLIS);
      } catch (SQLTransientConnectionException noneYet) {
        SQLException outage = redial.outage();
        if (outage != null && pool.getTotalConnections() == 0) {
          throw outage;
        }
        if (System.nanoTime() - start
            > TimeUnit.MILLISECONDS.toNanos(connections.getConnectionTimeout())) {
          throw noneYet;
        }
      }
    }
  }

  private <T> T unhurried(Connection connection, Work<T> work) throws SQLException {
    if (flavor == Flavor.STANDARD) {
      return work.on(connection);
    }
    connection.setNetworkTimeout(Runnable::run, 0);
    T result = work.on(connection);
    if (!connection.getAutoCommit()) {
      connection.commit();
    }
    return result;
  }

  /** The pool rolls back what is not committed. */
  private static <T> T inTransaction(Connection connection, Work<T> work) throws SQLException {
    if (!connection.getMetaData().supportsTransactions()) {
      return work.on(connection);
    }
    connection.setAutoCommit(false);
    T result = work.on(connection);
    connection.commit();
    return result;
  }

  /** Has no cause, because a driver's message may quote the URL with its password. */
  SqlRecException failure(String doing, Throwable failure) {
    Throwable cause = failure;
    if (failure instanceof BatchUpdateException batch && batch.getNextException() != null) {
      cause = batch.getNextException();
    } else if (failure instanceof SQLTransientConnectionException
        && failure.getCause() instanceof SQLException lastAttempt) {
      cause = lastAttempt;
    }
    String message =
        String.valueOf(cause.getMessage())
            .replace(options.url().substring(options.url().indexOf(':', 5)), ":...")
            .replaceFirst("(?s)(; SQL statement:)?\\R.*", "");
    ErrorCode code = codeOf(cause);
    String reason = doing + options + ": " + message;
    return code == ErrorCode.STORE
            && cause instanceof SQLException known
            && Redial.isUnreachable(known)
        ? SqlRecException.unreachable(reason, null)
        : new SqlRecException(code, reason);
  }

  private static ErrorCode codeOf(Throwable failure) {
    if (Thread.currentThread().isInterrupted()) {
      return ErrorCode.CANCELLED;
    }
    return failure instanceof SQLException known
            && MISSING.contains(String.valueOf(known.getSQLState()))
        ? ErrorCode.NOT_FOUND
        : ErrorCode.STORE;
  }

  private static void set(HikariConfig config, String name, int limit) {
    long millis = limit * 1000L;
    switch (name) {
      case "size" -> config.setMaximumPoolSize(limit);
      case "min-idle" -> config.setMinimumIdle(limit);
      case "idle-timeout" -> config.setIdleTimeout(millis);
      case "max-lifetime" -> config.setMaxLifetime(millis);
      case "connection-timeout" -> config.setConnectionTimeout(millis);
      case "validation-timeout" -> config.setValidationTimeout(millis);
      case "keepalive-time" -> config.setKeepaliveTime(millis);
      default -> throw new IllegalArgumentException(name);
    }
  }
}
