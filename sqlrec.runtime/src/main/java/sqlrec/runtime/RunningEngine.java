package sqlrec.runtime;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.engine.Change;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.Session;
import sqlrec.api.meter.Meters;
import sqlrec.compiler.program.Program;
import sqlrec.runtime.generation.Entry;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.Generations;
import sqlrec.runtime.session.LocalSession;

/** An engine over one catalog. */
record RunningEngine(Generations generations, Meters meters, Runnable afterClose)
    implements Engine {
  @Override
  public Session openSession(Map<String, String> variables, Map<String, String> metricTags) {
    return new LocalSession(generations, variables, metricTags);
  }

  @Override
  public ApiRequest request(String api) {
    Generation generation = generations.lease();
    Program program = generation.api(api.strip().toLowerCase(Locale.ROOT));
    if (program != null) {
      return new ApiCall(generation, program);
    }
    generation.release();
    Definition.Key key =
        generation.definitions().require(Entry.key(Definition.Kind.API, api)).key();
    throw new SqlRecException(
        ErrorCode.EXECUTION, requireNonNull(generation.failures().get(key)).getFirst().reason());
  }

  @Override
  public List<Change> apply(List<SqlText> scripts, boolean dryRun) {
    return generations.apply(scripts, dryRun);
  }

  @Override
  public void close() {
    afterClose.run();
  }
}
