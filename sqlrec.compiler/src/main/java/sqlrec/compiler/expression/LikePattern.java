package sqlrec.compiler.expression;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/**
 * A {@code LIKE} pattern. Matching never backtracks past the last {@code %}, so no pattern is slow.
 */
final class LikePattern {
  private static final int ANY_ONE = -1;
  private static final int ANY_RUN = -2;

  private final int[] symbols;

  LikePattern(String pattern, @Nullable String escape) {
    if (escape != null && Text.length(escape) != 1) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, "the ESCAPE of LIKE must be one character, not '" + escape + "'");
    }
    int[] points = pattern.codePoints().toArray();
    int count = 0;
    for (int i = 0; i < points.length; i++) {
      if (escape != null && points[i] == escape.codePointAt(0)) {
        if (++i == points.length) {
          throw new SqlRecException(
              ErrorCode.BAD_VALUE,
              "the LIKE pattern '" + pattern + "' ends with its escape character");
        }
        points[count++] = points[i];
      } else {
        points[count++] = points[i] == '_' ? ANY_ONE : points[i] == '%' ? ANY_RUN : points[i];
      }
    }
    symbols = Arrays.copyOf(points, count);
  }

  boolean matches(String text) {
    int symbol = 0;
    int afterRun = -1;
    int runEnd = 0;
    for (int at = 0; at < text.length(); ) {
      int point = text.codePointAt(at);
      if (symbol < symbols.length && symbols[symbol] == ANY_RUN) {
        afterRun = ++symbol;
        runEnd = at;
      } else if (symbol < symbols.length
          && (symbols[symbol] == ANY_ONE || symbols[symbol] == point)) {
        symbol++;
        at += Character.charCount(point);
      } else if (afterRun >= 0) {
        symbol = afterRun;
        runEnd = text.offsetByCodePoints(runEnd, 1);
        at = runEnd;
      } else {
        return false;
      }
    }
    while (symbol < symbols.length && symbols[symbol] == ANY_RUN) {
      symbol++;
    }
    return symbol == symbols.length;
  }
}
