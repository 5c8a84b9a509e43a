package sqlrec.dialect.hive;

import static sqlrec.api.dialect.OwnFunction.strict;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.BOOLEAN;
import static sqlrec.api.table.DataType.DATE;
import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.dialect.common.CastSyntax;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Numerals;
import sqlrec.dialect.common.Times;

/** Hive's casts, which give NULL for what does not convert, and its arithmetic. */
final class HiveTypes {
  /** Text as a DOUBLE, and a number as it is. */
  static final OwnFunction NUMBER =
      Meanings.byType(
          "number",
          type ->
              type.kind() == TypeKind.VARCHAR
                  ? conversion(type, DOUBLE)
                  : OwnFunction.cast(type.kind() == TypeKind.NULL ? INTEGER : type));

  static final OwnFunction TEXT = Meanings.byType("text", type -> conversion(type, VARCHAR));

  private static final Map<String, DataType> NAMED =
      Map.ofEntries(
          Map.entry("tinyint", DataType.TINYINT),
          Map.entry("smallint", DataType.SMALLINT),
          Map.entry("int", INTEGER),
          Map.entry("integer", INTEGER),
          Map.entry("bigint", BIGINT),
          Map.entry("long", BIGINT),
          Map.entry("float", DataType.FLOAT),
          Map.entry("double", DOUBLE),
          Map.entry("double precision", DOUBLE),
          Map.entry("boolean", BOOLEAN),
          Map.entry("string", VARCHAR),
          Map.entry("varchar", VARCHAR),
          Map.entry("date", DATE),
          Map.entry("timestamp", TIMESTAMP));
  private static final Pattern FALSE = Pattern.compile("(?i)|false|no|off|0");
  private static final Pattern DIGITS =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");

  private static final Pattern REAL =
      Pattern.compile("NaN|[-+]?Infinity|" + DIGITS.pattern() + "[dDfF]?");

  private HiveTypes() {}

  static boolean isKnown(String type) {
    String name = CastSyntax.Type.of(type).name();
    return NAMED.containsKey(name) || name.equals("decimal") || name.equals("numeric");
  }

  static Term cast(Term value, String spelled) {
    if (!isKnown(spelled)) {
      throw Term.refusal("the type " + spelled, "");
    }
    CastSyntax.Type type = CastSyntax.Type.of(spelled);
    DataType to = NAMED.containsKey(type.name()) ? NAMED.get(type.name()) : type.asDecimal();
    Term cast = Meanings.byType("cast_as_" + spelled, from -> conversion(from, to)).on(value);
    return to.equals(VARCHAR) && type.precision() >= 0
        ? Term.call("LEFT", cast, Term.number(type.precision()))
        : cast;
  }

  /** A DOUBLE, or a DECIMAL if one operand is and neither is a DOUBLE. NULL for a divisor of 0. */
  static Term divide(Term left, Term right) {
    boolean isSafe = Numerals.isNonZeroLiteral(right);
    int written =
        right instanceof Term.Exact(BigDecimal value)
            ? Math.max(value.precision(), value.scale())
            : 0;
    return Meanings.byTypes(
            (isSafe ? "divide_" : "divide_or_null_") + written,
            (a, b) -> {
              DataType common = Numerals.common(a, b);
              if (common.kind() != TypeKind.DECIMAL) {
                return isSafe
                    ? OwnFunction.operator("/", DOUBLE, DOUBLE)
                    : strict(
                        DOUBLE,
                        List.of(DOUBLE, DOUBLE),
                        cells ->
                            Numerals.isZero(cells[1])
                                ? null
                                : (Double) cells[0] / (Double) cells[1]);
              }
              DataType type = quotient(a, b, written > 0 ? written : digits(b));
              return strict(
                  type,
                  List.of(a, b),
                  cells ->
                      Numerals.isZero(cells[1])
                          ? null
                          : Numerals.fit(
                              Numerals.exact(cells[0])
                                  .divide(
                                      Numerals.exact(cells[1]), type.scale(), RoundingMode.HALF_UP),
                              type));
            })
        .on(NUMBER.on(left), NUMBER.on(right));
  }

  /** Hive's rule, but that 38 digits may be those of our SUM, which are more than Hive's. */
  private static DataType quotient(DataType dividend, DataType divisor, int divisorDigits) {
    int places = Math.max(6, dividend.scale() + divisorDigits + 1);
    if (Math.max(digits(dividend), divisorDigits) == Numerals.MOST_DIGITS) {
      return Numerals.decimal(Math.min(places, 18));
    }
    int whole = digits(dividend) - dividend.scale() + divisor.scale();
    places = Math.clamp(Numerals.MOST_DIGITS - whole, 6, Math.min(places, 30));
    return DataType.decimal(Math.min(whole + places, Numerals.MOST_DIGITS), places);
  }

  private static int digits(DataType number) {
    return switch (number.kind()) {
      case DECIMAL -> number.precision();
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case BIGINT -> 19;
      default -> 10;
    };
  }

  private static ScalarCall conversion(DataType from, DataType to) {
    if (from.equals(to) || from.kind() == TypeKind.NULL) {
      return OwnFunction.cast(to);
    }
    if (!from.parts().isEmpty()) {
      throw new SqlRecException(ErrorCode.INVALID, "cannot cast " + from + " to " + to);
    }
    return strict(
        to,
        List.of(from),
        cells -> {
          try {
            return convert(cells[0], from, to);
          } catch (SqlRecException doesNotFit) {
            // Hive would wrap a number around, and our overflow is an error.
            if (doesNotFit.code() == ErrorCode.UNSUPPORTED
                || (to.kind().isInteger() && from.kind().isNumber())) {
              throw doesNotFit;
            }
            return null;
          }
        });
  }

  private static @Nullable Object convert(Object cell, DataType from, DataType to) {
    if (Numerals.isApproximate(to) && cell instanceof String text) {
      return REAL.matcher(text.strip()).matches()
          ? Values.convert(Double.valueOf(text.strip()), to)
          : null;
    }
    if (to.kind().isInteger()
        && cell instanceof String text
        && (text.contains("e") || text.contains("E"))) {
      return null;
    }
    if (to.kind().isNumber()) {
      BigDecimal number = numberOf(cell, from);
      if (number == null) {
        return null;
      }
      return Values.convert(
          to.kind().isInteger() ? number.setScale(0, RoundingMode.DOWN) : number, to);
    }
    return switch (to.kind()) {
      case VARCHAR ->
          switch (from.kind()) {
            case TIMESTAMP -> Times.text(Times.of(cell));
            case DOUBLE, FLOAT -> cell.toString();
            case BOOLEAN -> (Boolean) cell ? "TRUE" : "FALSE";
            default -> Values.text(cell, from);
          };
      case BOOLEAN ->
          cell instanceof String text ? !FALSE.matcher(text).matches() : !Numerals.isZero(cell);
      default -> {
        if (from.kind().isNumber()) {
          yield to.equals(DATE) ? null : Numerals.exact(cell).movePointRight(3).longValue();
        }
        yield cell instanceof String text
            ? to.equals(DATE) ? (Object) HiveTimes.dateOf(text) : HiveTimes.timestampOf(text)
            : Values.convert(cell, from, to);
      }
    };
  }

  private static @Nullable BigDecimal numberOf(Object cell, DataType from) {
    return switch (from.kind()) {
      case VARCHAR ->
          DIGITS.matcher(((String) cell).strip()).matches()
              ? new BigDecimal(((String) cell).strip())
              : null;
      case BOOLEAN -> (Boolean) cell ? BigDecimal.ONE : BigDecimal.ZERO;
      case TIMESTAMP -> BigDecimal.valueOf((Long) cell, 3);
      default -> from.kind().isNumber() ? Numerals.exact(cell) : null;
    };
  }
}
