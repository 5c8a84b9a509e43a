package sqlrec.api.function;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import sqlrec.api.table.DataType;

/**
 * A scalar function prepared for its argument types.
 *
 * @param parameterTypes one per argument; the engine casts each argument to its parameter's type
 * @param nullOnNullInput whether a NULL argument gives NULL without the body being called
 */
public record ScalarCall(
    DataType resultType, List<DataType> parameterTypes, boolean nullOnNullInput, Body body) {
  public ScalarCall {
    parameterTypes = List.copyOf(parameterTypes);
  }

  /** The computation. Many threads call it at once. */
  @ConsumerType
  @FunctionalInterface
  public interface Body {
    /**
     * Arguments and result are null or of the classes that {@link sqlrec.api.table.TypeKind} names.
     */
    @Nullable Object evaluate(FunctionContext context, @Nullable Object[] arguments);
  }
}
