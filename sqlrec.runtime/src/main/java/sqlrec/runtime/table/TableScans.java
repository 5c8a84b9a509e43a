package sqlrec.runtime.table;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sqlrec.api.meter.Meters;
import sqlrec.api.table.Table;
import sqlrec.runtime.isolation.Dependency;

/** Meters the scans of one open table, and tells its store's failures from its reader's. */
final class TableScans {
  private final Dependency dependency;
  private final TableErrors errors;
  private final TableMeters.Timing time;
  private final Meters.Summary size;

  TableScans(Dependency dependency, TableErrors errors, TableMeters meters) {
    this.dependency = dependency;
    this.errors = errors;
    time = meters.timing("scan");
    size = meters.summary("scan_data_size");
  }

  @Nullable Table resident(MemoryTable memory) {
    long start = System.nanoTime();
    Table rows = memory.resident();
    if (rows != null) {
      time.record(start, true);
      size.record(rows.rowCount());
    }
    return rows;
  }

  void run(Consumer<Consumer<Table>> scan, Consumer<Table> batches) {
    long start = System.nanoTime();
    Reader reader = new Reader(batches);
    Optional<RuntimeException> readersFailure;
    try {
      readersFailure = dependency.scan(() -> reader.readFrom(scan));
    } catch (RuntimeException failure) {
      time.record(start, false);
      throw errors.named(failure);
    }
    time.record(start, true);
    if (readersFailure.isPresent()) {
      throw readersFailure.get();
    }
    size.record((double) reader.rows);
  }

  /** A failure counts as no answer: the scan that follows meets it again, and reports it. */
  CompletableFuture<Optional<Table>> briefly(Supplier<CompletableFuture<Optional<Table>>> query) {
    long start = System.nanoTime();
    CompletableFuture<Optional<Table>> answer;
    try {
      answer = query.get();
    } catch (RuntimeException failure) {
      answer = CompletableFuture.failedFuture(failure);
    }
    return answer.handle(
        (rows, failure) -> {
          if (failure != null || rows.isEmpty()) {
            return Optional.empty();
          }
          dependency.heard();
          time.record(start, true);
          size.record(rows.get().rowCount());
          return rows;
        });
  }

  private final class Reader {
    private final Consumer<Table> batches;
    private long rows;
    private boolean isReading;

    Reader(Consumer<Table> batches) {
      this.batches = batches;
    }

    /** Throws the store's failure, and gives its own. */
    Optional<RuntimeException> readFrom(Consumer<Consumer<Table>> scan) {
      try {
        scan.accept(this::take);
        return Optional.empty();
      } catch (RuntimeException failure) {
        if (isReading) {
          return Optional.of(failure);
        }
        throw failure;
      }
    }

    private void take(Table batch) {
      dependency.heard();
      rows += batch.rowCount();
      isReading = true;
      batches.accept(batch);
      isReading = false;
    }
  }
}
