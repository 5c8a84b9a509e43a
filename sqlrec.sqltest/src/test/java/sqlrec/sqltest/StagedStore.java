package sqlrec.sqltest;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ConnectorContext;
import sqlrec.api.connector.KeyLookup;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.connector.Writable;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;

/**
 * The connector {@code staged}, whose rows a test sets directly. A key may have many rows, and an
 * operation takes effect only when the test's executor runs it.
 */
final class StagedStore implements Connector {
  /** Not a divisor of the operators' batch size, so that their edges fall in different places. */
  private static final int SCAN_BATCH = 1500;

  private final Map<String, List<List<@Nullable Object>>> tables = new ConcurrentHashMap<>();
  private final Executor operations;

  StagedStore(Executor operations) {
    this.operations = operations;
  }

  void set(String table, List<List<@Nullable Object>> rows) {
    tables.put(table, new ArrayList<>(rows));
  }

  List<List<@Nullable Object>> rows(String table) {
    return tables.computeIfAbsent(table, _ -> new ArrayList<>());
  }

  @Override
  public String name() {
    return "staged";
  }

  @Override
  public Set<String> optionNames() {
    return Set.of();
  }

  @Override
  public StoredTable open(TableDefinition definition, ConnectorContext context) {
    return new Staged(definition);
  }

  private final class Staged implements StoredTable, KeyLookup, Writable {
    private final TableDefinition definition;

    Staged(TableDefinition definition) {
      this.definition = definition;
    }

    @Override
    public void scan(Consumer<Table> batches) {
      Table all = CompletableFuture.supplyAsync(() -> tableOf(held()), operations).join();
      for (int start = 0; start < all.rowCount(); start += SCAN_BATCH) {
        batches.accept(all.slice(start, Math.min(all.rowCount(), start + SCAN_BATCH)));
      }
    }

    @Override
    public CompletableFuture<KeyedRows> lookup(Column keys) {
      return CompletableFuture.supplyAsync(() -> find(keys), operations);
    }

    @Override
    public CompletableFuture<Void> insert(Table rows) {
      return CompletableFuture.runAsync(() -> held().addAll(Client.rowsOf(rows)), operations);
    }

    @Override
    public CompletableFuture<Void> delete(Table rows) {
      return CompletableFuture.runAsync(
          () -> Client.rowsOf(rows).forEach(held()::remove), operations);
    }

    @Override
    public CompletableFuture<Void> update(Table before, Table after) {
      return CompletableFuture.runAsync(
          () -> {
            Client.rowsOf(before).forEach(held()::remove);
            held().addAll(Client.rowsOf(after));
          },
          operations);
    }

    private KeyedRows find(Column keys) {
      Map<@Nullable Object, List<List<@Nullable Object>>> byKey = new HashMap<>();
      for (List<@Nullable Object> row : held()) {
        byKey.computeIfAbsent(row.get(definition.keyColumn()), _ -> new ArrayList<>()).add(row);
      }
      List<List<@Nullable Object>> found = new ArrayList<>();
      int[] ends = new int[keys.size()];
      Arrays.setAll(
          ends,
          key -> {
            found.addAll(byKey.getOrDefault(keys.get(key), List.of()));
            return found.size();
          });
      return new KeyedRows(tableOf(found), ends);
    }

    private List<List<@Nullable Object>> held() {
      return rows(definition.name());
    }

    private Table tableOf(List<List<@Nullable Object>> rows) {
      TableBuilder table = new TableBuilder(definition.schema(), rows.size());
      rows.forEach(row -> table.addRow(row.toArray()));
      return table.build();
    }
  }
}
