package sqlrec.udf.support;

import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** The errors that functions give for their arguments. The engine adds the function's name. */
public final class Refusals {
  private static final int LONGEST_SHOWN = 80;

  private Refusals() {}

  /** The call is wrong whatever the data. */
  public static SqlRecException invalid(String reason) {
    return new SqlRecException(ErrorCode.INVALID, reason);
  }

  public static SqlRecException badValue(String reason) {
    return new SqlRecException(ErrorCode.BAD_VALUE, reason);
  }

  /** As in "`limit` must be a whole number, not 'ten'". */
  public static SqlRecException expected(String name, String expectation, @Nullable String actual) {
    return badValue("`" + name + "` must be " + expectation + ", not " + quoted(actual));
  }

  /** A user's text, cut short enough for a message. */
  public static String quoted(@Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    return "'"
        + (text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text)
        + "'";
  }
}
