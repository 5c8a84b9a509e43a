package sqlrec.runtime.execution;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** Classifies what went wrong in a statement. */
public final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  /** The failure in the user's words. One that nobody foresaw is logged with its stack trace. */
  public static SqlRecException of(Throwable thrown) {
    SqlRecException failure = SqlRecException.from(thrown);
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    if (failure.code() == ErrorCode.EXECUTION && !(root instanceof SqlRecException)) {
      LOG.warn("a statement failed unexpectedly", thrown);
    }
    return failure;
  }

  /** Marks a failure as that of a write. */
  static SqlRecException ofWrite(SqlRecException failure) {
    return new SqlRecException(failure.code(), failure.reason(), new WriteFailed(failure));
  }

  /** Failed writes and assertions always reach the caller. */
  static boolean mayBeSwallowed(SqlRecException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof WriteFailed) {
        return false;
      }
    }
    return failure.code() != ErrorCode.ASSERTION;
  }

  private static final class WriteFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    WriteFailed(SqlRecException cause) {
      super(cause);
    }
  }
}
