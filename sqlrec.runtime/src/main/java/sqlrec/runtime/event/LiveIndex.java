package sqlrec.runtime.event;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.event.EventLog;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.event.Arrangement;

/**
 * An index that follows its table's log. Filling it is only the first catching up, so writes go on
 * meanwhile, and it is handed out only once it has reached the point that the reader asks for.
 */
final class LiveIndex {
  private static final int ROWS_PER_READ = 10_000;

  /** The more rows are added together, the less often a bucket is copied. */
  private static final int READS_PER_STEP = 10;

  /** After a filling that ran out of room, the pause is this many times its length. */
  private static final int REST_FACTOR = 10;

  private final Arrangement arrangement;
  private final Schema schema;
  private final IndexMemory memory;
  private volatile @Nullable IndexRows rows;
  private volatile boolean isFilled;
  private volatile boolean isAbandoned;
  private volatile String problem = "";

  /** The bytes at which it last ran out of room, and the log's head then. */
  private long refusedBytes;

  private EventLog.@Nullable Head refusedAt;
  private long restsUntil;

  private CompletableFuture<?> running = CompletableFuture.allOf();

  /** A round that has not begun, and so will see all that its callers have seen. */
  private @Nullable CompletableFuture<IndexRows> queued;

  LiveIndex(Arrangement arrangement, Schema schema, IndexMemory memory) {
    this.arrangement = arrangement;
    this.schema = schema;
    this.memory = memory;
  }

  /** Never blocks. */
  CompletableFuture<IndexRows> reach(EventLog.Head head, EventLog log) {
    IndexRows known = rows;
    return known != null && known.position().covers(head)
        ? CompletableFuture.completedFuture(known)
        : catchUp(log);
  }

  synchronized CompletableFuture<IndexRows> catchUp(EventLog log) {
    if (queued == null) {
      queued = running.handleAsync((_, _) -> round(log), Thread::startVirtualThread);
    }
    return queued.copy();
  }

  boolean isFilled() {
    return isFilled;
  }

  /** Why the last round failed; otherwise empty. */
  String problem() {
    return problem;
  }

  long bytes() {
    IndexRows known = rows;
    return known == null ? 0 : known.bytes();
  }

  /** Ends any filling. Requests that are under way can still catch up. */
  void abandon() {
    isAbandoned = true;
  }

  private IndexRows round(EventLog log) {
    synchronized (this) {
      running = requireNonNull(queued);
      queued = null;
    }
    try {
      IndexRows current = null;
      while (current == null) {
        current = follow(log, log.head().join());
      }
      isFilled = true;
      problem = "";
      return current;
    } catch (RuntimeException failure) {
      problem = SqlRecException.from(failure).reason();
      throw failure;
    }
  }

  /** Null if all rows were replaced meanwhile. */
  private @Nullable IndexRows follow(EventLog log, EventLog.Head head) {
    long began = System.nanoTime();
    IndexRows current = rows;
    if (current == null || !replayEdits(current, log, head)) {
      isFilled = false;
      rows = null;
      memory.require(mayHaveShrunk(head) ? 0 : refusedBytes, false);
      refusedAt = null;
      current = new IndexRows(arrangement, head);
      rows = current;
    }
    while (current.position().lastSerial() < head.lastSerial()) {
      if (isAbandoned && !isFilled) {
        throw new SqlRecException(
            ErrorCode.CANCELLED, "the index was dropped while it was being filled");
      }
      if (!addNext(current, log, head)) {
        return null;
      }
      requireRoom(current, began);
    }
    return current;
  }

  /** One edit can make room, but steady edits must not have it filled in vain without a pause. */
  private boolean mayHaveShrunk(EventLog.Head head) {
    return refusedAt == null
        || refusedAt.epoch() != head.epoch()
        || (head.lastEdit() > refusedAt.lastEdit() && System.nanoTime() - restsUntil >= 0);
  }

  /** An index that does not fit gives its memory back, and is tried again once it might. */
  private void requireRoom(IndexRows current, long began) {
    try {
      memory.require(0, isFilled);
    } catch (SqlRecException full) {
      refusedBytes = current.bytes();
      refusedAt = current.position();
      long now = System.nanoTime();
      restsUntil = now + REST_FACTOR * (now - began);
      isFilled = false;
      rows = null;
      throw full;
    }
  }

  /** False if the rows cannot be brought up to date, and must all be read again. */
  private static boolean replayEdits(IndexRows current, EventLog log, EventLog.Head head) {
    EventLog.Head at = current.position();
    if (!head.covers(at)) {
      return false;
    }
    if (at.lastEdit() < head.lastEdit()) {
      long[] edited = log.edited(at.lastEdit(), head.lastEdit());
      if (edited == null) {
        return false;
      }
      long[] serials =
          LongStream.of(edited)
              .filter(serial -> serial <= at.lastSerial())
              .sorted()
              .distinct()
              .toArray();
      EventLog.Events found = log.find(serials);
      if (isReplaced(log, head)) {
        return false;
      }
      current.apply(
          serials, found, new EventLog.Head(at.epoch(), at.lastSerial(), head.lastEdit()));
    }
    return true;
  }

  /**
   * False, with nothing added, if all rows were replaced meanwhile. A row may be read as an edit
   * after {@code head} left it; replaying that edit does no harm.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Virtual threads are not preempted, so this one yields.
  private boolean addNext(IndexRows current, EventLog log, EventLog.Head head) {
    List<EventLog.Events> pages = new ArrayList<>();
    long reached = current.position().lastSerial();
    while (reached < head.lastSerial() && pages.size() < READS_PER_STEP) {
      EventLog.Events page = upTo(head.lastSerial(), log.after(reached, ROWS_PER_READ));
      pages.add(page);
      reached =
          page.serials().length == 0
              ? head.lastSerial()
              : page.serials()[page.serials().length - 1];
      Thread.yield();
    }
    if (isReplaced(log, head)) {
      return false;
    }
    current.apply(
        new long[0],
        new EventLog.Events(
            pages.stream().flatMapToLong(page -> LongStream.of(page.serials())).toArray(),
            Table.concat(schema, pages.stream().map(EventLog.Events::rows).toList())),
        new EventLog.Head(head.epoch(), reached, head.lastEdit()));
    return true;
  }

  /** Asked after a read, it tells whether that read may have been of other rows. */
  private static boolean isReplaced(EventLog log, EventLog.Head head) {
    return log.head().join().epoch() != head.epoch();
  }

  private static EventLog.Events upTo(long lastSerial, EventLog.Events page) {
    int found = Arrays.binarySearch(page.serials(), lastSerial);
    int count = found >= 0 ? found + 1 : -found - 1;
    return count == page.serials().length
        ? page
        : new EventLog.Events(
            Arrays.copyOf(page.serials(), count),
            page.rows().select(IntStream.range(0, count).toArray(), count));
  }
}
