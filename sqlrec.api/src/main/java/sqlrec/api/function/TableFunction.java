package sqlrec.api.function;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A function of tables and strings, for use with {@code CALL}. Many threads may bind it at once.
 */
@ConsumerType
public interface TableFunction {
  /** In lower case; SQL matches it in any case. */
  String name();

  /**
   * Prepares one call while its statement compiles: the place to check arguments, find columns and
   * parse constants. It does no I/O.
   *
   * @throws sqlrec.api.SqlRecException if the arguments do not fit; the engine adds name and
   *     position
   */
  TableCall bind(List<Argument> arguments);

  /**
   * True if it only computes; others get a virtual thread. One with no side effects that takes long
   * is stopped in {@code checkCancelled} and run again off the network thread.
   */
  default boolean isNonBlocking() {
    return false;
  }

  /**
   * True if it sets variables. The call then waits for earlier statements and holds back later
   * ones.
   */
  default boolean setsVariables() {
    return false;
  }

  /** Whether the argument at this position, from 0, is a credential, which a dump leaves out. */
  default boolean isSecret(int position) {
    return false;
  }

  /**
   * True if it does more than give a result. A table that feeds it is then never degraded to empty.
   */
  default boolean hasSideEffects() {
    return setsVariables();
  }
}
