package sqlrec.runtime.table;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.table.Column;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;

/** Rows that take writes, in order and indexed by key. Not safe for threads. */
final class MemoryRows {
  private final Schema schema;
  private final int keyColumn;
  private final Set<Row> rows = new LinkedHashSet<>();
  private final Map<@Nullable Object, List<Row>> byKey = new HashMap<>();

  /** Has identity, since equal rows may stand side by side. */
  private static final class Row {
    @Nullable Object[] cells;

    Row(@Nullable Object[] cells) {
      this.cells = cells;
    }
  }

  MemoryRows(Table initial, int keyColumn) {
    this.schema = initial.schema();
    this.keyColumn = keyColumn;
    for (int row = 0; row < initial.rowCount(); row++) {
      append(initial.row(row));
    }
  }

  int size() {
    return rows.size();
  }

  Table toTable() {
    TableBuilder table = new TableBuilder(schema, rows.size());
    rows.forEach(row -> table.addRow(row.cells));
    return table.build();
  }

  KeyedRows lookup(Column keys) {
    TableBuilder found = new TableBuilder(schema, keys.size());
    int[] ends = new int[keys.size()];
    for (int i = 0; i < ends.length; i++) {
      byKey.getOrDefault(keys.get(i), List.of()).forEach(row -> found.addRow(row.cells));
      ends[i] = found.rowCount();
    }
    return new KeyedRows(found.build(), ends);
  }

  void insert(Table added) {
    for (int row = 0; row < added.rowCount(); row++) {
      upsert(added.row(row));
    }
  }

  void delete(Table removed) {
    claim(removed).forEach(this::remove);
  }

  /** Rows whose key changes all leave before any arrives, so that shifting keys loses none. */
  void update(Table before, Table after) {
    List<@Nullable Object[]> moved = new ArrayList<>();
    List<Row> targets = claim(before);
    for (int i = 0; i < targets.size(); i++) {
      Row row = targets.get(i);
      @Nullable Object[] cells = after.row(i);
      if (rows.contains(row) && (keyColumn < 0 || Objects.equals(keyOf(row.cells), keyOf(cells)))) {
        unindex(row, keyColumn < 0);
        row.cells = cells;
        if (keyColumn < 0) {
          index(row);
        }
      } else {
        remove(row);
        moved.add(cells);
      }
    }
    moved.forEach(this::upsert);
  }

  /** For each row given, a different stored row that equals it, or a stand-in if it is gone. */
  private List<Row> claim(Table wanted) {
    Map<List<@Nullable Object>, Deque<Row>> equal = new HashMap<>();
    Set<@Nullable Object> seenKeys = new HashSet<>();
    List<Row> claimed = new ArrayList<>();
    for (int i = 0; i < wanted.rowCount(); i++) {
      @Nullable Object[] cells = wanted.row(i);
      if (seenKeys.add(keyOf(cells))) {
        byKey
            .getOrDefault(keyOf(cells), List.of())
            .forEach(
                row ->
                    equal
                        .computeIfAbsent(Arrays.asList(row.cells), _ -> new ArrayDeque<>())
                        .add(row));
      }
      Deque<Row> candidates = equal.get(Arrays.asList(cells));
      claimed.add(
          candidates == null || candidates.isEmpty() ? new Row(cells) : candidates.remove());
    }
    return claimed;
  }

  private void upsert(@Nullable Object[] cells) {
    List<Row> sameKey = keyColumn < 0 ? null : byKey.get(keyOf(cells));
    if (sameKey == null) {
      append(cells);
    } else {
      sameKey.getFirst().cells = cells;
    }
  }

  private void append(@Nullable Object[] cells) {
    Row row = new Row(cells);
    rows.add(row);
    index(row);
  }

  private void remove(Row row) {
    unindex(row, rows.remove(row));
  }

  private void index(Row row) {
    byKey.computeIfAbsent(keyOf(row.cells), _ -> new ArrayList<>(1)).add(row);
  }

  private void unindex(Row row, boolean applies) {
    if (applies) {
      byKey.computeIfPresent(
          keyOf(row.cells),
          (_, sameKey) -> sameKey.remove(row) && sameKey.isEmpty() ? null : sameKey);
    }
  }

  /** With no primary key, a row is found by all its cells. */
  private @Nullable Object keyOf(@Nullable Object[] cells) {
    return keyColumn < 0 ? Arrays.asList(cells) : cells[keyColumn];
  }
}
