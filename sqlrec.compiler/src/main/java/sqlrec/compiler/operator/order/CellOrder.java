package sqlrec.compiler.operator.order;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** SQL's order of cells that have one type. */
public final class CellOrder {
  private CellOrder() {}

  /** NULL is the largest, and inside arrays and rows too. */
  @SuppressWarnings("unchecked") // Both cells have the same class.
  public static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null);
    }
    return switch (left) {
      case String text -> compareText(text, (String) right);
      case Double number -> compareDoubles(number, (Double) right);
      case Float number -> compareDoubles(number, (Float) right);
      case List<?> list -> compareLists(list, (List<?>) right);
      case Comparable<?> other -> ((Comparable<Object>) other).compareTo(right);
      default -> throw new SqlRecException(ErrorCode.INVALID, "maps have no order");
    };
  }

  /** The zeros are equal, and NaN is the largest number. */
  public static int compareDoubles(double left, double right) {
    return left < right ? -1 : left > right ? 1 : Double.compare(left + 0.0, right + 0.0);
  }

  /**
   * By code point, which differs from Java's order where a surrogate meets a character above it.
   */
  private static int compareText(String left, String right) {
    int length = Math.min(left.length(), right.length());
    for (int i = 0; i < length; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return left.length() - right.length();
  }

  private static int compareLists(List<?> left, List<?> right) {
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      int order = compare(left.get(i), right.get(i));
      if (order != 0) {
        return order;
      }
    }
    return left.size() - right.size();
  }
}
