package sqlrec.compiler.operator;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.Column;
import sqlrec.api.table.ColumnBuilder;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.compiler.operator.key.ColumnDictionary;
import sqlrec.compiler.operator.key.KeyIndex;
import sqlrec.compiler.query.Matches;
import sqlrec.compiler.query.TableAccess;

/** One batched lookup by primary key, of the distinct values in a column of the left input. */
public record KeyFetch(Operator left, int keyColumn, TableAccess table, int cell)
    implements MatchSource {
  private record Pending(Table left, int[] keys, CompletableFuture<Matches> matches) {}

  /** Starts the lookup ahead of the operator that needs it, so that no thread waits for it. */
  CompletableFuture<?> prefetch(QueryRun run) {
    Pending pending = (Pending) run.get(cell);
    if (pending == null) {
      pending = start(run);
      run.set(cell, pending);
    }
    return pending.matches();
  }

  @Override
  public Found find(QueryRun run) {
    Pending pending = (Pending) run.get(cell);
    if (pending == null) {
      // The keys depend on the row of an outer query, so they could not be fetched ahead.
      pending = start(run);
      if (!pending.matches().isDone()) {
        run.context().beforeBlocking();
      }
    }
    try {
      return new Found(pending.left(), pending.keys(), pending.matches().get());
    } catch (ExecutionException e) {
      throw SqlRecException.from(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SqlRecException(ErrorCode.CANCELLED, "cancelled", e);
    }
  }

  private Pending start(QueryRun run) {
    Table rows = left.collect(run);
    run.context().charge(rows.rowCount());
    TableDefinition definition = table.definition();
    // The matches are paid for ahead, as one row for each key.
    run.memory()
        .hold(
            rows.rowCount() * (KeyIndex.ENTRY_BYTES + Footprint.CELL * definition.schema().size()));
    Column column =
        asKeys(rows.column(keyColumn), definition.schema().type(definition.keyColumn()));
    ColumnDictionary dictionary = column.size() == 1 ? null : new ColumnDictionary(column);
    int[] keys = dictionary == null ? new int[1] : dictionary.number(column, true);
    Column distinct = distinct(column, keys, dictionary == null ? 1 : dictionary.size());
    return new Pending(
        rows,
        keys,
        distinct.size() > 0
            ? lookup(distinct, run)
            : CompletableFuture.completedFuture(
                Matches.of(new KeyedRows(Table.empty(definition.schema()), new int[0]))));
  }

  private CompletableFuture<Matches> lookup(Column keys, QueryRun run) {
    CompletableFuture<Matches> matches = table.lookup(keys);
    run.context().noteLookup(keys.size(), matches);
    return matches;
  }

  /** The distinct cells other than NULL. Makes each row's number its place among them, or -1. */
  private static Column distinct(Column column, int[] numbers, int numberCount) {
    if (numberCount == numbers.length && !column.mayHaveNulls()) {
      return column;
    }
    int[] firstRows = KeyIndex.firstRows(numbers, 0, numberCount);
    int nullNumber = numberCount;
    int count = 0;
    for (int number = 0; number < firstRows.length; number++) {
      if (column.isNull(firstRows[number])) {
        nullNumber = number;
      } else {
        firstRows[count++] = firstRows[number];
      }
    }
    for (int row = 0; nullNumber < numberCount && row < numbers.length; row++) {
      int number = numbers[row];
      numbers[row] = number < nullNumber ? number : number == nullNumber ? -1 : number - 1;
    }
    return column.select(firstRows, count);
  }

  /** A value that the key's type cannot hold matches nothing, like NULL. */
  private static Column asKeys(Column column, DataType keyType) {
    if (column.type().equals(keyType)
        || (column.type().kind().isInteger() && keyType.kind() == TypeKind.BIGINT)) {
      return column.convert(keyType);
    }
    ColumnBuilder keys = new ColumnBuilder(keyType, column.size());
    for (int row = 0; row < column.size(); row++) {
      try {
        keys.add(Values.convert(column.get(row), column.type(), keyType));
      } catch (SqlRecException doesNotFit) {
        keys.addNull();
      }
    }
    return keys.build();
  }
}
