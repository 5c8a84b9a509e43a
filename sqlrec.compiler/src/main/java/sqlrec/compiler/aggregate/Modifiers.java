package sqlrec.compiler.aggregate;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Column;
import sqlrec.api.table.Footprint;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Accumulator;
import sqlrec.compiler.operator.HeldBatches;
import sqlrec.compiler.operator.QueryMemory;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.key.DistinctInGroups;
import sqlrec.compiler.operator.order.RowOrder;

/**
 * {@code FILTER}, {@code DISTINCT} and {@code WITHIN GROUP}, which apply to any aggregate alike.
 */
final class Modifiers {
  /** A boxed value, and its place in a list that grows. */
  private static final long GATHERED_BYTES = 32;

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

  /** For an aggregate that keeps every value. It pays before the batch is added. */
  static Accumulator gathering(Accumulator target, int[] arguments, QueryMemory memory) {
    return new Accumulator() {
      @Override
      public void add(int[] groups, int groupCount, Table batch) {
        for (int argument : arguments) {
          memory.hold(
              GATHERED_BYTES * batch.rowCount() + Footprint.ofObjects(batch.column(argument)));
        }
        target.add(groups, groupCount, batch);
      }

      @Override
      public Column finish(int groupCount) {
        return target.finish(groupCount);
      }
    };
  }

  static Accumulator distinct(Accumulator target, int[] arguments, QueryMemory memory) {
    DistinctInGroups seen = new DistinctInGroups();
    return new Sieve(target) {
      @Override
      int keep(int[] groups, int groupCount, Table batch, int[] rows) {
        Column[] key = new Column[arguments.length];
        for (int i = 0; i < key.length; i++) {
          key[i] = batch.column(arguments[i]);
        }
        long before = seen.bytes();
        int count = seen.firstRows(groups, groupCount, key, rows);
        memory.hold(seen.bytes() - before);
        for (int i = 0; before > 0 && i < key.length; i++) {
          memory.hold(Footprint.ofObjects(key[i].select(rows, count)));
        }
        return count;
      }
    };
  }

  static Accumulator ordered(Accumulator target, RowOrder order, QueryRun run) {
    HeldBatches batches = new HeldBatches(run.memory());
    IntStream.Builder heldGroups = IntStream.builder();
    return new Accumulator() {
      private @Nullable Schema schema;

      @Override
      public void add(int[] groups, int groupCount, Table batch) {
        schema = batch.schema();
        batches.add(batch);
        Arrays.stream(groups).forEach(heldGroups);
      }

      @Override
      public Column finish(int groupCount) {
        if (schema != null) {
          Table all = batches.concat(schema);
          run.memory().hold(order.bytesToSort(all));
          int[] rows = order.sort(all, run.context());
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
