package sqlrec.udf.scalar;

import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** Text measured, cut and compared in code points, so that an emoji is one character. */
final class CodePoints {
  /** The longest text that a function makes out of shorter ones. */
  private static final int LONGEST_RESULT = 1 << 24;

  private CodePoints() {}

  static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** The characters from {@code start} up to {@code end}, from 0 and clipped to the text. */
  static String slice(String text, long start, long end) {
    int length = length(text);
    int from = Math.clamp(start, 0, length);
    int offset = text.offsetByCodePoints(0, from);
    return text.substring(
        offset, text.offsetByCodePoints(offset, Math.clamp(end, from, length) - from));
  }

  /** Where {@code part} first occurs at or after a position, from 1; or 0. */
  static int find(String text, String part, long position) {
    long skipped = Math.max(position, 1) - 1;
    int index =
        skipped > length(text) ? -1 : text.indexOf(part, text.offsetByCodePoints(0, (int) skipped));
    return index < 0 ? 0 : text.codePointCount(0, index) + 1;
  }

  static int compare(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  /** Refuses to make a text of this length if it is absurd. */
  static void checkLength(double length) {
    if (length > LONGEST_RESULT) {
      throw new SqlRecException(
          ErrorCode.LIMIT, "the result would be longer than " + LONGEST_RESULT + " characters");
    }
  }
}
