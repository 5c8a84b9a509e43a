package sqlrec.api.function;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import sqlrec.api.table.DataType;

/**
 * A function of cells, for use in queries. It hides a standard function of the same name. Many
 * threads may bind it at once.
 */
@ConsumerType
public interface ScalarFunction {
  /** In lower case; SQL matches it in any case. */
  String name();

  /**
   * Prepares one call while its statement compiles, perhaps more than once.
   *
   * @throws sqlrec.api.SqlRecException if the arguments do not fit; the engine adds name and
   *     position
   */
  ScalarCall bind(List<DataType> argumentTypes);

  /** False if equal arguments may give different results within one statement. */
  default boolean isDeterministic() {
    return true;
  }

  /** True if it only computes, briefly, and so may run on a network thread. */
  default boolean isNonBlocking() {
    return false;
  }
}
