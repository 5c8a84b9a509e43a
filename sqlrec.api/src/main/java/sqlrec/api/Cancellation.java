package sqlrec.api;

import org.osgi.annotation.versioning.ProviderType;

/** Tells running work that its result is no longer wanted. Safe for any thread. */
@ProviderType
public interface Cancellation {
  /**
   * Returns at once unless the work is cancelled or out of time; long loops call it now and then.
   *
   * @throws SqlRecException with {@link ErrorCode#CANCELLED} or {@link ErrorCode#TIMEOUT}
   */
  void checkCancelled();
}
