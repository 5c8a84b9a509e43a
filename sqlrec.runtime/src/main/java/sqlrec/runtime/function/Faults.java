package sqlrec.runtime.function;

import java.util.Arrays;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** Words what an extension's code threw, for the people who wrote or installed it. */
public final class Faults {
  private Faults() {}

  public static SqlRecException explain(Throwable thrown) {
    Throwable root = thrown;
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof SqlRecException known) {
        return known;
      }
      root = cause;
    }
    String reason =
        root instanceof ClassNotFoundException
            ? missing(String.valueOf(root.getMessage()).replaceFirst(" not found by .*", ""))
            : root.getClass().getSimpleName()
                + (root.getMessage() == null ? "" : ": " + root.getMessage())
                + place(root.getStackTrace());
    return new SqlRecException(ErrorCode.EXECUTION, reason, thrown);
  }

  static String missing(String className) {
    return "it needs the class " + className + ", which its jar neither holds nor imports";
  }

  /** The innermost frame outside the JDK, as in " at Rank.java:12". */
  static String place(StackTraceElement[] frames) {
    return Arrays.stream(frames)
        .filter(frame -> frame.getModuleName() == null && frame.getFileName() != null)
        .findFirst()
        .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
        .orElse("");
  }
}
