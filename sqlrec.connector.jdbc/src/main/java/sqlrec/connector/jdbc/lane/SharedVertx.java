package sqlrec.connector.jdbc.lane;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.internal.VertxInternal;
import io.vertx.sqlclient.Tuple;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.LoggerFactory;
import sqlrec.api.connector.SharedClients;

/** One Vert.x for all of a connector's lanes. It starts with the first, and ends with the last. */
final class SharedVertx {
  private static final int CLOSE_SECONDS = 2;

  private final SharedClients<SharedVertx, Vertx> users =
      new SharedClients<>(_ -> start(), SharedVertx::stop);
  private volatile boolean isRehearsed;

  SharedClients<SharedVertx, Vertx>.Share share() {
    return users.share(this);
  }

  /** The first login loads hundreds of classes, which no loop with requests should wait for. */
  void rehearse(VertxInternal vertx, Login.Ways ways)
      throws ExecutionException, InterruptedException, TimeoutException {
    if (isRehearsed) {
      return;
    }
    Link link = new Link(vertx.getOrCreateContext(), ways);
    try {
      link.connection()
          .compose(connection -> connection.preparedQuery("SELECT $1::int8").execute(Tuple.of(1L)))
          .toCompletionStage()
          .toCompletableFuture()
          .get(2L * Link.LOGIN_SECONDS, TimeUnit.SECONDS);
      isRehearsed = true;
    } finally {
      link.close();
    }
  }

  private static Vertx start() {
    return Vertx.vertx(
        new VertxOptions()
            // Its sockets must be of the kind that the shared loops take.
            .setPreferNativeTransport(true)
            .setEventLoopPoolSize(1)
            .setInternalBlockingPoolSize(1)
            .setWorkerPoolSize(1)
            .setUseDaemonThread(true)
            .setDisableTCCL(true)
            .setFileSystemOptions(
                new FileSystemOptions()
                    .setFileCachingEnabled(false)
                    .setClassPathResolvingEnabled(false)));
  }

  private static void stop(Vertx vertx) {
    try {
      vertx.close().await(CLOSE_SECONDS, TimeUnit.SECONDS);
    } catch (TimeoutException _) {
      LoggerFactory.getLogger(SharedVertx.class).warn("the lanes to PostgreSQL are slow to close");
    }
    // Vert.x leaves a listener of these on each loop, which would keep this bundle in memory.
    ((VertxInternal) vertx).nameResolver().nettyAddressResolverGroup().close();
  }
}
