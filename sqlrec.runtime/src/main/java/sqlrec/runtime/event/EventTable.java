package sqlrec.runtime.event;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.event.EventLog;
import sqlrec.api.event.EventStore;
import sqlrec.api.table.Table;
import sqlrec.compiler.event.Arrangement;
import sqlrec.compiler.event.EventSource;
import sqlrec.compiler.event.Timeline;
import sqlrec.compiler.event.Timelines;
import sqlrec.parser.event.EventIndex;
import sqlrec.runtime.isolation.Dependency;

/** What the engine adds to a store's log: indexes, and rows that expire. Safe for any thread. */
public final class EventTable implements EventSource {

  private final TableDefinition definition;
  private final EventLog log;
  private final UnaryOperator<Throwable> naming;
  private final Dependency reads;
  private final Map<Arrangement, LiveIndex> indexes;
  private final Expiry expiry;
  private final Upkeep upkeep;
  private volatile Duties duties;

  /**
   * What the live generation asks of the table.
   *
   * @param served the indexes that deployments read
   */
  public record Duties(Retention retention, Set<Arrangement> served, IndexMemory memory) {
    boolean needs(Arrangement arrangement) {
      return served.contains(arrangement)
          || (retention.needsIndexes()
              && arrangement.computed() == null
              && retention.ttls().containsKey(arrangement.order()));
    }
  }

  private EventTable(
      TableDefinition definition,
      EventLog log,
      KeptIndexes kept,
      Dependency reads,
      UnaryOperator<Throwable> naming,
      Settings settings) {
    this.definition = definition;
    this.log = log;
    this.naming = naming;
    this.reads = reads;
    this.indexes = kept.of(definition);
    this.duties = new Duties(Retention.FOREVER, Set.of(), new IndexMemory(settings));
    this.expiry = new Expiry(log, indexes, this::index);
    this.upkeep = new Upkeep(definition.displayName());
  }

  /**
   * Null for a table that cannot have indexes. It throws if such a table has some.
   *
   * @param naming makes a failure of the store one that users may see
   */
  public static @Nullable EventTable of(
      TableDefinition definition,
      StoredTable store,
      KeptIndexes kept,
      Dependency reads,
      UnaryOperator<Throwable> naming,
      Settings settings) {
    EventLog log = store instanceof EventStore events ? events.eventLog() : null;
    if (!EventIndex.of(definition).isEmpty() && log == null) {
      throw new SqlRecException(ErrorCode.INVALID, whyNot(definition));
    }
    return log == null ? null : new EventTable(definition, log, kept, reads, naming, settings);
  }

  /** Why a table that has no log cannot have an index. */
  public static String whyNot(TableDefinition table) {
    if (table.keyColumn() >= 0) {
      return "a table with a PRIMARY KEY cannot have an index, since events are appended and never replace a row";
    }
    return "only an embedded table, or one that was created with an INDEX in Redis or JDBC, can have an index";
  }

  /** Called as each generation that has this table goes live. */
  public void assume(Duties assigned, ScheduledExecutorService timer) {
    duties = assigned;
    if (!indexes.isEmpty() || !assigned.served().isEmpty() || !assigned.retention().isForever()) {
      upkeep.start(timer, this::refresh, this::removeExpired);
    }
  }

  /** Ends the work in the background, once another version is live or the table closes. */
  public void retire() {
    upkeep.stop();
  }

  @Override
  public CompletableFuture<Timelines> timelines(Arrangement arrangement) {
    LiveIndex index = index(arrangement);
    return CompletableFuture.completedFuture(log)
        .thenCompose(_ -> reads.read(1, log::head))
        .thenCompose(head -> index.reach(head, log))
        .handle(
            (rows, failure) -> {
              if (failure != null) {
                throw new CompletionException(naming.apply(failure));
              }
              return new Unexpired(
                  rows, arrangement, duties.retention(), System.currentTimeMillis());
            });
  }

  public boolean isFilled(Arrangement arrangement) {
    LiveIndex index = indexes.get(arrangement);
    return index != null && index.isFilled();
  }

  /** Why an index cannot be filled or kept current; otherwise empty. */
  public String problem(Arrangement arrangement) {
    LiveIndex index = indexes.get(arrangement);
    return index != null && !index.problem().isEmpty()
        ? SqlRecException.from(naming.apply(new SqlRecException(ErrorCode.STORE, index.problem())))
            .reason()
        : "";
  }

  public boolean expires() {
    return !duties.retention().isForever();
  }

  /** Throws if a row could not be stored. */
  public void admit(Table rows) {
    duties.retention().requireTimes(rows);
  }

  /** Lets the indexes take up a write now, so that the next request need not. */
  public void written() {
    indexes.values().forEach(this::hurry);
  }

  /**
   * Runs an update or a delete. Expired rows go first, or they could come among the latest again.
   */
  public CompletableFuture<Void> edit(Supplier<CompletableFuture<Void>> change) {
    return duties.retention().needsIndexes()
        ? CompletableFuture.runAsync(
                () -> expiry.sweep(duties.retention()), Thread::startVirtualThread)
            .thenCompose(_ -> change.get())
        : change.get();
  }

  /** The rows that have not expired, as they arrived. It may block. */
  public void scan(Consumer<Table> batches) {
    expiry.scan(duties.retention(), batches);
  }

  long bytes(boolean ofFilledOnly) {
    return indexes.values().stream()
        .filter(index -> !ofFilledOnly || index.isFilled())
        .mapToLong(LiveIndex::bytes)
        .sum();
  }

  private void hurry(LiveIndex index) {
    var _ = index.catchUp(log);
  }

  private LiveIndex index(Arrangement arrangement) {
    LiveIndex index = indexes.get(arrangement);
    return index != null
        ? index
        : indexes.computeIfAbsent(
            arrangement, _ -> new LiveIndex(arrangement, definition.schema(), duties.memory()));
  }

  private void refresh() {
    for (Arrangement arrangement : Set.copyOf(indexes.keySet())) {
      LiveIndex unused = duties.needs(arrangement) ? null : indexes.remove(arrangement);
      if (unused != null) {
        unused.abandon();
      }
    }
    try {
      duties.served().stream()
          .map(arrangement -> index(arrangement).catchUp(log))
          .toList()
          .forEach(CompletableFuture::join);
    } catch (RuntimeException failure) {
      throw new CompletionException(naming.apply(failure));
    }
  }

  private void removeExpired() {
    try {
      expiry.sweep(duties.retention());
    } catch (RuntimeException failure) {
      throw new CompletionException(naming.apply(failure));
    }
  }

  private record Unexpired(IndexRows rows, Arrangement arrangement, Retention retention, long now)
      implements Timelines {
    @Override
    public Timeline of(Object key) {
      return rows.of(key);
    }

    @Override
    public int expired(Timeline timeline) {
      return retention.surelyExpired(arrangement, timeline, now);
    }
  }
}
