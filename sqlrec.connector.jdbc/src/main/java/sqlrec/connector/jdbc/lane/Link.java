package sqlrec.connector.jdbc.lane;

import io.vertx.core.Future;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.net.NetClientOptions;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.PgConnection;
import io.vertx.pgclient.spi.PgDriver;
import io.vertx.sqlclient.spi.connection.ConnectionContext;
import io.vertx.sqlclient.spi.connection.ConnectionFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One connection, on the loop of a context. It has a factory of its own, since closing that is the
 * only way to leave a server that does not answer.
 */
final class Link {
  static final int LOGIN_SECONDS = 10;

  private static final String NO_TLS = "Postgres Server does not handle SSL connection";

  private final ContextInternal context;
  private final Future<PgConnection> connection;
  private @Nullable ConnectionFactory<PgConnectOptions> factory;
  private boolean isClosed;

  Link(ContextInternal context, Login.Ways ways) {
    this.context = context;
    PgConnectOptions plain = ways.ifServerHasNoTls();
    // Vert.x's own "prefer" leaves its first socket open, and drops TLS after any failure.
    connection =
        connect(ways.first())
            .recover(
                failure ->
                    plain != null && NO_TLS.equals(failure.getMessage())
                        ? connect(plain)
                        : Future.failedFuture(failure))
            .timeout(LOGIN_SECONDS, TimeUnit.SECONDS);
  }

  Future<PgConnection> connection() {
    return connection;
  }

  synchronized void close() {
    isClosed = true;
    closeSocket();
  }

  private synchronized Future<PgConnection> connect(PgConnectOptions options) {
    closeSocket();
    if (isClosed) {
      return Future.failedFuture("the lane is closed");
    }
    ConnectionFactory<PgConnectOptions> own =
        PgDriver.INSTANCE.createConnectionFactory(
            context.owner(), new NetClientOptions().setTcpKeepAlive(true));
    factory = own;
    return own.connect(context, options)
        .map(
            socket -> {
              PgConnection made =
                  (PgConnection) PgDriver.INSTANCE.wrapConnection(context, own, socket);
              socket.init((ConnectionContext) made);
              return made;
            });
  }

  private void closeSocket() {
    if (factory != null) {
      var _ = factory.close();
      factory = null;
    }
  }
}
