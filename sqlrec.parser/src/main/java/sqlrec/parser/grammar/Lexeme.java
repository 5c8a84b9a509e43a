package sqlrec.parser.grammar;

import sqlrec.api.Position;
import sqlrec.api.SqlText;

/**
 * One token of a text, before it is known whether a word is a keyword.
 *
 * @param word a word in upper case, or a symbol; otherwise empty
 * @param offset of its first character in the text
 * @param line in the text, from 1
 * @param column in the text, from 1
 */
public record Lexeme(
    Kind kind,
    String text,
    String word,
    int offset,
    int line,
    int column,
    int endLine,
    int endColumn) {
  /** What a lexeme is. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    /** A string after {@code X}, {@code N}, {@code U&} or the name of a character set. */
    PREFIXED_STRING,
    /** A side of an unquoted {@code SET}, which stands for itself. */
    LITERAL_TEXT,
    NUMBER,
    SYMBOL,
    /** A string, quoted name or comment that runs to the end of the text. */
    UNCLOSED,
    END
  }

  /** The text without its quotes. */
  public String value() {
    if (kind != Kind.QUOTED_NAME && kind != Kind.STRING) {
      return text;
    }
    String quote = text.substring(0, 1);
    return text.substring(1, text.length() - 1).replace(quote + quote, quote);
  }

  public Position position(SqlText source) {
    return source.at(line, column);
  }

  /** The part of the source from this lexeme to the end of another. */
  public SqlText through(Lexeme last, SqlText source) {
    Position start = position(source);
    return new SqlText(
        source.text().substring(offset, last.offset + last.text.length()),
        source.origin(),
        start.line(),
        start.column());
  }
}
