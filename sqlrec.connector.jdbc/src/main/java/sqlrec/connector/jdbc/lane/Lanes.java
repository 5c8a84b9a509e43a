package sqlrec.connector.jdbc.lane;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.netty.util.internal.ThreadExecutorMap;
import io.vertx.core.Vertx;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.VertxInternal;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.connector.SharedClients;

/** One pool's lanes: one for each event loop that asks, while the server is under its limit. */
public final class Lanes implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lanes.class);
  private static final long SHORTEST_PAUSE = Duration.ofSeconds(1).toNanos();
  private static final long LONGEST_PAUSE = Duration.ofMinutes(5).toNanos();

  private final String name;
  private final Login login;
  private final Limits limits;
  private final LaneSupply supply;
  private final SharedClients<SharedVertx, Vertx>.Share vertx;
  private final Map<EventLoop, Seat> seats = new ConcurrentHashMap<>();
  private final ExecutorService openers = Executors.newVirtualThreadPerTaskExecutor();

  /**
   * How many lanes there are, and how long they stay.
   *
   * @param perServer counts those of other pools too
   */
  public record Limits(int perServer, Duration idleTime, Duration lifetime) {}

  /** Connects nothing yet. The name is for the log. */
  public Lanes(String name, Login login, Limits limits, LaneSupply supply) {
    this.name = name;
    this.login = login;
    this.limits = limits;
    this.supply = supply;
    this.vertx = supply.vertx.share();
  }

  /** Whether the caller is an event loop, and so may ask for a lane. */
  public static boolean isOnLoop() {
    return Thread.currentThread() instanceof FastThreadLocalThread
        && ThreadExecutorMap.currentExecutor() instanceof EventLoop;
  }

  /** The calling loop's lane. With none it gives null, and sets about opening one. */
  public @Nullable Lane current() {
    return seats.computeIfAbsent((EventLoop) ThreadExecutorMap.currentExecutor(), Seat::new).lane();
  }

  @Override
  public void close() {
    openers.shutdownNow();
    openers.close();
    seats.forEach((loop, seat) -> onLoop(loop, seat::vacate));
    vertx.close();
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
    private boolean isTaken;
    private long nextAttempt = System.nanoTime();
    private long pause = SHORTEST_PAUSE;

    Seat(EventLoop loop) {
      this.loop = loop;
    }

    @Nullable Lane lane() {
      if (!isTaken && System.nanoTime() - nextAttempt >= 0) {
        nextAttempt = System.nanoTime() + SHORTEST_PAUSE;
        isTaken = supply.take(login.server(), limits.perServer());
        if (isTaken) {
          try {
            openers.execute(this::prepare);
          } catch (RejectedExecutionException closed) {
            free(closed);
          }
        }
      }
      return lane;
    }

    void vacate() {
      if (lane != null) {
        lane.close(null);
      }
    }

    /** The part that blocks. */
    private void prepare() {
      try {
        VertxInternal started = (VertxInternal) vertx.client();
        Login.Ways ways = login.ways();
        supply.vertx.rehearse(started, ways);
        ContextInternal context = started.contextBuilder().withEventLoop(loop).build();
        onLoop(loop, () -> open(context, ways));
      } catch (IOException
          | ExecutionException
          | InterruptedException
          | TimeoutException
          | RuntimeException failure) {
        onLoop(loop, () -> free(failure));
      }
    }

    private void open(ContextInternal context, Login.Ways ways) {
      if (openers.isShutdown()) {
        free(null);
      } else {
        lane = new Lane(loop, new Link(context, ways), limits, this::free);
        lane.start();
      }
    }

    /** The failure is that of a lane that never opened. */
    private void free(@Nullable Throwable failure) {
      lane = null;
      isTaken = false;
      supply.giveBack(login.server());
      if (failure != null && pause == SHORTEST_PAUSE && !openers.isShutdown()) {
        // The reason may quote a user or a path that came from a secret.
        LOG.info("a lane to {} did not open, so its pool takes those reads", name);
        LOG.debug("the lane did not open", failure);
      }
      pause = failure == null ? SHORTEST_PAUSE : Math.min(2 * pause, LONGEST_PAUSE);
      nextAttempt = System.nanoTime() + pause;
    }
  }
}
