package sqlrec.dialect.common;

import static java.util.Objects.requireNonNull;
import static sqlrec.api.dialect.OwnFunction.strict;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.DOUBLE;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;

/** Number types, and what the dialects do alike with numbers. */
public final class Numerals {
  public static final int MOST_DIGITS = 38;

  private Numerals() {}

  public static boolean isApproximate(DataType type) {
    return type.kind().storage() == TypeKind.Storage.DOUBLE;
  }

  public static DataType decimal(int scale) {
    return DataType.decimal(MOST_DIGITS, Math.clamp(scale, 0, 30));
  }

  /** The narrowest of BIGINT, a DECIMAL and DOUBLE that holds both. */
  public static DataType common(DataType left, DataType right) {
    if (isApproximate(left) || isApproximate(right)) {
      return DOUBLE;
    }
    return left.kind() == TypeKind.DECIMAL || right.kind() == TypeKind.DECIMAL
        ? decimal(Math.max(left.scale(), right.scale()))
        : BIGINT;
  }

  /** A number cell that is finite. */
  public static BigDecimal exact(Object cell) {
    if (cell instanceof BigDecimal decimal) {
      return decimal;
    }
    if (!Double.isFinite(((Number) cell).doubleValue())) {
      throw Meanings.badValue(cell + " is no exact number");
    }
    return new BigDecimal(cell.toString());
  }

  /** Rounds to the type's scale, and fails if the rest does not fit. */
  public static Object fit(BigDecimal value, DataType type) {
    return requireNonNull(Values.convert(value.setScale(type.scale(), RoundingMode.HALF_UP), type));
  }

  public static boolean isNonZeroLiteral(Term term) {
    return term instanceof Term.Exact(BigDecimal value) && value.signum() != 0;
  }

  /** {@code %} of two numbers, which is NULL for a divisor of zero. */
  public static Term remainder(Term left, Term right) {
    return Meanings.byTypes(
            isNonZeroLiteral(right) ? "remainder" : "remainder_or_null",
            (a, b) -> {
              DataType type = common(a, b);
              if (type.equals(BIGINT) && isNonZeroLiteral(right)) {
                return OwnFunction.operator("%", BIGINT, BIGINT);
              }
              return strict(type, List.of(type, type), Numerals::remainderOrNull);
            })
        .on(left, right);
  }

  /** {@code DIV} of two numbers, which is NULL for a divisor of zero. */
  public static Term wholeQuotient(Term left, Term right) {
    return Meanings.byTypes(
            "div",
            (a, b) ->
                strict(
                    BIGINT,
                    List.of(a, b),
                    cells ->
                        isZero(cells[1])
                            ? null
                            : fit(
                                exact(cells[0]).divide(exact(cells[1]), 0, RoundingMode.DOWN),
                                BIGINT)))
        .on(left, right);
  }

  /** A function of a DOUBLE that is NULL outside its domain. */
  public static OwnFunction within(String name, DoublePredicate domain, DoubleUnaryOperator body) {
    return OwnFunction.of(
        name,
        DOUBLE,
        List.of(DOUBLE),
        1,
        cells -> domain.test((Double) cells[0]) ? body.applyAsDouble((Double) cells[0]) : null);
  }

  /** LN, LOG, LOG2 and LOG10 as in MySQL: NULL where there is no logarithm. */
  public static void addLogarithms(Meanings meanings, UnaryOperator<Term> number) {
    OwnFunction positive = within("positive", x -> x > 0, x -> x);
    OwnFunction base = within("base", x -> x > 0 && x != 1, x -> x);
    meanings
        .converting("LN, LOG2, LOG10", x -> positive.on(number.apply(x)))
        .of(
            "LOG",
            call ->
                Meanings.first(
                    Meanings.each(call, number),
                    call.count() == 1 ? positive::on : base::on,
                    positive::on));
  }

  public static boolean isZero(Object cell) {
    return cell instanceof BigDecimal decimal
        ? decimal.signum() == 0
        : ((Number) cell).doubleValue() == 0;
  }

  /**
   * The shortest digits that give the number back, with an exponent outside these powers of ten.
   */
  public static String text(Object cell, int least, int beyond, String exponentFormat) {
    BigDecimal digits = exact(cell).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    return exponent >= least && exponent < beyond
        ? digits.toPlainString()
        : digits.movePointLeft(exponent).toPlainString()
            + String.format(Locale.ROOT, exponentFormat, exponent);
  }

  private static @Nullable Object remainderOrNull(Object[] cells) {
    if (isZero(cells[1])) {
      return null;
    }
    return switch (cells[0]) {
      case Long whole -> (Object) (whole % (Long) cells[1]);
      case Double real -> (Object) (real % (Double) cells[1]);
      default ->
          exact(cells[0])
              .remainder(exact(cells[1]))
              .setScale(exact(cells[0]).scale(), RoundingMode.HALF_UP);
    };
  }
}
