package sqlrec.runtime.isolation;

/** What keeps the work of shadows from harming live requests, wherever the two share something. */
public final class Shadows {
  private static final ScopedValue<Boolean> AT_WORK = ScopedValue.newInstance();

  private Shadows() {}

  /** The same task, to be run as a shadow's. */
  public static Runnable own(Runnable task) {
    return () -> ScopedValue.where(AT_WORK, true).run(task);
  }

  /** Whether this thread runs a shadow's task. */
  public static boolean areAtWork() {
    return AT_WORK.isBound();
  }
}
