package sqlrec.compiler.operator.join;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;

/**
 * Joins by hashing the right input and streaming the left, whose order it keeps. With no keys it is
 * a nested loop.
 *
 * @param builtCell where the hashed side is kept between the rows of an outer query, or -1
 */
public record HashJoin(
    Operator left,
    Operator right,
    JoinKeys keys,
    JoinSides.@Nullable Condition condition,
    boolean keepsLeft,
    boolean keepsRight,
    JoinSides output,
    int builtCell)
    implements Operator {
  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public void stream(QueryRun run, Sink sink) {
    Probe probe = new Probe(run, build(run), sink);
    left.stream(run, probe);
    if (keepsRight && probe.wanted) {
      probe.emitUnmatchedRight();
    }
  }

  private JoinKeys.Built build(QueryRun run) {
    if (builtCell >= 0 && run.get(builtCell) instanceof JoinKeys.Built kept) {
      return kept;
    }
    long mark = run.memory().working();
    Table rows = right.collect(run);
    run.context().charge(rows.rowCount());
    JoinKeys.Built built = keys.build(rows, run.memory());
    if (builtCell >= 0) {
      run.memory().keepSince(mark);
      run.set(builtCell, built);
    }
    return built;
  }

  /**
   * Lists candidate pairs in batches. In an outer join each left row's candidates are followed by a
   * pair with -1, which survives only if none of them did.
   */
  private final class Probe implements Sink {
    private final QueryRun run;
    private final JoinKeys.Built built;
    private final Table rightRows;
    private final Sink sink;
    private final BitSet matchedRight = new BitSet(0);
    private int lastMatchedLeft;
    private boolean wanted = true;

    Probe(QueryRun run, JoinKeys.Built built, Sink sink) {
      this.run = run;
      this.built = built;
      this.rightRows = built.groups().rows();
      this.sink = sink;
    }

    @Override
    public boolean accept(Table batch) {
      run.context().charge(batch.rowCount());
      if (keys.isEmpty() && condition == null && !keepsRight && rightRows.rowCount() == 1) {
        wanted = batch.rowCount() == 0 || sink.accept(output.extend(batch, rightRows));
        return wanted;
      }
      int[] found = keys.probe(built, batch);
      KeyedRows groups = built.groups();
      long remaining = keepsLeft ? found.length : 0;
      for (int key : found) {
        remaining += key < 0 ? 0 : groups.end(key) - groups.start(key);
      }
      lastMatchedLeft = -1;
      for (int row = 0, rank = 0; remaining > 0 && wanted; ) {
        int size = (int) Math.min(remaining, BATCH_ROWS);
        run.context().charge(size);
        int[] lefts = new int[size];
        int[] rights = new int[size];
        for (int count = 0; count < size; ) {
          int key = found[row];
          if (key >= 0 && groups.start(key) + rank < groups.end(key)) {
            lefts[count] = row;
            rights[count++] = groups.start(key) + rank++;
            continue;
          }
          if (keepsLeft) {
            lefts[count] = row;
            rights[count++] = -1;
          }
          row++;
          rank = 0;
        }
        remaining -= size;
        int count =
            condition == null && !keepsLeft && !keepsRight ? size : sift(batch, lefts, rights);
        wanted = count == 0 || sink.accept(output.pair(batch, lefts, rightRows, rights, count));
      }
      return wanted;
    }

    /** Moves the pairs that belong in the result to the front, and gives their number. */
    private int sift(Table batch, int[] lefts, int[] rights) {
      BitSet passed = condition == null ? null : test(condition, batch, lefts, rights);
      int count = 0;
      for (int i = 0; i < lefts.length; i++) {
        boolean matches = rights[i] >= 0 && (passed == null || passed.get(i));
        if (matches) {
          lastMatchedLeft = lefts[i];
          if (keepsRight) {
            matchedRight.set(rights[i]);
          }
        }
        if (matches || (rights[i] < 0 && lastMatchedLeft != lefts[i])) {
          lefts[count] = lefts[i];
          rights[count++] = rights[i];
        }
      }
      return count;
    }

    private BitSet test(JoinSides.Condition rest, Table batch, int[] lefts, int[] rights) {
      int[] places = new int[lefts.length];
      int[] realLefts = new int[lefts.length];
      int[] realRights = new int[lefts.length];
      int count = 0;
      for (int i = 0; i < lefts.length; i++) {
        if (rights[i] >= 0) {
          places[count] = i;
          realLefts[count] = lefts[i];
          realRights[count++] = rights[i];
        }
      }
      int[] rows = new int[count];
      int passedCount =
          rest.kernel()
              .filter(run, rest.input().pair(batch, realLefts, rightRows, realRights, count), rows);
      BitSet passed = new BitSet(lefts.length);
      for (int i = 0; i < passedCount; i++) {
        passed.set(places[rows[i]]);
      }
      return passed;
    }

    void emitUnmatchedRight() {
      matchedRight.flip(0, rightRows.rowCount());
      int[] rights = matchedRight.stream().toArray();
      int[] lefts = new int[rights.length];
      Arrays.fill(lefts, -1);
      sink.accept(output.pair(Table.empty(left.schema()), lefts, rightRows, rights, rights.length));
    }
  }
}
