package sqlrec.connector.jdbc.lane;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.netty.util.internal.ThreadExecutorMap;
import io.vertx.core.Vertx;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.VertxInternal;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.sqlclient.Tuple;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.SharedClients;

/** The lanes to one database: one for each event loop that asks, up to a limit. */
public final class Lanes implements AutoCloseable {
  private static final long SHORTEST_PAUSE = Duration.ofSeconds(1).toNanos();
  private static final long LONGEST_PAUSE = Duration.ofMinutes(5).toNanos();

  private final String name;
  private final Login login;
  private final int most;
  private final Duration lifetime;
  private final SharedClients<SharedVertx, Vertx>.Share vertx;
  private final Map<EventLoop, Seat> seats = new ConcurrentHashMap<>();
  private final ExecutorService openers = Executors.newVirtualThreadPerTaskExecutor();

  private volatile boolean isRehearsed;

  /** Connects nothing yet. The name is for the log. */
  public Lanes(String name, Login login, int most, Duration lifetime, SharedVertx vertx) {
    this.name = name;
    this.login = login;
    this.most = most;
    this.lifetime = lifetime;
    this.vertx = vertx.share();
  }

  /** The calling loop's lane, or null if it has none yet or the caller is no loop. Never blocks. */
  public @Nullable Lane current() {
    if (!(Thread.currentThread() instanceof FastThreadLocalThread)
        || !(ThreadExecutorMap.currentExecutor() instanceof EventLoop loop)) {
      return null;
    }
    Seat seat = seats.get(loop);
    if (seat == null && seats.size() < most) {
      seat = seat(loop);
    }
    return seat == null ? null : seat.lane();
  }

  @Override
  public void close() {
    openers.shutdownNow();
    openers.close();
    seats.forEach((loop, seat) -> onLoop(loop, seat::vacate));
    vertx.close();
  }

  private synchronized @Nullable Seat seat(EventLoop loop) {
    return seats.size() < most ? seats.computeIfAbsent(loop, Seat::new) : null;
  }

  /** The first login loads hundreds of classes, which no loop with requests should wait for. */
  private void rehearse(Vertx started, PgConnectOptions options)
      throws ExecutionException, InterruptedException, TimeoutException {
    Link link = Link.open((ContextInternal) started.getOrCreateContext(), options);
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

  private static void onLoop(EventLoop loop, Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException _) {
      // A loop that has ended has closed its sockets.
    }
  }

  /** One loop's place, which a new lane takes when the last has closed. Used only on that loop. */
  private final class Seat {
    private final EventLoop loop;
    private @Nullable Lane lane;
    private boolean isOpening;
    private long nextAttempt = System.nanoTime();
    private long pause = SHORTEST_PAUSE;

    Seat(EventLoop loop) {
      this.loop = loop;
    }

    @Nullable Lane lane() {
      if (lane != null && !lane.isClosed()) {
        return lane;
      }
      if (!isOpening && System.nanoTime() - nextAttempt >= 0) {
        isOpening = true;
        try {
          openers.execute(this::prepare);
        } catch (RejectedExecutionException _) {
          // The pool has closed.
        }
      }
      return null;
    }

    void vacate() {
      if (lane != null) {
        lane.close();
      }
    }

    /** The part that blocks. */
    private void prepare() {
      try {
        VertxInternal started = (VertxInternal) vertx.client();
        PgConnectOptions options = login.options();
        if (!isRehearsed) {
          rehearse(started, options);
        }
        ContextInternal context = started.contextBuilder().withEventLoop(loop).build();
        onLoop(loop, () -> open(context, options));
      } catch (IOException
          | ExecutionException
          | InterruptedException
          | TimeoutException
          | RuntimeException failure) {
        onLoop(loop, () -> settle(failure));
      }
    }

    private void open(ContextInternal context, PgConnectOptions options) {
      if (!openers.isShutdown()) {
        lane = new Lane(context, options, lifetime);
        CompletableFuture<?> _ = lane.opened().whenComplete((_, failure) -> settle(failure));
      }
    }

    private void settle(@Nullable Throwable failure) {
      if (failure != null && pause == SHORTEST_PAUSE && !openers.isShutdown()) {
        LoggerFactory.getLogger(Lanes.class)
            .info(
                "{} has no lane for now, so its pool takes all reads: {}",
                name,
                SqlRecException.from(failure).reason());
      }
      isOpening = false;
      pause = failure == null ? SHORTEST_PAUSE : Math.min(2 * pause, LONGEST_PAUSE);
      nextAttempt = System.nanoTime() + pause;
    }
  }
}
