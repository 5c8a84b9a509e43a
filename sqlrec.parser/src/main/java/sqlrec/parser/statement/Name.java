package sqlrec.parser.statement;

import java.util.Locale;
import sqlrec.api.Position;

/** An identifier as it was spelled, without quotes, and where it stands in the user's file. */
public record Name(String text, Position position) {
  /** The form in which names are compared and stored. */
  public String key() {
    return text.strip().toLowerCase(Locale.ROOT);
  }
}
