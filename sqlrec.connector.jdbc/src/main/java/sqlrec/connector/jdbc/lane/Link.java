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

/**
 * One connection, on the loop of a context. It has a factory of its own, since closing that is the
 * only way to leave a server that does not answer.
 */
record Link(ConnectionFactory<PgConnectOptions> factory, Future<PgConnection> connection) {
  static final int LOGIN_SECONDS = 10;

  static Link open(ContextInternal context, PgConnectOptions options) {
    ConnectionFactory<PgConnectOptions> factory =
        PgDriver.INSTANCE.createConnectionFactory(
            context.owner(), new NetClientOptions().setTcpKeepAlive(true));
    return new Link(
        factory,
        factory
            .connect(context, options)
            .map(
                socket -> {
                  PgConnection connection =
                      (PgConnection) PgDriver.INSTANCE.wrapConnection(context, factory, socket);
                  socket.init((ConnectionContext) connection);
                  return connection;
                })
            .timeout(LOGIN_SECONDS, TimeUnit.SECONDS));
  }

  void close() {
    var _ = factory.close();
  }
}
