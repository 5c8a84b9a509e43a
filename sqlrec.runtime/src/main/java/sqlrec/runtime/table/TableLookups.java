package sqlrec.runtime.table;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sqlrec.api.Setting;
import sqlrec.api.connector.KeyLookup;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.meter.Meters;
import sqlrec.api.table.Column;
import sqlrec.compiler.query.Matches;
import sqlrec.runtime.isolation.Dependency;

/** Meters the lookups by key in one open table, and puts the row cache before them. */
final class TableLookups {
  private static final Setting<Integer> CACHE_TTL =
      Setting.number("cache-ttl", 30, 0, Integer.MAX_VALUE, "Seconds that a key stays cached");
  private static final Setting<Integer> CACHE_SIZE =
      Setting.number("max-cache-size", 100_000, 0, Integer.MAX_VALUE, "Keys that are cached");

  private final TableDefinition definition;
  private final KeyReads reads;
  private final boolean mayCache;
  private final @Nullable RowCache cache;

  /** Of every connector version that has the table open: a write through one outdates them all. */
  final List<RowCache> caches;

  private final TableMeters.Timing time;
  private final Meters.Summary size;
  private final Supplier<Meters.Summary> failedSize;
  private final Meters.Summary cacheSize;

  /** The options of the row cache. They are read first, so that a bad one opens no store. */
  record Caching(Duration lifetime, int capacity) {
    static Caching of(TableDefinition definition) {
      return new Caching(
          Duration.ofSeconds(definition.option(CACHE_TTL)), definition.option(CACHE_SIZE));
    }

    boolean isOn() {
      return lifetime.isPositive() && capacity > 0;
    }
  }

  TableLookups(
      TableDefinition definition,
      StoredTable store,
      Caching caching,
      KeyReads reads,
      Dependency dependency,
      TableMeters meters,
      @Nullable TableLookups previous) {
    this.definition = definition;
    this.reads = reads;
    mayCache = store instanceof KeyLookup lookup && lookup.usesRowCache();
    caches = previous == null ? new CopyOnWriteArrayList<>() : previous.caches;
    time = meters.timing("get_by_primary_key");
    size = meters.summary("get_by_primary_key_data_size");
    failedSize = () -> meters.summaryOfFailures("get_by_primary_key_data_size");
    cacheSize = meters.summary("cache_data_size");
    cache =
        mayCache && definition.keyColumn() >= 0 && caching.isOn()
            ? new RowCache(
                definition.schema(),
                caching.lifetime(),
                caching.capacity(),
                reads::read,
                reads::millisLeft,
                dependency::needsOwnCall,
                meters.counter("cache_hit_count"))
            : null;
    if (cache != null) {
      caches.add(cache);
    }
  }

  List<String> optionNames() {
    return mayCache ? List.of(CACHE_TTL.name(), CACHE_SIZE.name()) : List.of();
  }

  CompletableFuture<Matches> lookup(Column keys) {
    long start = System.nanoTime();
    int asked = keys.size();
    CompletableFuture<Matches> found =
        cache == null ? reads.read(keys).thenApply(Matches::of) : cache.lookup(keys, start);
    if (cache != null) {
      cacheSize.record((double) cache.size());
    }
    if (found.state() == Future.State.SUCCESS) {
      record(start, asked, true);
      return found;
    }
    return found.whenComplete((_, failure) -> record(start, asked, failure == null));
  }

  CompletableFuture<?> warmUp(TableLookups earlier, Duration limit) {
    return cache != null && earlier.cache != null
        ? new CacheWarmUp(earlier.cache, cache, definition.schema().type(definition.keyColumn()))
            .start(limit)
        : CompletableFuture.allOf();
  }

  void flush() {
    if (cache != null) {
      cache.clear();
    }
  }

  void close() {
    if (cache != null) {
      caches.remove(cache);
    }
  }

  private void record(long start, int asked, boolean hasSucceeded) {
    time.record(start, hasSucceeded);
    (hasSucceeded ? size : failedSize.get()).record(asked);
  }
}
