package sqlrec.runtime.table;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;
import sqlrec.compiler.query.Matches;

/** A table whose definition is kept and cannot be served. It spares the other tables. */
record UnusableTable(TableDefinition definition, SqlRecException reason) implements TableHandle {
  @Override
  public void checkUsable() {
    throw failure();
  }

  @Override
  public boolean canLookUp() {
    return false;
  }

  @Override
  public boolean canWrite() {
    return false;
  }

  @Override
  public CompletableFuture<Matches> lookup(Column keys) {
    throw failure();
  }

  @Override
  public Table resident() {
    throw failure();
  }

  @Override
  public void scan(Consumer<Table> batches) {
    throw failure();
  }

  @Override
  public CompletableFuture<Void> insert(Table rows) {
    throw failure();
  }

  @Override
  public CompletableFuture<Void> delete(Table rows) {
    throw failure();
  }

  @Override
  public CompletableFuture<Void> update(Table before, Table after) {
    throw failure();
  }

  @Override
  public List<String> warnings() {
    return List.of();
  }

  @Override
  public void flush() {
    // It holds no rows.
  }

  @Override
  public void release() {
    // It holds no connection.
  }

  private SqlRecException failure() {
    return reason.within("table `" + definition.displayName() + "`");
  }
}
