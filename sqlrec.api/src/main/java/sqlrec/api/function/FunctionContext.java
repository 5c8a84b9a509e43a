package sqlrec.api.function;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import sqlrec.api.Cancellation;
import sqlrec.api.meter.Meters;

/** The request or session that a function runs in. Valid during the call; safe for any thread. */
@ProviderType
public interface FunctionContext extends Cancellation {
  @Nullable String variable(String name);

  /** A copy of all variables. */
  Map<String, String> variables();

  /** Sets a variable, or with null removes it. See {@link TableFunction#setsVariables()}. */
  void setVariable(String name, @Nullable String value);

  /** The tags that the client put on this request's metrics. */
  Map<String, String> metricTags();

  Meters meters();

  /** When the statement began, in epoch milliseconds: the value of {@code CURRENT_TIMESTAMP}. */
  long statementTime();
}
