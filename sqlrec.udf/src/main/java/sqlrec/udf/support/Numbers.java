package sqlrec.udf.support;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;

/** Reads the numbers that are passed as strings. */
public final class Numbers {
  private Numbers() {}

  public static int whole(String name, @Nullable String text, int least, int most) {
    try {
      int number = Integer.parseInt(text == null ? "" : text.strip());
      if (number >= least && number <= most) {
        return number;
      }
    } catch (NumberFormatException e) {
      throw notWhole(name, text, least, most);
    }
    throw notWhole(name, text, least, most);
  }

  /** A finite number. */
  public static double real(String name, String text) {
    try {
      double number = new BigDecimal(text.strip()).doubleValue();
      if (Double.isFinite(number)) {
        return number;
      }
    } catch (NumberFormatException e) {
      throw Refusals.expected(name, "a number", text);
    }
    throw Refusals.expected(name, "a finite number", text);
  }

  private static SqlRecException notWhole(String name, @Nullable String text, int least, int most) {
    return Refusals.expected(name, "an integer from " + least + " to " + most, text);
  }
}
