package sqlrec.connector.fs.format;

import java.nio.charset.Charset;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Setting;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.TableDefinition;

/** How a table's CSV files are written. */
public record CsvOptions(
    String delimiter,
    char quote,
    Charset charset,
    boolean hasHeader,
    int skippedLines,
    String nullLiteral,
    boolean quotedIsText,
    @Nullable Character decimalSeparator) {
  /** Unicode sets this code point aside, so no text holds it. */
  private static final char NO_QUOTE = '\uFFFF';

  private static final Setting<String> DELIMITER =
      new Setting<>(
          "csv.field-delimiter", ",", CsvOptions::parseDelimiter, "What separates fields");
  private static final Setting<Character> QUOTE =
      new Setting<>(
          "csv.quote-character",
          "\"",
          text -> text.isEmpty() ? NO_QUOTE : parseCharacter(text),
          "What encloses a field; empty is nothing");
  private static final Setting<Charset> CHARSET =
      new Setting<>("csv.charset", "UTF-8", CsvOptions::parseCharset, "The files' encoding");
  private static final Setting<Boolean> HEADER =
      Setting.flag("csv.header", true, "Whether the first row names the columns");
  private static final Setting<Integer> SKIP_LINES =
      Setting.number("csv.skip-lines", 0, 0, Integer.MAX_VALUE, "Lines to leave out at the top");
  private static final Setting<String> NULL_LITERAL =
      Setting.text("csv.null-literal", "", "What stands for NULL, besides an empty field");
  private static final Setting<Boolean> QUOTED_IS_TEXT =
      Setting.flag("csv.quoted-is-text", false, "Whether text in quotes is never NULL");
  private static final Setting<String> DECIMAL_SEPARATOR =
      new Setting<>(
          "csv.decimal-separator", "", CsvOptions::parsePoint, "What precedes a number's fraction");

  public static final Set<String> NAMES =
      Set.of(
          DELIMITER.name(),
          QUOTE.name(),
          CHARSET.name(),
          HEADER.name(),
          SKIP_LINES.name(),
          NULL_LITERAL.name(),
          QUOTED_IS_TEXT.name(),
          DECIMAL_SEPARATOR.name());

  public static CsvOptions of(TableDefinition definition) {
    String point = definition.option(DECIMAL_SEPARATOR);
    CsvOptions options =
        new CsvOptions(
            definition.option(DELIMITER),
            definition.option(QUOTE),
            definition.option(CHARSET),
            definition.option(HEADER),
            definition.option(SKIP_LINES),
            definition.option(NULL_LITERAL),
            definition.option(QUOTED_IS_TEXT),
            point.isEmpty() ? null : point.charAt(0));
    if (options.delimiter.indexOf(options.quote) >= 0) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING, "'csv.field-delimiter' must not hold the 'csv.quote-character'");
    }
    return options;
  }

  boolean hasQuote() {
    return quote != NO_QUOTE;
  }

  private static String parseDelimiter(String text) {
    if (text.isEmpty() || text.contains("\n") || text.contains("\r")) {
      throw new IllegalArgumentException(
          "expected one character or more, with no line break, or \\t for a tab");
    }
    return text.replace("\\t", "\t");
  }

  private static char parseCharacter(String text) {
    if (text.equals("\\t")) {
      return '\t';
    }
    if (text.length() != 1 || text.equals("\n") || text.equals("\r")) {
      throw new IllegalArgumentException("expected one character, or \\t for a tab");
    }
    return text.charAt(0);
  }

  private static String parsePoint(String text) {
    if (!text.matches("[.,]?")) {
      throw new IllegalArgumentException("expected '.' or ','");
    }
    return text;
  }

  private static Charset parseCharset(String text) {
    try {
      return Charset.forName(text.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "expected a charset such as UTF-8, ISO-8859-1, windows-1252 or UTF-16", e);
    }
  }
}
