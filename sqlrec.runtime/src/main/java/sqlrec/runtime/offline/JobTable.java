package sqlrec.runtime.offline;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.event.EventStore;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;
import sqlrec.compiler.query.Matches;
import sqlrec.compiler.query.TableAccess;
import sqlrec.runtime.job.Job;
import sqlrec.runtime.table.TableHandle;

/**
 * A table as a job reads it: by scanning only, since the job may see its offline rows, which have
 * no key, no index and no expiry.
 */
final class JobTable implements TableAccess {
  private final JobEnvironment environment;
  private final TableHandle online;
  private final TableDefinition definition;
  private @Nullable Consumer<Table> inserts;

  JobTable(JobEnvironment environment, TableHandle online) {
    this.environment = environment;
    this.online = online;
    TableDefinition table = online.definition();
    // The connector's name tells which bundle a running job depends on.
    definition =
        new TableDefinition(
            table.database(),
            table.name(),
            table.schema(),
            -1,
            Map.of(
                "connector",
                hasOwnOfflineRows() ? Places.CONNECTOR : TableHandle.connectorOf(table)));
  }

  /** Has {@link #insert} hand its rows over, on the calling thread. */
  void sendInsertsTo(Consumer<Table> sink) {
    inserts = sink;
  }

  @Override
  public TableDefinition definition() {
    return definition;
  }

  @Override
  public void checkUsable() {
    online.checkUsable();
  }

  @Override
  public boolean canLookUp() {
    return false;
  }

  @Override
  public boolean canWrite() {
    return true;
  }

  @Override
  public boolean canFilter() {
    return !hasOwnOfflineRows() && online.canFilter();
  }

  @Override
  public CompletableFuture<Matches> lookup(Column keys) {
    throw new IllegalStateException("offline rows have no key");
  }

  @Override
  public @Nullable Table resident() {
    return null;
  }

  @Override
  public void scan(Consumer<Table> batches) {
    scan(online::scanWithoutLoading, batches);
  }

  @Override
  public void scan(Filter filter, Consumer<Table> batches) {
    scan(inPlace -> online.scan(filter, inPlace), batches);
  }

  @Override
  public CompletableFuture<Void> insert(Table rows) {
    if (inserts == null) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED, "in offline mode an INSERT is a job, and cannot stand inside IF");
    }
    inserts.accept(rows);
    return CompletableFuture.allOf();
  }

  @Override
  public CompletableFuture<Void> delete(Table rows) {
    throw unchangeable();
  }

  @Override
  public CompletableFuture<Void> update(Table before, Table after) {
    throw unchangeable();
  }

  static SqlRecException unchangeable() {
    return new SqlRecException(
        ErrorCode.UNSUPPORTED,
        "offline rows cannot be updated or deleted; load with mode='overwrite', or SET @@execute_mode = 'online'");
  }

  /** Any other table is read where it is, until it is given offline rows. */
  private boolean hasOwnOfflineRows() {
    return TableHandle.connectorOf(online.definition()).equals("embedded")
        || EventStore.isAskedFor(online.definition().options());
  }

  private void scan(Consumer<Consumer<Table>> inPlace, Consumer<Table> batches) {
    String name = "`" + definition.displayName() + "`";
    Job job = environment.job();
    BiConsumer<Table, String> counted =
        (rows, progress) -> {
          if (job != null) {
            job.countRead(rows.rowCount());
            job.report(progress);
          }
          batches.accept(rows);
        };
    boolean hasOfflineRows =
        environment
            .storage()
            .scan(
                online,
                Places.of(environment.generation()),
                batch -> counted.accept(batch.rows(), Load.progress(name, batch)));
    if (!hasOfflineRows && !hasOwnOfflineRows()) {
      inPlace.accept(rows -> counted.accept(rows, "reading " + name));
    }
    if (job != null) {
      job.report("computing");
      job.log(
          hasOfflineRows
              ? "read the offline rows of " + name
              : name
                  + " has no offline rows"
                  + (hasOwnOfflineRows() ? "" : ", so its store was read"));
    }
  }
}
