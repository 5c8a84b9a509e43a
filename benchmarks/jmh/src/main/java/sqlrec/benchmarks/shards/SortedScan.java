package sqlrec.benchmarks.shards;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ConnectorContext;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.connector.Writable;
import sqlrec.api.table.Table;
import sqlrec.benchmarks.EmbeddedEngine;
import sqlrec.connector.jdbc.JdbcConnector;

/** Copies sharded rows, sorted by a column with no index, to a table that only checks them. */
public final class SortedScan implements Connector, StoredTable, Writable {
  private static final long ROWS = Long.getLong("rows", 10_000_000);
  private static final int HEAP_SAMPLES = 10;

  private long count;
  private long idSum;
  private long lastScore = Long.MIN_VALUE;
  private long samples;
  private long mostLiveBytes;

  private SortedScan() {}

  public static void main(String[] arguments) throws Exception {
    SortedScan sink = new SortedScan();
    try (Shards shards = new Shards(ROWS, "");
        EmbeddedEngine engine =
            new EmbeddedEngine(
                shards.createTable("items", true)
                    + "CREATE TABLE checked (id BIGINT, score INT, title STRING) WITH ('connector' = 'checking');",
                List.of(new JdbcConnector(), sink))) {
      long start = System.nanoTime();
      engine.execute("INSERT INTO checked SELECT * FROM items ORDER BY score");
      sink.report((System.nanoTime() - start) / 1e9);
    }
  }

  @Override
  public String name() {
    return "checking";
  }

  @Override
  public Set<String> optionNames() {
    return Set.of();
  }

  @Override
  public StoredTable open(TableDefinition definition, ConnectorContext context) {
    return this;
  }

  @Override
  public void scan(Consumer<Table> batches) {
    // It keeps no rows.
  }

  @Override
  public synchronized CompletableFuture<Void> insert(Table rows) {
    for (int row = 0; row < rows.rowCount(); row++) {
      long score = rows.column(1).getLong(row);
      if (score < lastScore) {
        throw new IllegalStateException("row " + (count + row) + " is out of order");
      }
      lastScore = score;
      idSum += rows.column(0).getLong(row);
    }
    count += rows.rowCount();
    if (count > samples * ROWS / HEAP_SAMPLES) {
      samples++;
      System.gc();
      mostLiveBytes =
          Math.max(
              mostLiveBytes,
              Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
    }
    return CompletableFuture.allOf();
  }

  @Override
  public CompletableFuture<Void> delete(Table rows) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CompletableFuture<Void> update(Table before, Table after) {
    throw new UnsupportedOperationException();
  }

  private synchronized void report(double seconds) {
    if (count != ROWS || idSum != ROWS * (ROWS - 1) / 2) {
      throw new IllegalStateException("rows are missing, or came twice");
    }
    System.out.printf(
        "sorted scan of %,d rows in %d shards: %.1f s, at most %d MiB live in a heap of %d MiB%n",
        count, Shards.COUNT, seconds, mostLiveBytes >> 20, Runtime.getRuntime().maxMemory() >> 20);
  }
}
