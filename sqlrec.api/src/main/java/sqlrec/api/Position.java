package sqlrec.api;

/** A place in SQL text. Lines and columns count from 1; the origin is a file name, or empty. */
public record Position(String origin, int line, int column) {
  @Override
  public String toString() {
    return origin.isEmpty()
        ? "line " + line + ", column " + column
        : origin + ":" + line + ":" + column;
  }
}
