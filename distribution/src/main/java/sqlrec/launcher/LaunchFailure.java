package sqlrec.launcher;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Why the process cannot start, in one line for the user. */
final class LaunchFailure extends Exception {
  private static final long serialVersionUID = 1;

  LaunchFailure(String message) {
    super(message);
  }

  LaunchFailure(String message, Throwable cause) {
    super(message + ": " + reason(cause), cause);
  }

  /** The first line of the root cause. */
  static String reason(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String message = root.getMessage();
    if (message == null) {
      return "no reason was given";
    }
    // The JDK's messages for these are a bare path.
    return switch (root) {
      case AccessDeniedException _ -> "no permission for " + message;
      case FileAlreadyExistsException _ -> message + " is not a folder";
      case NoSuchFileException _ -> message + " does not exist";
      default -> message.lines().findFirst().orElse("").split(" Unresolved requirements:", 2)[0];
    };
  }
}
