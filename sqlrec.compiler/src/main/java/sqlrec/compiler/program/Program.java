package sqlrec.compiler.program;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.table.Schema;
import sqlrec.compiler.query.TableAccess;

/**
 * A SQL function, or one statement of a session. Its inputs lie in the first slots, and every other
 * slot is written by one step.
 *
 * @param result the columns that it returns, or null if it returns no table
 * @param tables the stored tables that it was compiled against
 * @param callees the SQL functions that it was compiled against
 */
public record Program(
    String name,
    List<ApiRequest.Input> inputs,
    int slotCount,
    List<Step> steps,
    @Nullable Schema result,
    Effects effects,
    Set<TableAccess> tables,
    List<Program> callees,
    FunctionUse functions,
    StepMeters meters) {
  /** Each compilation is its own program, and comparing their contents would be slow. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  @Override
  public String toString() {
    return name;
  }
}
