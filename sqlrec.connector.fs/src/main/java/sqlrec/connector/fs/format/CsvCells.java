package sqlrec.connector.fs.format;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.codec.json.Json;
import sqlrec.connector.fs.time.TimeCells;

/** Turns a field's text into a cell, and refuses what could mean more than one value. */
record CsvCells(Schema schema, CsvOptions options, TimeCells times) {
  private static final char MINUS_SIGN = '\u2212';
  private static final Pattern ROUNDED_OR_GROUPED =
      Pattern.compile("\\s*[+-]?([\\d.]+[eE][+-]?\\d+|\\d{1,3}\\.000)\\s*");
  private static final Pattern WITH_POINT = grouped(',', '.');
  private static final Pattern WITH_COMMA = grouped('.', ',');
  private static final Pattern LIKE_NULL = Pattern.compile("(?i)\\\\N|NULL|#?N/?A|None|nil|nan|-");

  @Nullable Object parse(String text, int column) {
    DataType type = schema.type(column);
    if (text.isEmpty() || text.equals(options.nullLiteral())) {
      return null;
    }
    if (type.kind() == TypeKind.VARCHAR) {
      // A file reads the same whichever system saved it.
      return text.replace("\r\n", "\n");
    }
    if (text.isBlank()) {
      return null;
    }
    try {
      if (!type.parts().isEmpty()) {
        return Json.parse(text, type);
      }
      if (times.holds(column)) {
        return times.parse(column, text);
      }
      return type.kind().isNumber() ? number(text, type) : Values.convert(text, type);
    } catch (SqlRecException e) {
      throw LIKE_NULL.matcher(text).matches()
          ? e.noting("; if it stands for NULL, set 'csv.null-literal' = '" + text + "'")
          : e;
    }
  }

  boolean holdsValue(String text, int column) {
    if (times.holds(column)) {
      // Parsing it might look ahead, and so come back to this row.
      return text.chars().filter(Character::isDigit).count() >= 3;
    }
    try {
      return parse(text, column) != null;
    } catch (SqlRecException e) {
      return false;
    }
  }

  private @Nullable Object number(String text, DataType type) {
    String bare = text.strip().replace(MINUS_SIGN, '-');
    Character point = decimalSeparator(bare);
    String plain = point == null ? bare : ungrouped(bare, point, type);
    if (type.kind().storage() == TypeKind.Storage.DOUBLE && plain.endsWith("inf")) {
      plain = plain.replace("inf", "Infinity");
    }
    if (type.kind().isInteger()
        && plain.indexOf('.') >= 0
        && ROUNDED_OR_GROUPED.matcher(plain).matches()) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          "'"
              + text
              + "' may have been rounded or grouped by a spreadsheet; write an integer in plain digits");
    }
    try {
      return Values.convert(plain, type);
    } catch (SqlRecException e) {
      boolean isLocal =
          WITH_POINT.matcher(text.strip()).matches() || WITH_COMMA.matcher(text.strip()).matches();
      throw point == null && isLocal && !text.strip().matches("[+-]?\\d+(\\.\\d{1,2}|\\.\\d{4,})?")
          ? e.noting(
              "; for a decimal comma or grouped digits, set 'csv.decimal-separator' to ',' or '.'")
          : e;
    }
  }

  /** The option, or else the later of the two marks in a number that has both. */
  private @Nullable Character decimalSeparator(String text) {
    int comma = text.lastIndexOf(',');
    int point = text.lastIndexOf('.');
    if (options.decimalSeparator() != null || comma < 0 || point < 0) {
      return options.decimalSeparator();
    }
    char later = comma > point ? ',' : '.';
    return (later == '.' ? WITH_POINT : WITH_COMMA).matcher(text).matches() ? later : null;
  }

  private static String ungrouped(String text, char point, DataType type) {
    if ((point == '.' ? WITH_POINT : WITH_COMMA).matcher(text).matches()) {
      return text.replaceAll("[^\\d+\\-eE" + point + "]", "").replace(',', '.');
    }
    if (point == ',' && text.indexOf('.') >= 0) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          "'" + text + "' is no " + type + " with 'csv.decimal-separator' = ','");
    }
    return text;
  }

  /** A number whose digits may stand in threes, between this mark, a space or an apostrophe. */
  private static Pattern grouped(char mark, char point) {
    return Pattern.compile(
        "[+-]?([1-9]\\d{0,2}([%s\\h'’]\\d{3}){1,20}|\\d*)([%s]\\d*)?([eE][+-]?\\d+)?"
            .formatted(mark, point));
  }
}
