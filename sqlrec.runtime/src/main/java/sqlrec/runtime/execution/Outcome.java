package sqlrec.runtime.execution;

import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;

/**
 * Takes the end of some work, exactly once, on the request's loop. It may be called before the
 * work's starter returns.
 */
@FunctionalInterface
public interface Outcome<T> {
  /** The work failed if {@code failure} is not null. */
  void accept(@Nullable T value, @Nullable SqlRecException failure);
}
