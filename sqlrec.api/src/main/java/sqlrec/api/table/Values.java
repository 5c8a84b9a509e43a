package sqlrec.api.table;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** Converts cells between types and to text, the same way wherever a value enters or leaves. */
public final class Values {
  private static final int LONGEST_NUMBER = 1000;
  private static final int LONGEST_SHOWN = 80;

  private Values() {}

  /**
   * Turns a plain Java value (number, string, boolean, list or map) into a cell of a type. Numbers
   * convert among themselves, text is parsed, and anything becomes text. Nothing is truncated or
   * wrapped, though FLOAT, DOUBLE and DECIMAL round. Times come from their number or their ISO
   * text.
   *
   * @throws SqlRecException with {@link ErrorCode#BAD_VALUE}, naming the value and the type
   */
  public static @Nullable Object convert(@Nullable Object value, DataType type) {
    if (value == null) {
      return null;
    }
    try {
      return switch (type.kind()) {
        case BOOLEAN -> toBoolean(value);
        case TINYINT -> Byte.valueOf((byte) toLong(value, Byte.MIN_VALUE, Byte.MAX_VALUE));
        case SMALLINT -> Short.valueOf((short) toLong(value, Short.MIN_VALUE, Short.MAX_VALUE));
        case INTEGER -> Integer.valueOf((int) toLong(value, Integer.MIN_VALUE, Integer.MAX_VALUE));
        case BIGINT -> Long.valueOf(toLong(value, Long.MIN_VALUE, Long.MAX_VALUE));
        case FLOAT -> Float.valueOf(toFloat(value));
        case DOUBLE -> Double.valueOf(toDouble(value));
        case DECIMAL -> toDecimal(value, type);
        case VARCHAR -> plainText(value);
        case VARBINARY ->
            value instanceof String text
                ? ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8))
                : as(ByteBuffer.class, value);
        case DATE ->
            Integer.valueOf(
                isTimeText(value)
                    ? TimeText.parseDate((String) value)
                    : (int) toLong(value, Integer.MIN_VALUE, Integer.MAX_VALUE));
        case TIME ->
            Integer.valueOf(
                isTimeText(value)
                    ? TimeText.parseTime((String) value)
                    : (int) toLong(value, 0, TimeText.DAY_MILLIS - 1));
        case TIMESTAMP ->
            Long.valueOf(
                isTimeText(value)
                    ? TimeText.parseTimestamp((String) value)
                    : toLong(value, Long.MIN_VALUE, Long.MAX_VALUE));
        case ARRAY, MAP, ROW -> convertParts(value, null, type);
        case NULL -> throw new IllegalArgumentException();
      };
    } catch (IllegalArgumentException | DateTimeException e) {
      throw refusal(value, type, "", e);
    } catch (ArithmeticException e) {
      throw refusal(value, type, ": " + e.getMessage(), e);
    }
  }

  /**
   * Like {@link #convert(Object, DataType)} for a cell whose type is known, as a time's must be.
   */
  public static @Nullable Object convert(@Nullable Object value, DataType from, DataType to) {
    if (value == null || from.equals(to)) {
      return value;
    }
    if (to.kind() == TypeKind.VARCHAR) {
      return text(value, from);
    }
    if (from.kind() == to.kind()
        && !to.parts().isEmpty()
        && from.parts().size() == to.parts().size()) {
      return convertParts(value, from, to);
    }
    if (from.kind() == TypeKind.DATE && to.kind() == TypeKind.TIMESTAMP) {
      return (Integer) value * TimeText.DAY_MILLIS;
    }
    if (from.kind() == TypeKind.TIMESTAMP && to.kind() == TypeKind.DATE) {
      return convert(Math.floorDiv((Long) value, TimeText.DAY_MILLIS), to);
    }
    if (from.kind() == TypeKind.TIMESTAMP && to.kind() == TypeKind.TIME) {
      return convert(Math.floorMod((Long) value, TimeText.DAY_MILLIS), to);
    }
    return convert(value, to);
  }

  /** A cell as {@code CAST(... AS VARCHAR)} writes it. */
  public static String text(Object value, DataType type) {
    return switch (type.kind()) {
      case DATE -> TimeText.date((Integer) value);
      case TIME -> TimeText.time((Integer) value);
      case TIMESTAMP -> TimeText.timestamp((Long) value);
      case ARRAY ->
          ((List<?>) value)
              .stream()
                  .map(element -> element == null ? "null" : text(element, type.element()))
                  .collect(Collectors.joining(", ", "[", "]"));
      default -> plainText(value);
    };
  }

  private static String plainText(Object value) {
    return switch (value) {
      case BigDecimal decimal ->
          Math.abs(decimal.scale()) > LONGEST_NUMBER ? decimal.toString() : decimal.toPlainString();
      case ByteBuffer bytes -> StandardCharsets.UTF_8.decode(bytes.duplicate()).toString();
      default -> value.toString();
    };
  }

  private static Object convertParts(Object value, @Nullable DataType from, DataType to) {
    if (to.kind() == TypeKind.MAP) {
      Map<?, ?> entries = as(Map.class, value);
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      entries.forEach(
          (key, cell) -> map.put(convertPart(key, from, to, 0), convertPart(cell, from, to, 1)));
      return map;
    }
    boolean isRow = to.kind() == TypeKind.ROW;
    boolean isVector = !isRow && to.element().kind() == TypeKind.FLOAT;
    if (isVector && value instanceof FloatVector) {
      return value;
    }
    List<?> list =
        isRow && value instanceof Map<?, ?> named
            ? to.parts().stream().map(part -> named.get(part.name())).toList()
            : as(List.class, value);
    if (isRow && list.size() != to.parts().size()) {
      throw new IllegalArgumentException();
    }
    @Nullable Object[] cells = new Object[list.size()];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = convertPart(list.get(i), from, to, isRow ? i : 0);
      isVector &= cells[i] != null;
    }
    if (!isVector) {
      return Arrays.asList(cells);
    }
    float[] floats = new float[cells.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (Float) requireNonNull(cells[i]);
    }
    return new FloatVector(floats);
  }

  private static @Nullable Object convertPart(
      @Nullable Object value, @Nullable DataType from, DataType to, int part) {
    DataType target = to.parts().get(part).type();
    return from == null
        ? convert(value, target)
        : convert(value, from.parts().get(part).type(), target);
  }

  private static Boolean toBoolean(Object value) {
    return switch (value.toString().strip().toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private static long toLong(Object value, long least, long most) {
    long number;
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      number = ((Number) value).longValue();
    } else {
      BigDecimal exact =
          value instanceof Double || value instanceof Float
              ? new BigDecimal(((Number) value).doubleValue())
              : exactly(value);
      if (exact.scale() > 0 && exact.stripTrailingZeros().scale() > 0) {
        throw new ArithmeticException("it has a fraction");
      }
      if (exact.compareTo(BigDecimal.valueOf(least)) < 0
          || exact.compareTo(BigDecimal.valueOf(most)) > 0) {
        throw outOfRange();
      }
      number = exact.longValue();
    }
    if (number < least || number > most) {
      throw outOfRange();
    }
    return number;
  }

  private static double toDouble(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue();
    }
    if (value instanceof String text
        && (text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity"))) {
      return Double.parseDouble(text);
    }
    double number =
        value instanceof Number exact ? exact.doubleValue() : exactly(value).doubleValue();
    if (Double.isInfinite(number)) {
      throw outOfRange();
    }
    return number;
  }

  private static float toFloat(Object value) {
    double number = toDouble(value);
    if (Float.isInfinite((float) number) && !Double.isInfinite(number)) {
      throw outOfRange();
    }
    return (float) number;
  }

  private static BigDecimal toDecimal(Object value, DataType type) {
    BigDecimal exact = exactly(value);
    long wholeDigits =
        exact.signum() == 0 ? Long.MIN_VALUE : (long) exact.precision() - exact.scale();
    // Both checks come before rounding, which takes as long as the exponent is large.
    if (wholeDigits > type.precision()) {
      throw outOfRange();
    }
    BigDecimal rounded =
        (wholeDigits < -type.scale() ? BigDecimal.ZERO : exact)
            .setScale(type.scale(), RoundingMode.HALF_UP);
    if (rounded.precision() > type.precision()) {
      throw outOfRange();
    }
    return rounded;
  }

  private static BigDecimal exactly(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    String text = value instanceof Number ? value.toString() : as(String.class, value).strip();
    if (text.length() > LONGEST_NUMBER) {
      throw outOfRange();
    }
    return new BigDecimal(text);
  }

  private static boolean isTimeText(Object value) {
    return value instanceof String text && (text.indexOf('-', 1) > 0 || text.indexOf(':') > 0);
  }

  private static <T> T as(Class<T> wanted, Object value) {
    if (!wanted.isInstance(value)) {
      throw new IllegalArgumentException();
    }
    return wanted.cast(value);
  }

  private static ArithmeticException outOfRange() {
    return new ArithmeticException("it is out of range");
  }

  private static SqlRecException refusal(Object value, DataType type, String why, Exception cause) {
    String text = plainText(value);
    String shown = text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
    return new SqlRecException(
        ErrorCode.BAD_VALUE,
        "cannot convert "
            + (value instanceof String ? "'" + shown + "'" : shown)
            + " to "
            + type
            + why,
        cause);
  }
}
