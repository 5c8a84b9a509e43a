package sqlrec.runtime.generation;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.FunctionContext;
import sqlrec.api.meter.Meters;

/** What a function sees when it is run at compile time: no variables, and no way to set any. */
record BlankContext(Meters meters) implements FunctionContext {
  @Override
  public void checkCancelled() {
    // No request owns this run, so none can cancel it.
  }

  @Override
  public @Nullable String variable(String name) {
    return null;
  }

  @Override
  public Map<String, String> variables() {
    return Map.of();
  }

  @Override
  public void setVariable(String name, @Nullable String value) {
    // The variables of a trial run are thrown away.
  }

  @Override
  public void setMetricTag(String name, String value) {
    // A trial run records no metrics.
  }

  @Override
  public void cancel() {
    throw new SqlRecException(ErrorCode.CANCELLED, "it cancelled its trial run");
  }

  @Override
  public Map<String, String> metricTags() {
    return Map.of();
  }

  @Override
  public boolean isDryRun() {
    return true;
  }

  @Override
  public long statementTime() {
    return System.currentTimeMillis();
  }
}
