package sqlrec.runtime.execution;

import java.util.List;
import java.util.Map;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Table;
import sqlrec.compiler.query.QueryContext;

/**
 * What a query sees when it is part of no request: it has a thread that may block for as long as it
 * takes, and a budget that ends with it.
 */
public interface BlockingContext extends QueryContext {
  List<Table> cacheTables();

  @Override
  default void keep(long bytes) {
    // The budget ends with the query.
  }

  @Override
  default Table slot(int slot) {
    return cacheTables().get(slot);
  }

  @Override
  default void charge(int rows) {
    checkCancelled();
  }

  @Override
  default void beforeBlocking() {
    checkCancelled();
  }

  /** Features or training rows that lack a join's matches would look whole. */
  @Override
  default boolean toleratesJoinFailure(SqlRecException failure) {
    return false;
  }

  @Override
  default Map<String, String> metricTags() {
    return Map.of();
  }

  @Override
  default void setMetricTag(String name, String value) {
    // It records no statement metrics.
  }
}
