package sqlrec.api;

/**
 * A piece of SQL and where it starts, so that errors point into the user's own file.
 *
 * @param origin a file name, or empty for SQL that came from a client
 * @param line of the first character, from 1
 * @param column of the first character, from 1
 */
public record SqlText(String text, String origin, int line, int column) {
  public static SqlText of(String text) {
    return new SqlText(text, "", 1, 1);
  }

  public Position start() {
    return new Position(origin, line, column);
  }

  /** Translates a line and column of {@link #text}, both from 1, into the origin's. */
  public Position at(int textLine, int textColumn) {
    return new Position(
        origin, line + textLine - 1, textLine == 1 ? column + textColumn - 1 : textColumn);
  }
}
