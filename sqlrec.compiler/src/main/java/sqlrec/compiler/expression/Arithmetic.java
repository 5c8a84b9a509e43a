package sqlrec.compiler.expression;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.RoundingMode;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Values;

/** Arithmetic that fails where it cannot be exact. Generated code calls it. */
public final class Arithmetic {
  private Arithmetic() {}

  public static long add(long left, long right) {
    long sum = left + right;
    if (((left ^ sum) & (right ^ sum)) < 0) {
      throw overflow();
    }
    return sum;
  }

  public static long subtract(long left, long right) {
    long difference = left - right;
    if (((left ^ right) & (left ^ difference)) < 0) {
      throw overflow();
    }
    return difference;
  }

  public static long multiply(long left, long right) {
    long product = left * right;
    if (Math.multiplyHigh(left, right) != product >> 63) {
      throw overflow();
    }
    return product;
  }

  public static long divide(long left, long right) {
    if (right == 0) {
      throw divisionByZero();
    }
    return right == -1 ? subtract(0, left) : left / right;
  }

  public static BigDecimal divide(BigDecimal left, BigDecimal right, DataType type) {
    if (right.signum() == 0) {
      throw divisionByZero();
    }
    return fit(left.divide(right, type.scale(), RoundingMode.HALF_UP), type);
  }

  public static long remainder(long left, long right) {
    if (right == 0) {
      throw divisionByZero();
    }
    return left % right;
  }

  public static BigDecimal remainder(BigDecimal left, BigDecimal right) {
    if (right.signum() == 0) {
      throw divisionByZero();
    }
    return left.remainder(right);
  }

  public static long absolute(long value) {
    return value < 0 ? subtract(0, value) : value;
  }

  /** Checks that a value fits a signed integer of so many bits. */
  public static long fit(long value, int bits) {
    if (value << (Long.SIZE - bits) >> (Long.SIZE - bits) != value) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE,
          "overflow: "
              + value
              + " is out of range for "
              + (bits == Integer.SIZE ? "INTEGER" : bits == Short.SIZE ? "SMALLINT" : "TINYINT"));
    }
    return value;
  }

  /** Rounds to 32 bits, and checks that the value fits them. */
  public static double toFloat(double value) {
    float narrow = (float) value;
    if (Float.isInfinite(narrow) && !Double.isInfinite(value)) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, "overflow: " + value + " is out of range for FLOAT");
    }
    return narrow;
  }

  public static BigDecimal fit(BigDecimal value, DataType type) {
    return (BigDecimal) requireNonNull(Values.convert(value, type));
  }

  private static SqlRecException overflow() {
    return new SqlRecException(
        ErrorCode.BAD_VALUE, "overflow: the result is out of range for BIGINT");
  }

  private static SqlRecException divisionByZero() {
    return new SqlRecException(ErrorCode.BAD_VALUE, "division by zero");
  }
}
