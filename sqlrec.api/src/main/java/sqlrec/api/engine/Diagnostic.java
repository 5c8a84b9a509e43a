package sqlrec.api.engine;

import java.util.Locale;
import sqlrec.api.Position;

/** An error or a warning about a script. */
public record Diagnostic(Severity severity, Position position, String message) {
  /** Whether the script can be used all the same. */
  public enum Severity {
    WARNING,
    ERROR
  }

  @Override
  public String toString() {
    return position + ": " + severity.name().toLowerCase(Locale.ROOT) + ": " + message;
  }
}
