package sqlrec.runtime.job;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.meter.Meters;
import sqlrec.api.table.Table;
import sqlrec.runtime.execution.BlockingContext;

/**
 * What a query sees of the job that it runs in.
 *
 * @param variables a copy of the session's, which is the job's own
 */
public record JobContext(
    Job job,
    JobShare.Allowance budget,
    List<Table> cacheTables,
    Map<String, String> variables,
    Meters meters,
    long statementTime)
    implements BlockingContext {

  @Override
  public void checkCancelled() {
    budget.checkCancelled();
  }

  @Override
  public @Nullable String variable(String name) {
    return variables.get(name);
  }

  @Override
  public void setVariable(String name, @Nullable String value) {
    variables.compute(name, (_, _) -> value);
  }

  @Override
  public void cancel() {
    throw new SqlRecException(ErrorCode.CANCELLED, "a function cancelled the job");
  }
}
