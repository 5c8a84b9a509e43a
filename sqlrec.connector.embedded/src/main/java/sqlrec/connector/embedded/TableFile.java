package sqlrec.connector.embedded;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.RootReference;
import org.h2.mvstore.type.ByteArrayDataType;
import org.h2.mvstore.type.StringDataType;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.event.EventLog;
import sqlrec.codec.disk.Disk;
import sqlrec.codec.disk.FileAttributes;

/**
 * One table's open, locked file. Readers see only what is on the disk, and never wait for a writer.
 * No caller may be interrupted, since that would close the file.
 */
final class TableFile implements AutoCloseable {
  private static final int COMMITS_PER_COMPACTION = 32;
  private static final int WANTED_FILL_PERCENT = 50;
  private static final int BYTES_PER_COMPACTION = 4 << 20;

  /**
   * After a kill, MVStore finds the last commit by a chain from its header, which it rewrites every
   * 20 commits. Using the space of a link again would lose the commits after it.
   */
  private static final int VERSIONS_KEPT = 32;

  private static final String ROWS = "rows";
  private static final String STAGED = "staged";
  private static final int ROWS_PER_COPY = 20_000;

  private final Path path;
  private final MVStore store;
  private final KeyType keyType;
  private final Journal journal;
  private final Layout layout;
  private final Queue<Write> waiting = new ConcurrentLinkedQueue<>();
  private final ReentrantLock writing = new ReentrantLock();
  private final AtomicBoolean isStaging = new AtomicBoolean();
  private MVMap<Object, byte[]> rows;
  private volatile Snapshot durable;
  private int commits;

  private record Write(Consumer<MVMap<Object, byte[]>> change, CompletableFuture<Void> done) {}

  /** The rows as of one commit. */
  record Snapshot(
      MVMap<Object, byte[]> rows, RootReference<Object, byte[]> root, EventLog.Head head) {
    byte @Nullable [] get(Object key) {
      return rows.get(root.root, key);
    }

    Cursor<Object, byte[]> from(@Nullable Object key) {
      return rows.cursor(root, key, null, false);
    }
  }

  TableFile(Path path, TableDefinition definition) {
    this.path = path;
    keyType = new KeyType(definition);
    store = openStore();
    try {
      if (store.getStoreVersion() > Layout.VERSION) {
        throw failure("was written by a newer SQLRec", null);
      }
      if (store.getStoreVersion() == 0) {
        store.setStoreVersion(Layout.VERSION);
      }
      // Each commit is synced, so old space need not wait for a time before it is used again.
      store.setRetentionTime(0);
      store.setVersionsToKeep(VERSIONS_KEPT);
      rows = openRows(ROWS);
      if (store.hasMap(STAGED)) {
        store.removeMap(STAGED);
      }
      MVMap<String, String> notes =
          store.openMap(
              "notes",
              new MVMap.Builder<String, String>()
                  .keyType(StringDataType.INSTANCE)
                  .valueType(StringDataType.INSTANCE));
      layout = new Layout(definition, notes, !rows.isEmpty());
      journal =
          new Journal(
              notes, definition.keyColumn() < 0 && !rows.isEmpty() ? (Long) rows.lastKey() : 0);
      durable = commit();
      Disk.syncEntry(path);
    } catch (IOException e) {
      store.closeImmediately();
      throw failure("cannot be written: " + e.getMessage(), e);
    } catch (RuntimeException e) {
      store.closeImmediately();
      throw explain(e);
    }
  }

  Layout layout() {
    return layout;
  }

  /** Only a write may change it. */
  Journal journal() {
    return journal;
  }

  EventLog.Head head() {
    return durable.head();
  }

  /** False after a failed write, when only opening the file again tells what it holds. */
  boolean isOpen() {
    return !store.isClosed();
  }

  <T> T read(Function<Snapshot, T> reader) {
    MVStore.TxCounter use = store.registerVersionUsage();
    try {
      return reader.apply(durable);
    } catch (MVStoreException e) {
      throw explain(e);
    } finally {
      store.deregisterVersionUsage(use);
    }
  }

  /** Returns once the whole change is on the disk. Changes that wait together share one sync. */
  void write(Consumer<MVMap<Object, byte[]>> change) {
    Write own = new Write(change, new CompletableFuture<>());
    waiting.add(own);
    writing.lock();
    try {
      if (!own.done().isDone()) {
        writeWaiting();
      }
    } finally {
      writing.unlock();
    }
    own.done().join();
  }

  /** Takes the one place for a load's rows, until they are adopted or discarded. */
  void beginStaging() {
    if (isStaging.getAndSet(true)) {
      throw new SqlRecException(
          ErrorCode.OVERLOADED, "another load is under way; try again once it has ended");
    }
  }

  void writeStaged(Consumer<MVMap<Object, byte[]>> change) {
    write(_ -> change.accept(openRows(STAGED)));
  }

  void discardStaged() {
    try {
      writeStaged(store::removeMap);
    } finally {
      isStaging.set(false);
    }
  }

  /** Makes the staged rows the table's, in place of its own or after them. */
  void adoptStaged(boolean replaces, long lastSerial) {
    writing.lock();
    try {
      MVMap<Object, byte[]> staged = openRows(STAGED);
      for (Object from = replaces ? null : rows.firstKey(); from != null; durable = commit()) {
        Cursor<Object, byte[]> cursor = rows.cursor(from);
        for (int count = 0; count < ROWS_PER_COPY && cursor.hasNext(); count++) {
          staged.putIfAbsent(cursor.next(), cursor.getValue());
        }
        from = cursor.hasNext() ? cursor.next() : null;
      }
      store.removeMap(rows);
      store.renameMap(staged, ROWS);
      rows = staged;
      journal.skipTo(lastSerial);
      if (replaces) {
        journal.startOver();
      }
      durable = commit();
      isStaging.set(false);
    } catch (RuntimeException | Error e) {
      store.closeImmediately();
      throw explain(e);
    } finally {
      writing.unlock();
    }
  }

  @Override
  public void close() {
    try {
      store.close();
    } catch (MVStoreException e) {
      throw explain(e);
    }
  }

  private void writeWaiting() {
    List<Write> group = new ArrayList<>();
    for (Write write = waiting.poll(); write != null; write = waiting.poll()) {
      group.add(write);
    }
    try {
      if (++commits % COMMITS_PER_COMPACTION == 0) {
        store.compact(WANTED_FILL_PERCENT, BYTES_PER_COMPACTION);
      }
      group.forEach(write -> write.change().accept(rows));
      durable = commit();
      group.forEach(write -> write.done().complete(null));
    } catch (RuntimeException | Error e) {
      // Half a change must never reach the disk.
      store.closeImmediately();
      group.forEach(write -> write.done().completeExceptionally(explain(e)));
    }
  }

  private Snapshot commit() {
    EventLog.Head head = journal.save();
    store.commit();
    store.sync();
    return new Snapshot(rows, rows.flushAndGetRoot(), head);
  }

  private MVMap<Object, byte[]> openRows(String name) {
    return store.openMap(
        name,
        new MVMap.Builder<Object, byte[]>().keyType(keyType).valueType(ByteArrayDataType.INSTANCE));
  }

  private MVStore openStore() {
    boolean isNew = path.toFile().length() == 0;
    try {
      Path folder = requireNonNull(path.getParent());
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
        FileAttributes.restrictToOwner(folder);
      }
      return new MVStore.Builder()
          .adoptFileStore(new PageFile(path))
          .autoCommitDisabled()
          .autoCommitBufferSize(0)
          .open();
    } catch (IOException e) {
      throw failure("cannot be created: " + e, e);
    } catch (MVStoreException e) {
      if (isNew && e.getErrorCode() == DataUtils.ERROR_WRITING_FAILED) {
        // Half a header, left by a full disk, would count as damage for good.
        boolean _ = path.toFile().delete();
      }
      throw explain(e);
    }
  }

  private SqlRecException explain(Throwable failure) {
    if (!(failure instanceof MVStoreException known)) {
      return SqlRecException.from(failure);
    }
    return failure(
        switch (known.getErrorCode()) {
          case DataUtils.ERROR_FILE_LOCKED -> "is in use by another process";
          case DataUtils.ERROR_WRITING_FAILED, DataUtils.ERROR_CLOSED ->
              "cannot be written: " + SqlRecException.from(known).reason();
          default -> "is damaged or cannot be read: " + SqlRecException.from(known).reason();
        },
        known);
  }

  private SqlRecException failure(String reason, @Nullable Throwable cause) {
    return new SqlRecException(ErrorCode.STORE, path + " " + reason, cause);
  }
}
