package sqlrec.compiler.operator.join;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Batches;
import sqlrec.compiler.operator.Operator;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.query.NeighbourSource;

/**
 * Each left row beside its nearest stored rows: in left order, and the best match first.
 *
 * @param bindings from each cell that the search reads to the left column that fills it
 * @param offset the best matches of each row that are left out
 */
public record VectorJoin(
    Operator left,
    int vectorColumn,
    Map<Integer, Integer> bindings,
    NeighbourSearch search,
    int offset,
    JoinSides output)
    implements Operator {
  private static final int SEARCHES_AT_ONCE = 16;

  private record Started(int row, NeighbourSource.Search search) {}

  @Override
  public Schema schema() {
    return output.schema();
  }

  @Override
  public void stream(QueryRun run, Sink sink) {
    if (search.count() > offset) {
      left.stream(run, batch -> join(run, batch, sink));
    }
  }

  private boolean join(QueryRun run, Table batch, Sink sink) {
    Deque<Started> started = new ArrayDeque<>();
    for (int next = 0; next < batch.rowCount() || !started.isEmpty(); ) {
      if (next == batch.rowCount() || started.size() == SEARCHES_AT_ONCE) {
        Table pairs = finish(run, batch, started.remove());
        if (pairs.rowCount() > 0 && !sink.accept(pairs)) {
          return false;
        }
      } else {
        if (batch.column(vectorColumn).get(next) instanceof List<?> vector) {
          bind(run, batch, next);
          started.add(new Started(next, search.start(run, vector)));
        }
        next++;
      }
    }
    return true;
  }

  private Table finish(QueryRun run, Table batch, Started started) {
    bind(run, batch, started.row());
    Table matches = search.finish(run, started.search()).slice(offset, search.count());
    int count = matches.rowCount();
    run.context().charge(count);
    int[] sameRow = new int[count];
    Arrays.fill(sameRow, started.row());
    return output.pair(batch, sameRow, matches, Batches.range(count), count);
  }

  private void bind(QueryRun run, Table batch, int row) {
    bindings.forEach((cell, column) -> run.set(cell, batch.column(column).get(row)));
  }
}
