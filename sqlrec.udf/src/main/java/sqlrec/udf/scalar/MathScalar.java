package sqlrec.udf.scalar;

import static sqlrec.api.table.DataType.DOUBLE;

import sqlrec.api.function.ScalarCall;

/** Logarithms, powers and hyperbolic functions, with IEEE results outside their domains. */
public enum MathScalar implements Family {
  E,
  LOG,
  LOG2,
  POW,
  SINH,
  COSH,
  TANH;

  @Override
  public ScalarCall declare(Signature call) {
    return switch (this) {
      case E -> call.gives(DOUBLE, a -> Math.E);
      case LOG ->
          call.takes(DOUBLE)
              .optionally(DOUBLE)
              .gives(
                  DOUBLE,
                  a -> a.count() == 1 ? Math.log(a.real(0)) : logarithm(a.real(0), a.real(1)));
      case LOG2 -> call.takes(DOUBLE).gives(DOUBLE, a -> logarithm(2, a.real(0)));
      case POW -> call.takes(DOUBLE, DOUBLE).gives(DOUBLE, a -> Math.pow(a.real(0), a.real(1)));
      case SINH -> call.takes(DOUBLE).gives(DOUBLE, a -> Math.sinh(a.real(0)));
      case COSH -> call.takes(DOUBLE).gives(DOUBLE, a -> Math.cosh(a.real(0)));
      case TANH -> call.takes(DOUBLE).gives(DOUBLE, a -> Math.tanh(a.real(0)));
    };
  }

  /** Exact at whole powers of the base, where the quotient may fall short and FLOOR go wrong. */
  private static double logarithm(double base, double number) {
    double quotient = Math.log(number) / Math.log(base);
    double whole = Math.rint(quotient);
    return Math.pow(base, whole) == number ? whole : quotient;
  }
}
