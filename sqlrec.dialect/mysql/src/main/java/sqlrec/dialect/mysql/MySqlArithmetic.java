package sqlrec.dialect.mysql;

import static sqlrec.api.dialect.OwnFunction.strict;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.DOUBLE;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.dialect.common.Intervals;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Numerals;

/**
 * MySQL's arithmetic. An exact quotient shows four more places than its dividend, and carries five
 * more than that into further arithmetic, so that {@code 1 / 3 * 100} is 33.3333.
 */
final class MySqlArithmetic {
  private static final int SHOWN = 4;
  private static final int CARRIED = 5;
  private static final String SHOW = "round_off_";

  private static final OwnFunction DIVIDE =
      Meanings.byTypes(
          "divide",
          (a, b) -> {
            if (Numerals.common(a, b).equals(DOUBLE)) {
              return strict(
                  DOUBLE,
                  List.of(DOUBLE, DOUBLE),
                  cells ->
                      Numerals.isZero(cells[1]) ? null : (Double) cells[0] / (Double) cells[1]);
            }
            DataType type = Numerals.decimal(a.scale() + SHOWN + CARRIED);
            return strict(
                type,
                List.of(a, b),
                cells ->
                    Numerals.isZero(cells[1])
                        ? null
                        : Numerals.fit(
                            Numerals.exact(cells[0])
                                .divide(Numerals.exact(cells[1]), type.scale(), RoundingMode.DOWN),
                            type));
          });

  /** So that an average of exact numbers has the places that a quotient carries. */
  private static final OwnFunction AVERAGED =
      Meanings.byType(
          "averaged",
          type ->
              OwnFunction.cast(
                  type.equals(DOUBLE) ? type : Numerals.decimal(type.scale() + SHOWN + CARRIED)));

  /** A DOUBLE rounds its halves to even. */
  private static final OwnFunction ROUND_REAL =
      OwnFunction.of(
          "round",
          DOUBLE,
          List.of(DOUBLE, BIGINT),
          2,
          cells -> {
            double number = (Double) cells[0];
            int places = Math.clamp((Long) cells[1], -308, 308);
            double factor = Math.pow(10, Math.abs(places));
            double rounded =
                places < 0
                    ? Math.rint(number / factor) * factor
                    : Math.rint(number * factor) / factor;
            return Double.isFinite(rounded) ? rounded : number;
          });

  private MySqlArithmetic() {}

  /** A number with so many places that are not shown. */
  private record Carried(Term value, int places) {
    static Carried of(Term term) {
      return term instanceof Term.Applied applied && applied.function().name().startsWith(SHOW)
          ? new Carried(
              applied.arguments().getFirst(),
              Integer.parseInt(applied.function().name().substring(SHOW.length())))
          : new Carried(MySqlTypes.number(term), 0);
    }

    Term shown() {
      return Meanings.byType(
              SHOW + places,
              type -> {
                if (type.kind() != TypeKind.DECIMAL) {
                  return OwnFunction.cast(type);
                }
                DataType shown = Numerals.decimal(Math.max(SHOWN, type.scale() - places));
                return strict(
                    shown, List.of(type), cells -> Numerals.fit((BigDecimal) cells[0], shown));
              })
          .on(value);
    }
  }

  static void addTo(Meanings meanings) {
    meanings
        .of(
            "+, -, *",
            call -> Intervals.inSum(call, MySqlTimes::add).orElseGet(() -> sumOrProduct(call)))
        .of("/", MySqlArithmetic::divide)
        .of("%, MOD", call -> Numerals.remainder(operand(call.taking(2, 2), 0), operand(call, 1)))
        .of("DIV", call -> Numerals.wholeQuotient(operand(call, 0), operand(call, 1)))
        .of("AVG", MySqlArithmetic::average)
        .of("ROUND", MySqlArithmetic::round)
        .of("TRUNCATE", call -> Meanings.first(call, x -> MySqlTypes.number(unrounded(x))))
        .converting("SIGN, FLOOR, CEIL", x -> MySqlTypes.number(unrounded(x)))
        .of("SUM, ABS", MySqlArithmetic::ofOneNumber)
        .of("MIN, MAX, COALESCE", call -> choosing(call, 0))
        .converting(
            "POW, POWER, EXP, SIN, COS, TAN, ATAN, ATAN2, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP",
            MySqlArithmetic::real)
        .of("VARIANCE", call -> Meanings.each(call, MySqlArithmetic::real).renamed("VAR_POP"))
        .of("STD, STDDEV", call -> Meanings.each(call, MySqlArithmetic::real).renamed("STDDEV_POP"))
        .of("SQRT", within(x -> x >= 0, Math::sqrt))
        .of("ASIN", within(x -> Math.abs(x) <= 1, Math::asin))
        .of("ACOS", within(x -> Math.abs(x) <= 1, Math::acos))
        .of("&", bits("bit_and", (a, b) -> a & b))
        .of("|", bits("bit_or", (a, b) -> a | b))
        .of("^", bits("bit_xor", (a, b) -> a ^ b))
        .of("<<", bits("shift_left", (a, b) -> b < 0 || b > 63 ? 0 : a << b))
        .of(">>", bits("shift_right", (a, b) -> b < 0 || b > 63 ? 0 : a >>> b))
        .of(
            "BIT_OR, BIT_XOR",
            call ->
                Term.call("COALESCE", Meanings.each(call, MySqlTypes::integer), Term.number(0)));
    Numerals.addLogarithms(meanings, MySqlArithmetic::real);
  }

  /** The term with all the places that it carries. */
  static Term unrounded(Term term) {
    Carried carried = Carried.of(term);
    return carried.places > 0 ? carried.value : term;
  }

  /**
   * A choice among the arguments from {@code first} on is text if one is a string. Otherwise it
   * carries the places of its quotients.
   */
  static Term choosing(Term.Call call, int first) {
    List<Term> choices = call.arguments().subList(Math.min(first, call.count()), call.count());
    if (choices.stream().anyMatch(Term.Text.class::isInstance)) {
      return call.with(
          Stream.concat(
                  call.arguments().stream().limit(first), choices.stream().map(MySqlTypes::text))
              .toList());
    }
    int places = choices.stream().mapToInt(each -> Carried.of(each).places).max().orElse(0);
    if (places == 0
        || !choices.stream()
            .allMatch(
                each ->
                    Carried.of(each).places == places
                        || each.equals(new Term.Other("NULL"))
                        || (each instanceof Term.Exact(BigDecimal value)
                            && value.scale() <= SHOWN))) {
      return call;
    }
    return new Carried(Meanings.each(call, MySqlArithmetic::unrounded), places).shown();
  }

  private static Term ofOneNumber(Term.Call call) {
    Carried operand = Carried.of(call.taking(1, 1).argument(0));
    Term result = call.with(operand.value);
    return operand.places == 0 ? result : new Carried(result, operand.places).shown();
  }

  private static Term average(Term.Call call) {
    Carried operand = Carried.of(call.taking(1, 1).argument(0));
    return new Carried(call.with(AVERAGED.on(operand.value)), operand.places + CARRIED).shown();
  }

  private static Term real(Term term) {
    return MySqlTypes.to(DOUBLE, MySqlTypes.number(unrounded(term)));
  }

  private static Function<Term.Call, Term> within(
      DoublePredicate domain, DoubleUnaryOperator body) {
    return call ->
        Numerals.within(call.name(), domain, body).on(real(call.taking(1, 1).argument(0)));
  }

  private static Function<Term.Call, Term> bits(String name, LongBinaryOperator body) {
    OwnFunction function =
        OwnFunction.of(
            name,
            BIGINT,
            List.of(BIGINT, BIGINT),
            2,
            cells -> MySqlTypes.unsigned(body.applyAsLong((Long) cells[0], (Long) cells[1])));
    return call -> function.on(Meanings.each(call, MySqlTypes::integer).arguments());
  }

  /** A literal stays one, so that it can be seen not to be zero. */
  private static Term operand(Term.Call call, int position) {
    Term argument = call.argument(position);
    return argument instanceof Term.Exact ? argument : MySqlTypes.number(argument);
  }

  private static Term divide(Term.Call call) {
    Carried left = Carried.of(call.argument(0));
    return new Carried(
            DIVIDE.on(left.value, Carried.of(call.argument(1)).value), left.places + CARRIED)
        .shown();
  }

  private static Term sumOrProduct(Term.Call call) {
    if (call.count() == 1) {
      return ofOneNumber(call);
    }
    Carried left = Carried.of(call.argument(0));
    Carried right = Carried.of(call.argument(1));
    if (left.places == 0 && right.places == 0) {
      return call.with(left.value, right.value);
    }
    boolean multiplies = call.name().equals("*");
    int places = multiplies ? left.places + right.places : Math.max(left.places, right.places);
    OwnFunction operator =
        Meanings.byTypes(
            call.name() + left.places + "_" + right.places,
            (a, b) -> {
              if (Numerals.common(a, b).equals(DOUBLE)) {
                return OwnFunction.operator(call.name(), DOUBLE, DOUBLE);
              }
              DataType type =
                  Numerals.decimal(
                      multiplies
                          ? a.scale() + b.scale()
                          : places + Math.max(a.scale() - left.places, b.scale() - right.places));
              BinaryOperator<BigDecimal> body =
                  multiplies
                      ? BigDecimal::multiply
                      : call.name().equals("+") ? BigDecimal::add : BigDecimal::subtract;
              return strict(
                  type,
                  List.of(a, b),
                  cells ->
                      Numerals.fit(
                          body.apply(Numerals.exact(cells[0]), Numerals.exact(cells[1])), type));
            });
    return new Carried(operator.on(left.value, right.value), places).shown();
  }

  private static Term round(Term.Call call) {
    Term places =
        call.taking(1, 2).count() == 2 ? MySqlTypes.integer(call.argument(1)) : Term.number(0);
    Integer fixed = places instanceof Term.Exact(BigDecimal value) ? value.intValue() : null;
    return Meanings.byTypes(
            "round_" + fixed,
            (type, _) -> {
              if (type.equals(DOUBLE)) {
                return ROUND_REAL.bind(List.of(DOUBLE, BIGINT));
              }
              DataType result =
                  type.equals(BIGINT)
                      ? type
                      : Numerals.decimal(fixed == null ? type.scale() : fixed);
              return strict(
                  result,
                  List.of(type, BIGINT),
                  cells ->
                      Numerals.fit(
                          Numerals.exact(cells[0])
                              .setScale(Math.clamp((Long) cells[1], -40, 40), RoundingMode.HALF_UP),
                          result));
            })
        .on(MySqlTypes.number(unrounded(call.argument(0))), places);
  }
}
