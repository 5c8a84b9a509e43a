package sqlrec.frontend.cli.sql;

import java.util.List;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.DefaultParser;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Session;

/** Tells the line editor when Enter runs the text, and what a word is. */
final class StatementEnds extends DefaultParser {
  private static final Pattern EXIT = Pattern.compile("(?i)\\s*!?(exit|quit)\\s*;?\\s*");
  private static final String NEXT = "next";

  private final Session session;

  StatementEnds(Session session) {
    this.session = session;
    setEscapeChars(null);
    setQuoteChars(new char[0]);
  }

  static boolean isExit(String text) {
    return EXIT.matcher(text).matches();
  }

  @Override
  public ParsedLine parse(String text, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !isExit(text) && !isWhole(text)) {
      throw new EOFError(-1, -1, "no semicolon yet");
    }
    return super.parse(text, cursor, context);
  }

  @Override
  public boolean isDelimiterChar(CharSequence text, int at) {
    return !Character.isLetterOrDigit(text.charAt(at)) && text.charAt(at) != '_';
  }

  /**
   * It is, if a word after it would begin a statement. So quotes and comments are the dialect's.
   */
  private boolean isWhole(String text) {
    List<SqlText> statements = session.split(SqlText.of(text + "\n" + NEXT));
    return !statements.isEmpty() && statements.getLast().text().equals(NEXT);
  }
}
