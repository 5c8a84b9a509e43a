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
 * @param end the offset after its last character
 */
public record Lexeme(
    Kind kind,
    String text,
    String word,
    int offset,
    int line,
    int column,
    int endLine,
    int endColumn,
    int end) {
  /** One whose text is as it was written. */
  public Lexeme(
      Kind kind,
      String text,
      String word,
      int offset,
      int line,
      int column,
      int endLine,
      int endColumn) {
    this(kind, text, word, offset, line, column, endLine, endColumn, offset + text.length());
  }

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
    /** An infix operator of another dialect. Its word is the name of its precedence. */
    OPERATOR,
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

  /** Its value as a quoted name. */
  public String backQuoted() {
    return "`" + value().replace("`", "``") + "`";
  }

  /** Another lexeme in the same place. */
  public Lexeme respelled(Kind newKind, String newText, String newWord) {
    return new Lexeme(newKind, newText, newWord, offset, line, column, endLine, endColumn, end);
  }

  /** This one, in the place of all up to a later one. */
  public Lexeme until(Lexeme last) {
    return new Lexeme(
        kind, text, word, offset, line, column, last.endLine, last.endColumn, last.end);
  }

  public Position position(SqlText source) {
    return source.at(line, column);
  }

  /** The part of the source from this lexeme to the end of another. */
  public SqlText through(Lexeme last, SqlText source) {
    Position start = position(source);
    return new SqlText(
        source.text().substring(offset, Math.max(offset, last.end)),
        source.origin(),
        start.line(),
        start.column(),
        source.dialect());
  }
}
