package sqlrec.connector.fs;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.codec.json.Json;

/** Turns a field's text into a cell, and refuses what could mean more than one value. */
final class CsvCells {
  private static final Pattern BARE_NUMBER = Pattern.compile("\\s*[+-]?\\d+(\\.\\d*)?\\s*");
  private static final Pattern ROUNDED_OR_GROUPED =
      Pattern.compile("\\s*[+-]?([\\d.]+[eE][+-]?\\d+|\\d{1,3}\\.000)\\s*");

  private CsvCells() {}

  static @Nullable Object parse(String text, DataType type) {
    TypeKind kind = type.kind();
    if (kind == TypeKind.VARCHAR) {
      // A file reads the same whichever system saved it.
      return text.isEmpty() ? null : text.replace("\r\n", "\n");
    }
    if (text.isBlank()) {
      return null;
    }
    if (!type.parts().isEmpty()) {
      return Json.parse(text, type);
    }
    if (kind == TypeKind.DATE || kind == TypeKind.TIME || kind == TypeKind.TIMESTAMP) {
      return time(text, type);
    }
    if (kind.isInteger() && text.indexOf('.') >= 0 && ROUNDED_OR_GROUPED.matcher(text).matches()) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          "'"
              + text
              + "' may have been rounded or grouped by a spreadsheet; write an integer in plain digits");
    }
    return Values.convert(text, type);
  }

  private static @Nullable Object time(String text, DataType type) {
    String advice = "; write it in ISO 8601, as in 2024-12-31 23:59:00";
    if (BARE_NUMBER.matcher(text).matches()) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          "'"
              + text
              + "' is a number in an unknown unit"
              + advice
              + ", or declare the column BIGINT");
    }
    try {
      return Values.convert(text, type);
    } catch (SqlRecException e) {
      throw e.noting(advice);
    }
  }

  static boolean holdsValue(String text, DataType type) {
    try {
      return parse(text, type) != null;
    } catch (SqlRecException e) {
      return false;
    }
  }
}
