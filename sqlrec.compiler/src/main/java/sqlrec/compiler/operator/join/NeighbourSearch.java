package sqlrec.compiler.operator.join;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.VectorSearch;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.operator.Kernel;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.query.NeighbourSource;

/**
 * The search that a vector join makes for each left row. The filter and the condition read that row
 * from cells, which must be set before each call.
 *
 * @param floor the condition's lower bounds on the score
 * @param ceiling its upper bounds
 * @param schema that of the stored table, and the score
 */
public record NeighbourSearch(
    NeighbourSource source,
    int column,
    int count,
    Set<Integer> columns,
    Function<QueryRun, Filter> filter,
    @Nullable Kernel condition,
    @Nullable Kernel floor,
    @Nullable Kernel ceiling,
    boolean testsScore,
    Schema schema) {
  public static Schema withScore(Schema stored) {
    return stored.with(new Field("ip", DataType.DOUBLE));
  }

  NeighbourSource.Search start(QueryRun run, List<?> vector) {
    return source.start(
        new VectorSearch.Request(
            column, VectorSearch.floats(vector), count, filter.apply(run), columns),
        vector,
        run.context());
  }

  Table finish(QueryRun run, NeighbourSource.Search search) {
    try {
      VectorSearch.Neighbours found =
          search.finish(condition == null ? null : new Test(this, condition, run));
      run.context().noteSearch();
      return scored(found.rows(), found.scores());
    } catch (SqlRecException failure) {
      run.context().noteSearch();
      if (!run.context().toleratesJoinFailure(failure)) {
        throw failure;
      }
      return Table.empty(schema);
    }
  }

  private Table scored(Table rows, double[] scores) {
    return rows.append(schema, Column.ofDoubles(DataType.DOUBLE, scores, null, rows.rowCount()));
  }

  private record Test(NeighbourSearch search, Kernel condition, QueryRun run)
      implements NeighbourSource.RowTest {
    @Override
    public int[] passing(Table rows, Supplier<double[]> scores) {
      run.context().charge(rows.rowCount());
      int[] passed = new int[rows.rowCount()];
      Table tested = search.testsScore ? search.scored(rows, scores.get()) : rows;
      return Arrays.copyOf(passed, condition.filter(run, tested, passed));
    }

    /** The scores show whether the metric is a similarity or a distance, unless all are equal. */
    @Override
    public boolean endsWith(VectorSearch.Neighbours found) {
      double[] scores = found.scores();
      int last = found.rows().rowCount() - 1;
      Kernel bound =
          scores[last] < scores[0]
              ? search.floor
              : scores[last] > scores[0] ? search.ceiling : null;
      return bound != null
          && bound.filter(
                  run, search.scored(found.rows(), scores).slice(last, last + 1), new int[1])
              == 0;
    }
  }
}
