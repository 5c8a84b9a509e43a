package sqlrec.api.connector;

import java.sql.Driver;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import sqlrec.api.Settings;
import sqlrec.api.table.Table;

/**
 * What the engine offers a connector while it opens one table, on that thread. What it gives is
 * valid until the table closes, on any thread.
 */
@ProviderType
public interface ConnectorContext {
  /**
   * A table whose rows the engine holds, so that they outlive the connector's bundle. It starts
   * empty, and does lookups and writes. An insert replaces the first row with its key, or appends.
   */
  StoredTable inMemory();

  /**
   * Like {@link #inMemory()}, filled on first use and again after {@code FLUSH}. The loader may
   * block; after a failure the next use tries again.
   */
  default StoredTable inMemory(Supplier<Table> loader) {
    return inMemory(batches -> batches.accept(loader.get()));
  }

  /**
   * Like {@link #inMemory(Supplier)}, for a source that gives its rows in batches. An {@code
   * INSERT} can then copy a large source without loading it. Only {@code scan} is called.
   */
  StoredTable inMemory(StoredTable source);

  Settings settings();

  /** The same object for every version of the table, from its creation until it is dropped. */
  Handover handover();

  /**
   * The drivers from installed jars that take a JDBC URL. Call it only during {@link
   * Connector#open}. The table is opened anew whenever the answer would change.
   */
  default List<Driver> jdbcDrivers(String url) {
    return List.of();
  }

  /**
   * The installed algorithm of this name, or null. Call it only during {@link Connector#open}. The
   * table is opened anew whenever the answer would change.
   */
  default @Nullable ShardAlgorithm shardAlgorithm(String name) {
    return null;
  }
}
