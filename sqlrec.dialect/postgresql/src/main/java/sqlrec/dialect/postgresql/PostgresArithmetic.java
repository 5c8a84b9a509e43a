package sqlrec.dialect.postgresql;

import static sqlrec.api.dialect.OwnFunction.strict;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.DATE;
import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.DoublePredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.dialect.common.Bits;
import sqlrec.dialect.common.Intervals;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Numerals;
import sqlrec.dialect.common.Texts;

/** PostgreSQL's arithmetic, in which what has no result is an error. */
final class PostgresArithmetic {
  private static final OwnFunction PLUS =
      Meanings.byTypes(
          "plus",
          (a, b) ->
              (a.equals(DATE) && b.kind().isInteger()) || (b.equals(DATE) && a.kind().isInteger())
                  ? strict(
                      DATE,
                      List.of(a, b),
                      cells -> Values.convert(whole(cells[0]) + whole(cells[1]), DATE))
                  : onNumbers("+", a, b));

  private static final OwnFunction MINUS =
      Meanings.byTypes(
          "minus",
          (a, b) -> {
            if (a.equals(DATE) && (b.kind().isInteger() || b.equals(DATE) || b.equals(VARCHAR))) {
              DataType result = b.kind().isInteger() ? DATE : INTEGER;
              return strict(
                  result,
                  List.of(a, b.equals(VARCHAR) ? DATE : b),
                  cells -> Values.convert(whole(cells[0]) - whole(cells[1]), result));
            }
            if (a.equals(TIMESTAMP) || b.equals(TIMESTAMP)) {
              throw Term.refusal(
                  "a difference of timestamps", "use EXTRACT(EPOCH FROM a - b), or subtract dates");
            }
            return onNumbers("-", a, b);
          });

  private static final OwnFunction DIVIDE =
      Meanings.byTypes(
          "divide",
          (a, b) -> {
            List<DataType> operands = onNumbers("/", a, b).parameterTypes();
            DataType common = Numerals.common(operands.getFirst(), operands.getLast());
            if (common.equals(BIGINT)) {
              return onNumbers("/", a, b);
            }
            if (common.equals(DOUBLE)) {
              return strict(
                  DOUBLE,
                  List.of(DOUBLE, DOUBLE),
                  cells -> (Double) cells[0] / (Double) divisor(cells[1]));
            }
            DataType type =
                Numerals.decimal(Math.max(PostgresTypes.NUMERIC.scale(), common.scale()));
            return strict(
                type,
                operands,
                cells ->
                    Numerals.fit(
                        Numerals.exact(cells[0])
                            .divide(
                                Numerals.exact(divisor(cells[1])),
                                type.scale(),
                                RoundingMode.HALF_UP),
                        type));
          });

  /** Ours leaves a product of wide decimals only six places. */
  private static final OwnFunction MULTIPLY =
      Meanings.byTypes(
          "multiply",
          (a, b) -> {
            ScalarCall ours = onNumbers("*", a, b);
            int places = ours.parameterTypes().stream().mapToInt(DataType::scale).sum();
            if (Numerals.common(a, b).equals(DOUBLE) || places <= 6) {
              return ours;
            }
            DataType type = Numerals.decimal(Math.min(places, PostgresTypes.NUMERIC.scale()));
            return strict(
                type,
                ours.parameterTypes(),
                cells ->
                    Numerals.fit(
                        Numerals.exact(cells[0]).multiply(Numerals.exact(cells[1])), type));
          });

  private static final OwnFunction SUMMED =
      Meanings.byType(
          "summed", type -> OwnFunction.cast(type.equals(BIGINT) ? Numerals.decimal(0) : type));

  private static final OwnFunction AVERAGED =
      Meanings.byType(
          "averaged",
          type ->
              OwnFunction.cast(
                  type.kind().isInteger() || type.kind() == TypeKind.DECIMAL
                      ? PostgresTypes.NUMERIC
                      : type));

  /** There is no rounding of integers, so they become doubles. */
  private static final OwnFunction ROUNDED =
      Meanings.byType(
          "rounded", type -> OwnFunction.cast(type.kind() == TypeKind.DECIMAL ? type : DOUBLE));

  private static final OwnFunction EXACT =
      Meanings.byType(
          "exact", type -> OwnFunction.cast(type.kind().isInteger() ? Numerals.decimal(0) : type));

  private static final OwnFunction ROUND =
      Meanings.byType(
          "round",
          type ->
              type.kind() == TypeKind.DECIMAL
                  ? strict(
                      Numerals.decimal(0),
                      List.of(type),
                      cells -> Numerals.fit((BigDecimal) cells[0], Numerals.decimal(0)))
                  : strict(DOUBLE, List.of(DOUBLE), cells -> Math.rint((Double) cells[0])));

  private PostgresArithmetic() {}

  static void addTo(Meanings meanings) {
    OwnFunction positive =
        domain(
            "positive", x -> x > 0, "cannot take the logarithm of a number that is not positive");
    OwnFunction finite =
        domain("finite", Double::isFinite, "the result is undefined or out of range");
    meanings
        .of(
            "+, -",
            call ->
                Intervals.inSum(call, Intervals::add)
                    .orElseGet(
                        () ->
                            call.count() == 1
                                ? call
                                : (call.name().equals("+") ? PLUS : MINUS).on(call.arguments())))
        .of("*", PostgresArithmetic::multiply)
        .own("/", DIVIDE)
        .of("^, POWER, POW", call -> finite.on(call.renamed("POWER")))
        .of("EXP, ASIN, ACOS", finite::on)
        .of(
            "DIV",
            call ->
                EXACT.on(
                    Numerals.wholeQuotient(
                        call.taking(2, 2).argument(0), nonZero(call.argument(1)))))
        .converting("SUM", SUMMED::on)
        .converting("AVG", AVERAGED::on)
        .converting(
            "STDDEV, STDDEV_POP, STDDEV_SAMP, VARIANCE, VAR_POP, VAR_SAMP",
            x -> PostgresTypes.cast(x, "float8"))
        .of("ROUND", call -> call.count() == 1 ? ROUND.on(call.arguments()) : toPlaces(call))
        .of(
            "TRUNC",
            call ->
                call.count() == 1
                    ? Meanings.first(call, ROUNDED::on).renamed("TRUNCATE")
                    : toPlaces(call.renamed("TRUNCATE")))
        .of(
            "FLOOR, CEIL, SIGN",
            call -> call.count() == 1 ? call.with(ROUNDED.on(call.arguments())) : call)
        .converting(
            "SQRT",
            domain("not_negative", x -> x >= 0, "cannot take the square root of a negative number")
                ::on)
        .converting("LN, LOG10", positive::on)
        .of(
            "LOG",
            call -> Meanings.each(call, positive::on).renamed(call.count() == 1 ? "LOG10" : "LOG"))
        .renamed("RANDOM", "RAND")
        .renamed("EVERY", "BOOL_AND")
        .own("&", Bits.operator("bit_and", (a, b) -> a & b))
        .own("|", Bits.operator("bit_or", (a, b) -> a | b))
        .own("#", Bits.operator("bit_xor", (a, b) -> a ^ b))
        .own("<<", Bits.shift("shift_left", true))
        .own(">>", Bits.shift("shift_right", false))
        .own(extreme("greatest", 1))
        .own(extreme("least", -1));
  }

  /** The operands of a term that is a difference; otherwise null. */
  static @Nullable List<Term> difference(Term term) {
    return Meanings.argumentsOf(MINUS, term);
  }

  /** The type in which two values are compared. Text takes the other's type, as a literal does. */
  static DataType common(DataType a, DataType b) {
    if (a.equals(b) || b.kind() == TypeKind.NULL) {
      return a;
    }
    if (a.kind() == TypeKind.NULL) {
      return b;
    }
    if (a.equals(VARCHAR) || b.equals(VARCHAR)) {
      return PostgresTypes.ofTextBeside(a.equals(VARCHAR) ? b : a);
    }
    if (a.kind().isNumber() && b.kind().isNumber()) {
      return Numerals.common(a, b);
    }
    if (List.of(DATE, TIMESTAMP).containsAll(List.of(a, b))) {
      return TIMESTAMP;
    }
    throw new SqlRecException(ErrorCode.INVALID, "cannot compare " + a + " with " + b);
  }

  /** Unlike ours, it passes over NULL. */
  private static OwnFunction extreme(String name, int sign) {
    return new OwnFunction(
        name,
        types -> {
          DataType type =
              Meanings.counted(types, 1, Short.MAX_VALUE).stream()
                  .reduce(DataType.NULL, PostgresArithmetic::common);
          if (!type.parts().isEmpty()) {
            throw Term.refusal(name + " of " + type, "");
          }
          return new ScalarCall(
              type,
              Collections.nCopies(types.size(), type),
              false,
              (_, cells) ->
                  Arrays.stream(cells)
                      .filter(Objects::nonNull)
                      .max((a, b) -> sign * Texts.compare(a, b))
                      .orElse(null));
        });
  }

  /** A numeric shows as many places as were asked for, even if it had fewer. */
  private static Term toPlaces(Term.Call call) {
    Term cut = Meanings.first(call, EXACT::on);
    if (!(call.argument(1) instanceof Term.Exact(BigDecimal asked))) {
      return cut;
    }
    int places = Math.min(asked.intValue(), PostgresTypes.NUMERIC.scale());
    return Meanings.byType(
            "places_" + places,
            type ->
                OwnFunction.cast(
                    type.kind() == TypeKind.DECIMAL && type.scale() < places
                        ? Numerals.decimal(places)
                        : type))
        .on(cut);
  }

  private static Term multiply(Term.Call call) {
    for (int side = 0; side < 2; side++) {
      Term factor = call.argument(1 - side);
      if (Intervals.is(call.argument(side))) {
        return Intervals.changed(call.argument(side), amount -> Term.call("*", amount, factor));
      }
    }
    return MULTIPLY.on(call.arguments());
  }

  private static ScalarCall onNumbers(String operator, DataType a, DataType b) {
    DataType left =
        a.kind().isNumber() ? a : b.kind().isNumber() ? PostgresTypes.ofTextBeside(b) : INTEGER;
    if (Stream.of(a, b)
        .anyMatch(
            type ->
                !type.kind().isNumber() && !type.equals(VARCHAR) && type.kind() != TypeKind.NULL)) {
      throw new SqlRecException(
          ErrorCode.INVALID, "there is no operator " + a + " " + operator + " " + b);
    }
    return OwnFunction.operator(
        operator, left, b.kind().isNumber() ? b : PostgresTypes.ofTextBeside(left));
  }

  private static OwnFunction domain(String name, DoublePredicate holds, String otherwise) {
    return OwnFunction.of(
        name,
        DOUBLE,
        List.of(DOUBLE),
        1,
        cells -> {
          if (!holds.test((Double) cells[0])) {
            throw Meanings.badValue(otherwise);
          }
          return cells[0];
        });
  }

  private static Term nonZero(Term term) {
    return Meanings.byType(
            "divisor", type -> strict(type, List.of(type), cells -> divisor(cells[0])))
        .on(term);
  }

  private static Object divisor(Object cell) {
    if (Numerals.isZero(cell)) {
      throw Meanings.badValue("division by zero");
    }
    return cell;
  }

  private static long whole(Object cell) {
    return ((Number) cell).longValue();
  }
}
