package sqlrec.compiler.request;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.compiler.event.IndexNeed;
import sqlrec.compiler.operator.QueryRun;
import sqlrec.compiler.query.Query;
import sqlrec.compiler.query.QueryContext;
import sqlrec.compiler.query.TableAccess;

/**
 * A deployment's query. It starts only once each of its indexes is whole and current.
 *
 * @param cells where the operators find the index of each need
 */
public record DeployedQuery(Query query, List<IndexNeed> needs, List<Integer> cells)
    implements Query {
  @Override
  public Schema schema() {
    return query.schema();
  }

  @Override
  public Set<Integer> slots() {
    return query.slots();
  }

  @Override
  public Set<TableAccess> tables() {
    return query.tables();
  }

  @Override
  public Set<TableAccess> scannedTables() {
    return query.scannedTables();
  }

  @Override
  public boolean isUnion() {
    return false;
  }

  @Override
  public List<String> plan() {
    return query.plan();
  }

  @Override
  public Run start(QueryContext context) {
    return new IndexedRun((QueryRun) query.start(context));
  }

  private final class IndexedRun implements Run {
    private final QueryRun run;
    private @Nullable CompletableFuture<?> indexes;

    IndexedRun(QueryRun run) {
      this.run = run;
    }

    @Override
    public @Nullable CompletableFuture<?> fetch() {
      if (indexes == null) {
        CompletableFuture<?>[] each = new CompletableFuture<?>[needs.size()];
        Arrays.setAll(each, this::open);
        indexes = CompletableFuture.allOf(each);
      }
      return indexes.state() == Future.State.SUCCESS ? run.fetch() : indexes;
    }

    @Override
    public Table result() {
      return run.result();
    }

    private CompletableFuture<?> open(int need) {
      return requireNonNull(needs.get(need).table().events())
          .timelines(needs.get(need).arrangement())
          .thenAccept(timelines -> run.set(cells.get(need), timelines));
    }
  }
}
