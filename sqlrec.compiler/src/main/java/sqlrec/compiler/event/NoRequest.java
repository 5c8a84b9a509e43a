package sqlrec.compiler.event;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.meter.Meters;
import sqlrec.api.table.Table;
import sqlrec.compiler.query.Budget;
import sqlrec.compiler.query.QueryContext;

/**
 * Where an index computes its keys. They depend on the rows alone, and those come in bounded steps,
 * so there is nothing to ask and nothing to count.
 */
record NoRequest(Table rows) implements QueryContext, Budget {
  @Override
  public Table slot(int slot) {
    return rows;
  }

  @Override
  public Budget budget() {
    return this;
  }

  @Override
  public void take(long bytes) {}

  @Override
  public void give(long bytes) {}

  @Override
  public void checkRows(long count) {}

  @Override
  public void keep(long bytes) {}

  @Override
  public void charge(int count) {}

  @Override
  public void beforeBlocking() {}

  @Override
  public void checkCancelled() {}

  @Override
  public boolean toleratesJoinFailure(SqlRecException failure) {
    return false;
  }

  @Override
  public @Nullable String variable(String name) {
    throw absent();
  }

  @Override
  public Map<String, String> variables() {
    throw absent();
  }

  @Override
  public void setVariable(String name, @Nullable String value) {
    throw absent();
  }

  @Override
  public Map<String, String> metricTags() {
    throw absent();
  }

  @Override
  public void setMetricTag(String name, String value) {
    throw absent();
  }

  @Override
  public Meters meters() {
    throw absent();
  }

  @Override
  public long statementTime() {
    throw absent();
  }

  @Override
  public void cancel() {
    throw absent();
  }

  private static AssertionError absent() {
    return new AssertionError("the key of an index must not depend on a request");
  }
}
