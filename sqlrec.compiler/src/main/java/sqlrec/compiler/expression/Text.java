package sqlrec.compiler.expression;

import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** Standard SQL's string functions, counting code points from 1. */
final class Text {
  private Text() {}

  static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** As in Flink: a negative start counts from the end, and 0 is the same as 1. */
  static String substring(String text, long start, long count) {
    if (count < 0) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, "SUBSTRING cannot take the negative length " + count);
    }
    int length = length(text);
    long from = start > 0 ? start - 1 : start < 0 ? length + start : 0;
    if (from < 0 || from >= length) {
      return "";
    }
    int begin = text.offsetByCodePoints(0, (int) from);
    return text.substring(
        begin, text.offsetByCodePoints(begin, (int) Math.min(count, length - from)));
  }

  /** A word is a run of letters and digits, in any script. */
  static String capitalised(String text) {
    StringBuilder result = new StringBuilder(text.length());
    boolean inWord = false;
    for (int point : text.codePoints().toArray()) {
      result.appendCodePoint(inWord ? Character.toLowerCase(point) : Character.toTitleCase(point));
      inWord = Character.isLetterOrDigit(point);
    }
    return result.toString();
  }

  static int position(String sought, String text, long start) {
    if (start < 1 || start > length(text) + 1L) {
      return 0;
    }
    int index = text.indexOf(sought, text.offsetByCodePoints(0, (int) start - 1));
    return index < 0 ? 0 : text.codePointCount(0, index) + 1;
  }

  static String overlay(String text, String patch, long start, long count) {
    if (start < 1 || count < 0) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, "OVERLAY needs a start of at least 1 and a length of at least 0");
    }
    return substring(text, 1, start - 1)
        + patch
        + substring(text, Arithmetic.add(start, count), Long.MAX_VALUE);
  }

  static String trim(String text, String characters, boolean leading, boolean trailing) {
    int begin = 0;
    int end = text.length();
    while (leading && begin < end && characters.indexOf(text.codePointAt(begin)) >= 0) {
      begin = text.offsetByCodePoints(begin, 1);
    }
    while (trailing && begin < end && characters.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(begin, end);
  }
}
