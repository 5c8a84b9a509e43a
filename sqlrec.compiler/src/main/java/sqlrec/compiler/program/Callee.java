package sqlrec.compiler.program;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.DryRunSafe;
import sqlrec.api.function.TableCall;
import sqlrec.api.function.TableFunction;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** A function, prepared for one call's arguments. */
public sealed interface Callee {
  String name();

  /** Fits what the function gave to what the call promised. */
  @Nullable Table fit(@Nullable Table result);

  /** A SQL function, with how each argument becomes its input. */
  record Sql(Program program, List<Reshape> inputs, @Nullable Reshape like) implements Callee {
    @Override
    public String name() {
      return program.name();
    }

    @Override
    public @Nullable Table fit(@Nullable Table result) {
      return like == null || result == null ? result : like.apply(result);
    }
  }

  /** A function of a pack; with a null {@code promised}, its result passes as it is. */
  record Packed(TableFunction function, TableCall call, @Nullable Schema promised)
      implements Callee {
    @Override
    public String name() {
      return function.name();
    }

    /**
     * Why a dry run must fail at this call. Null if it may make it, or if nothing later depends on
     * it, so that it can be skipped.
     */
    public @Nullable SqlRecException refusalOfDryRun() {
      boolean isNeeded = !(call.output() instanceof TableCall.Nothing) || function.setsVariables();
      return isNeeded ? refusalOfDryRun(function) : null;
    }

    /** Null if a dry run may call the function. */
    public static @Nullable SqlRecException refusalOfDryRun(TableFunction function) {
      return function instanceof DryRunSafe
          ? null
          : new SqlRecException(
              ErrorCode.UNSUPPORTED,
              "a dry run cannot call `"
                  + function.name()
                  + "`, since it may write; a Java class that does not, or asks isDryRun() first,"
                  + " can implement DryRunSafe");
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Only a short cut.
    public @Nullable Table fit(@Nullable Table result) {
      if (result == null) {
        if (promised != null) {
          throw new SqlRecException(ErrorCode.EXECUTION, "it returned no table");
        }
        return null;
      }
      if (promised == null || result.schema() == promised) {
        return result;
      }
      if (result.schema().size() == 0 && result.rowCount() == 0) {
        return Table.empty(promised);
      }
      return result.schema().equals(promised)
          ? result.renamed(promised)
          : Reshape.toLike(result.schema(), promised, false).apply(result);
    }
  }
}
