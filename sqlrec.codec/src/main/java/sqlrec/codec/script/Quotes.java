package sqlrec.codec.script;

/** Puts any text into a statement of the default dialect, so that it stays one name or value. */
public final class Quotes {
  private Quotes() {}

  public static String name(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
