package sqlrec.runtime.bundle;

/**
 * One row of {@code SHOW BUNDLES}.
 *
 * @param draining the requests that still run on a replaced version
 */
public record BundleStatus(Label label, State state, int draining, String detail) {
  /** In the order in which they are listed. */
  public enum State {
    ACTIVE,
    /** Replaced, and waiting for its requests. */
    DRAINING,
    /** Stopped, and not yet collected as garbage. */
    UNLOADING,
    /** Still loaded after a garbage collection. */
    LEAKED,
    /** A change in the deploy folder, or an installed jar at start-up, that was not taken. */
    REFUSED
  }
}
