package sqlrec.compiler.operator.join;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Schema;
import sqlrec.compiler.operator.Batches;
import sqlrec.compiler.operator.MatchSource;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.operator.RoundRobin;

/**
 * The key-value join: each left row's first match, then each second one, and so on. It reads cells
 * only for the first {@code limit} rows of the result.
 */
public record LookupJoin(
    MatchSource source,
    JoinSides.@Nullable Condition condition,
    boolean keepsLeft,
    JoinSides output,
    long limit)
    implements Operator {
  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public void stream(QueryRun run, Sink sink) {
    MatchSource.Found found = source.find(run);
    int[] counts = found.matches().counts(found.keys());
    if (condition == null && limit >= counts.length && givesOneRowEach(counts)) {
      run.context().charge(counts.length);
      int[] keys = keepsLeft ? matchedKeys(found, counts) : found.keys();
      sink.accept(output.extend(found.left(), found.matches(), keys));
      return;
    }
    Survivors survivors = condition == null ? null : new Survivors(run, found, condition, counts);
    int[] keyOfRow = keepsLeft ? matchedKeys(found, counts) : found.keys();
    long total = 0;
    for (int row = 0; row < counts.length; row++) {
      counts[row] = Math.max(counts[row], keepsLeft ? 1 : 0);
      total += counts[row];
    }
    RoundRobin order = new RoundRobin(counts);
    for (long remaining = Math.min(total, limit); remaining > 0; remaining -= BATCH_ROWS) {
      int size = (int) Math.min(remaining, BATCH_ROWS);
      run.context().charge(size);
      int[] rows = new int[size];
      int[] ranks = new int[size];
      order.next(rows, ranks);
      int[] keys = Batches.isRange(keyOfRow) ? rows : Batches.at(keyOfRow, rows);
      if (survivors != null) {
        survivors.findRanks(rows, keys, ranks);
      }
      if (!sink.accept(output.pair(found.left(), rows, found.matches(), keys, ranks, size))) {
        return;
      }
    }
  }

  /** Whether the result is the left input with more columns, as when features are looked up. */
  private boolean givesOneRowEach(int[] counts) {
    int least = keepsLeft ? 0 : 1;
    for (int count : counts) {
      if (count < least || count > 1) {
        return false;
      }
    }
    return counts.length > 0 && counts.length <= BATCH_ROWS;
  }

  /** Each left row's key, or -1 if it has no match. */
  private static int[] matchedKeys(MatchSource.Found found, int[] counts) {
    int[] keys = new int[counts.length];
    for (int row = 0; row < keys.length; row++) {
      keys[row] = counts[row] == 0 ? -1 : found.keys()[row];
    }
    return keys;
  }

  /** The matches that pass the rest of the join's condition. */
  private static final class Survivors {
    private final int[] starts;
    private int[] ranks = new int[16];

    /** Lowers each of {@code counts} to the number of that row's matches that pass. */
    Survivors(QueryRun run, MatchSource.Found found, JoinSides.Condition condition, int[] counts) {
      int[] candidates = counts.clone();
      long remaining = 0;
      for (int count : candidates) {
        remaining += count;
      }
      Arrays.fill(counts, 0);
      for (int row = 0, rank = 0, kept = 0; remaining > 0; remaining -= BATCH_ROWS) {
        int size = (int) Math.min(remaining, BATCH_ROWS);
        run.context().charge(size);
        int[] rows = new int[size];
        int[] keys = new int[size];
        int[] tried = new int[size];
        for (int i = 0; i < size; i++) {
          for (; rank == candidates[row]; row++) {
            rank = 0;
          }
          rows[i] = row;
          keys[i] = found.keys()[row];
          tried[i] = rank++;
        }
        int[] passed = new int[size];
        int count =
            condition
                .kernel()
                .filter(
                    run,
                    condition.input().pair(found.left(), rows, found.matches(), keys, tried, size),
                    passed);
        if (kept + count > ranks.length) {
          run.memory().hold(2L * Integer.BYTES * ranks.length);
          ranks = Arrays.copyOf(ranks, Math.max(kept + count, ranks.length * 2));
        }
        for (int i = 0; i < count; i++) {
          counts[rows[passed[i]]]++;
          ranks[kept++] = tried[passed[i]];
        }
      }
      starts = new int[counts.length];
      for (int row = 1; row < starts.length; row++) {
        starts[row] = starts[row - 1] + counts[row - 1];
      }
    }

    /** Replaces each turn of a row by the rank of the match that takes it. */
    void findRanks(int[] rows, int[] keys, int[] turns) {
      for (int i = 0; i < turns.length; i++) {
        turns[i] = keys[i] < 0 ? 0 : ranks[starts[rows[i]] + turns[i]];
      }
    }
  }
}
