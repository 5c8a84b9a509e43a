package sqlrec.compiler.aggregate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import sqlrec.api.Cancellation;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Accumulator;
import sqlrec.compiler.operator.DistinctInGroups;
import sqlrec.compiler.operator.RowOrder;

/**
 * {@code FILTER}, {@code DISTINCT} and {@code WITHIN GROUP}, which apply to any aggregate alike.
 */
final class Modifiers {
  private Modifiers() {}

  /** Passes on only some rows of each batch. */
  private abstract static class Sieve implements Accumulator {
    private final Accumulator target;

    Sieve(Accumulator target) {
      this.target = target;
    }

    /** Writes the rows to keep into {@code rows}, and gives their number. */
    abstract int keep(int[] groups, int groupCount, Table batch, int[] rows);

    @Override
    public void add(int[] groups, int groupCount, Table batch) {
      int[] rows = new int[batch.rowCount()];
      int count = keep(groups, groupCount, batch, rows);
      int[] keptGroups = new int[count];
      for (int i = 0; i < count; i++) {
        keptGroups[i] = groups[rows[i]];
      }
      target.add(keptGroups, groupCount, batch.select(rows, count));
    }

    @Override
    public Column finish(int groupCount) {
      return target.finish(groupCount);
    }
  }

  static Accumulator filtered(Accumulator target, int conditionColumn) {
    return new Sieve(target) {
      @Override
      int keep(int[] groups, int groupCount, Table batch, int[] rows) {
        Column condition = batch.column(conditionColumn);
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
          if (!condition.isNull(row) && condition.getLong(row) != 0) {
            rows[count++] = row;
          }
        }
        return count;
      }
    };
  }

  static Accumulator distinct(Accumulator target, int[] arguments) {
    DistinctInGroups seen = new DistinctInGroups();
    return new Sieve(target) {
      @Override
      int keep(int[] groups, int groupCount, Table batch, int[] rows) {
        Column[] key = new Column[arguments.length];
        for (int i = 0; i < key.length; i++) {
          key[i] = batch.column(arguments[i]);
        }
        return seen.firstRows(groups, groupCount, key, rows);
      }
    };
  }

  static Accumulator ordered(Accumulator target, RowOrder order, Cancellation cancellation) {
    List<Table> batches = new ArrayList<>();
    IntStream.Builder heldGroups = IntStream.builder();
    return new Accumulator() {
      @Override
      public void add(int[] groups, int groupCount, Table batch) {
        batches.add(batch);
        Arrays.stream(groups).forEach(heldGroups);
      }

      @Override
      public Column finish(int groupCount) {
        if (!batches.isEmpty()) {
          Table all = Table.concat(batches.getFirst().schema(), batches);
          int[] rows = order.sort(all, cancellation);
          int[] groups = heldGroups.build().toArray();
          target.add(
              Arrays.stream(rows).map(row -> groups[row]).toArray(),
              groupCount,
              all.select(rows, rows.length));
        }
        return target.finish(groupCount);
      }
    };
  }
}
