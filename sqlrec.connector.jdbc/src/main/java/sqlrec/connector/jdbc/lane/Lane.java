package sqlrec.connector.jdbc.lane;

import io.netty.channel.EventLoop;
import io.vertx.pgclient.PgConnection;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One connection, used only on its event loop. Reads are pipelined, so it takes no more than the
 * server can answer at once, and gives up on all of them when one is late.
 */
public final class Lane {
  private static final long LONGEST_WAIT_IN_LINE = Duration.ofMillis(1).toNanos();
  private static final long PATIENCE = Duration.ofMillis(50).toNanos();
  private static final long LONGEST_STALL = Duration.ofSeconds(30).toNanos();

  private final EventLoop loop;
  private final Link link;
  private final long idleNanos;
  private final long retiresAt;
  private final Consumer<@Nullable Throwable> onClose;
  private final Queue<Read> unanswered = new ArrayDeque<>();

  private @Nullable PgConnection connection;
  private @Nullable Future<?> alarm;
  private @Nullable Future<?> idleCheck;
  private long workAhead;
  private boolean wasUsed;
  private boolean isStalled;
  private boolean isClosed;

  /** Takes the rows of a read, or null if it has to be made in another way. */
  public interface Reader extends Consumer<@Nullable RowSet<Row>> {}

  private record Read(Reader reader, long sentAt, long nanos) {}

  /** {@code onClose} is called once, with the failure if the lane never opened. */
  Lane(EventLoop loop, Link link, Lanes.Limits limits, Consumer<@Nullable Throwable> onClose) {
    this.loop = loop;
    this.link = link;
    this.idleNanos = limits.idleTime().toNanos();
    this.retiresAt = System.nanoTime() + limits.lifetime().toNanos();
    this.onClose = onClose;
  }

  void start() {
    idleCheck =
        loop.scheduleWithFixedDelay(this::closeIfIdle, idleNanos, idleNanos, TimeUnit.NANOSECONDS);
    var _ =
        link.connection()
            .onSuccess(made -> connection = made.closeHandler(_ -> close(null)))
            .onFailure(this::close);
  }

  /**
   * Sends a statement, or gives false if the lane cannot take it at once.
   *
   * @param nanos how long the statement is expected to take, above 0
   */
  public boolean read(String sql, Tuple values, long nanos, Reader reader) {
    long now = System.nanoTime();
    if (connection == null || isClosed || isStalled || isBusy(now)) {
      return false;
    }
    if (now - retiresAt > 0) {
      if (unanswered.isEmpty()) {
        close(null);
      }
      return false;
    }
    Read read = new Read(reader, now, nanos);
    unanswered.add(read);
    workAhead += nanos;
    wasUsed = true;
    if (alarm == null) {
      watchIn(PATIENCE);
    }
    var _ =
        connection
            .preparedQuery(sql)
            .execute(values)
            .onComplete((rows, failure) -> answer(read, rows, failure));
    return true;
  }

  void close(@Nullable Throwable failure) {
    if (!isClosed) {
      isClosed = true;
      stopWatching();
      if (idleCheck != null) {
        idleCheck.cancel(false);
      }
      link.close();
      onClose.accept(failure);
      giveUp();
    }
  }

  private boolean isBusy(long now) {
    Read oldest = unanswered.peek();
    return oldest != null
        && (workAhead > LONGEST_WAIT_IN_LINE
            || now - oldest.sentAt() > oldest.nanos() + LONGEST_WAIT_IN_LINE);
  }

  private void answer(Read read, @Nullable RowSet<Row> rows, @Nullable Throwable failure) {
    if (failure != null) {
      LoggerFactory.getLogger(Lane.class).debug("a read is left to the pool", failure);
    }
    workAhead -= read.nanos();
    if (isStalled && workAhead == 0) {
      isStalled = false;
      stopWatching();
    }
    if (unanswered.remove(read)) {
      read.reader().accept(rows);
    }
  }

  private void closeIfIdle() {
    if (!wasUsed && unanswered.isEmpty()) {
      close(null);
    }
    wasUsed = false;
  }

  private void watch() {
    alarm = null;
    Read oldest = unanswered.peek();
    if (isStalled) {
      close(null);
    } else if (oldest != null) {
      long left = oldest.sentAt() + PATIENCE - System.nanoTime();
      if (left > 0) {
        watchIn(left);
      } else {
        stall();
      }
    }
  }

  /** The connection stays until it has drained, so that a slow server gets no further ones. */
  private void stall() {
    isStalled = true;
    watchIn(LONGEST_STALL);
    if (connection != null) {
      var _ = connection.cancelRequest();
    }
    giveUp();
  }

  private void giveUp() {
    List<Read> abandoned = List.copyOf(unanswered);
    unanswered.clear();
    abandoned.forEach(read -> read.reader().accept(null));
  }

  private void watchIn(long nanos) {
    alarm = loop.schedule(this::watch, nanos, TimeUnit.NANOSECONDS);
  }

  private void stopWatching() {
    if (alarm != null) {
      alarm.cancel(false);
      alarm = null;
    }
  }
}
