package sqlrec.runtime.table;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.meter.Meters;
import sqlrec.api.table.Column;
import sqlrec.api.table.Schema;
import sqlrec.compiler.query.Matches;

/**
 * One table's rows by key. A key enters when its load starts, so concurrent misses share the load,
 * and a load that a write overtakes fills an entry that is no longer in the cache.
 */
final class RowCache {
  private final Cache<Object, Entry> entries;
  private final RowBlock.Layout layout;
  private final Function<Column, CompletableFuture<KeyedRows>> loader;
  private final Meters.Counter hits;

  /**
   * Caffeine's clock, set once per batch: reading the real one would cost more than each lookup.
   */
  private volatile long now = System.nanoTime();

  private static final class Entry {
    volatile @Nullable RowBlock rows;
    volatile @Nullable CompletableFuture<Void> load;

    Entry(CompletableFuture<Void> load) {
      this.load = load;
    }
  }

  RowCache(
      Schema schema,
      Duration lifetime,
      int capacity,
      Function<Column, CompletableFuture<KeyedRows>> loader,
      Meters.Counter hits) {
    this.entries =
        Caffeine.newBuilder()
            .maximumSize(capacity)
            .expireAfterWrite(lifetime)
            .ticker(() -> now)
            .executor(Runnable::run)
            .build();
    this.layout = new RowBlock.Layout(schema);
    this.loader = loader;
    this.hits = hits;
  }

  CompletableFuture<Matches> lookup(Column keys) {
    now = System.nanoTime();
    RowBlock[] blocks = new RowBlock[keys.size()];
    int missing = 0;
    for (int i = 0; i < blocks.length; i++) {
      Entry entry = entries.getIfPresent(keyAt(keys, i));
      RowBlock rows = entry == null ? null : entry.rows;
      if (rows == null) {
        missing++;
      } else {
        blocks[i] = rows;
      }
    }
    hits.add(blocks.length - missing);
    return missing == 0
        ? CompletableFuture.completedFuture(new RowBlock.Found(blocks, layout))
        : complete(keys, blocks, missing);
  }

  void evict(Column keys) {
    for (int i = 0; i < keys.size(); i++) {
      entries.invalidate(keyAt(keys, i));
    }
  }

  void clear() {
    entries.invalidateAll();
  }

  long size() {
    return entries.estimatedSize();
  }

  /** Loads the keys that nobody is loading, and waits for those and for the rest. */
  private CompletableFuture<Matches> complete(Column keys, RowBlock[] blocks, int missing) {
    Entry[] awaited = new Entry[blocks.length];
    CompletableFuture<Void> ownLoad = new CompletableFuture<>();
    Set<CompletableFuture<Void>> loads = Collections.newSetFromMap(new IdentityHashMap<>());
    int[] own = new int[missing];
    int ownCount = 0;
    for (int i = 0; i < blocks.length; i++) {
      if (blocks[i] == null) {
        Entry fresh = new Entry(ownLoad);
        Entry other = entries.asMap().putIfAbsent(keyAt(keys, i), fresh);
        awaited[i] = other == null ? fresh : other;
        if (other == null) {
          own[ownCount++] = i;
        }
        CompletableFuture<Void> load = awaited[i].load;
        if (load != null) {
          loads.add(load);
        }
      }
    }
    if (ownCount > 0) {
      load(
          keys.select(own, ownCount),
          Arrays.stream(own, 0, ownCount).mapToObj(i -> awaited[i]).toList(),
          ownLoad);
    }
    return CompletableFuture.allOf(loads.toArray(CompletableFuture[]::new))
        .thenApply(
            _ -> {
              Arrays.setAll(
                  blocks, i -> blocks[i] != null ? blocks[i] : requireNonNull(awaited[i].rows));
              return new RowBlock.Found(blocks, layout);
            });
  }

  private void load(Column keys, List<Entry> targets, CompletableFuture<Void> done) {
    var _ =
        loader
            .apply(keys)
            .thenAccept(
                found -> {
                  for (int i = 0; i < targets.size(); i++) {
                    targets.get(i).rows =
                        new RowBlock(found.rows(), found.start(i), found.end(i), layout);
                    targets.get(i).load = null;
                  }
                })
            .whenComplete(
                (_, failure) -> {
                  if (failure == null) {
                    done.complete(null);
                    return;
                  }
                  for (int i = 0; i < targets.size(); i++) {
                    entries.asMap().remove(keyAt(keys, i), targets.get(i));
                  }
                  done.completeExceptionally(failure);
                });
  }

  private static Object keyAt(Column keys, int row) {
    return requireNonNull(keys.get(row));
  }
}
