package sqlrec.connector.jdbc.lane;

import io.netty.channel.EventLoop;
import io.vertx.core.internal.ContextInternal;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.PgConnection;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection, used only on its event loop. Reads are pipelined, so it takes no more than the
 * server can answer at once, and gives up on all of them when one is late.
 */
public final class Lane {
  private static final long MOST_WORK_AHEAD = Duration.ofMillis(1).toNanos();
  private static final long PATIENCE = Duration.ofMillis(50).toNanos();
  private static final long LONGEST_STALL = Duration.ofSeconds(30).toNanos();

  private final EventLoop loop;
  private final Link link;
  private final long retiresAt;
  private final Queue<Read> unanswered = new ArrayDeque<>();

  private @Nullable PgConnection connection;
  private @Nullable Future<?> alarm;
  private long workAhead;
  private boolean isStalled;
  private boolean isClosed;

  /** Takes the rows of a read, or null if it has to be made in another way. */
  public interface Reader extends Consumer<@Nullable RowSet<Row>> {}

  private record Read(Reader reader, long sentAt) {}

  Lane(ContextInternal context, PgConnectOptions options, Duration lifetime) {
    loop = context.nettyEventLoop();
    link = Link.open(context, options);
    retiresAt = System.nanoTime() + lifetime.toNanos();
  }

  /** Ends on the loop, once the lane takes reads or cannot. */
  CompletableFuture<?> opened() {
    return link.connection()
        .onSuccess(made -> connection = made.closeHandler(_ -> close()))
        .onFailure(_ -> close())
        .toCompletionStage()
        .toCompletableFuture();
  }

  /**
   * Sends a statement, unless the lane is too busy, which it tells by false.
   *
   * @param nanos how long the statement is expected to take
   */
  public boolean read(String sql, Tuple values, long nanos, Reader reader) {
    if (connection == null || isStalled || workAhead > MOST_WORK_AHEAD) {
      return false;
    }
    long now = System.nanoTime();
    if (now - retiresAt > 0) {
      if (unanswered.isEmpty()) {
        close();
      }
      return false;
    }
    Read read = new Read(reader, now);
    unanswered.add(read);
    workAhead += nanos;
    if (alarm == null) {
      watchIn(PATIENCE);
    }
    var _ =
        connection
            .preparedQuery(sql)
            .execute(values)
            .onComplete((rows, _) -> answer(read, nanos, rows));
    return true;
  }

  boolean isClosed() {
    return isClosed;
  }

  void close() {
    isClosed = true;
    connection = null;
    stopWatching();
    link.close();
    giveUp();
  }

  private void answer(Read read, long nanos, @Nullable RowSet<Row> rows) {
    workAhead -= nanos;
    if (isStalled && workAhead == 0) {
      isStalled = false;
      stopWatching();
    }
    if (unanswered.remove(read)) {
      read.reader().accept(rows);
    }
  }

  private void watch() {
    alarm = null;
    Read oldest = unanswered.peek();
    if (isStalled) {
      close();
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
