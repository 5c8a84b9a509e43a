package sqlrec.connector.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.logging.Level;
import java.util.logging.Logger;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** The connections to one database. Making it connects once, so that a mistake shows at once. */
final class Pool implements AutoCloseable {
  private final PoolOptions options;
  private final HikariDataSource connections;

  /** It warns of a URL that it cannot parse by printing it, password and all. */
  private final Logger postgresParser = Logger.getLogger("org.postgresql.Driver");

  @FunctionalInterface
  interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  Pool(PoolOptions options) {
    this.options = options;
    postgresParser.setLevel(Level.SEVERE);
    try {
      HikariConfig config = new HikariConfig();
      config.setDataSource(Drivers.source(options));
      config.setPoolName(options.poolName().isEmpty() ? options.toString() : options.poolName());
      config.setConnectionInitSql(options.flavor().useUtc());
      options.limits().forEach((name, limit) -> set(config, name, limit));
      connections = new HikariDataSource(config);
    } catch (SqlRecException e) {
      throw e;
    } catch (SQLException | RuntimeException e) {
      throw failure("cannot connect to ", e.getCause() instanceof SQLException cause ? cause : e);
    }
  }

  Flavor flavor() {
    return options.flavor();
  }

  <T> T read(Work<T> work) {
    try (Connection connection = connections.getConnection()) {
      return work.on(connection);
    } catch (SQLException e) {
      throw failure("", e);
    }
  }

  /** All of it is stored, or none: the pool rolls back what is not committed. */
  <T> T write(Work<T> work) {
    return read(
        connection -> {
          connection.setAutoCommit(false);
          T result = work.on(connection);
          connection.commit();
          return result;
        });
  }

  /** For a read of any length, which the caller may abandon. */
  <T> T stream(Work<T> work) {
    return write(
        connection -> {
          connection.setNetworkTimeout(Runnable::run, 0);
          return work.on(connection);
        });
  }

  @Override
  public void close() {
    connections.close();
  }

  /** Has no cause, because a driver's message may quote the URL with its password. */
  private SqlRecException failure(String doing, Exception failure) {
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
    return new SqlRecException(
        Thread.currentThread().isInterrupted() ? ErrorCode.CANCELLED : ErrorCode.STORE,
        doing + options + ": " + message);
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
