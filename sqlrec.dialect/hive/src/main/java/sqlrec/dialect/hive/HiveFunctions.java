package sqlrec.dialect.hive;

import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.INTEGER;

import java.math.BigDecimal;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.dialect.common.Bits;
import sqlrec.dialect.common.DateBounds;
import sqlrec.dialect.common.Intervals;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Numerals;

/** Hive's operators and functions, where ours have other names or meanings. */
final class HiveFunctions {
  private static final OwnFunction WHOLE =
      Meanings.byType(
          "whole", type -> OwnFunction.cast(type.kind() == TypeKind.DECIMAL ? type : BIGINT));

  private static final OwnFunction REAL = Meanings.byType("real", _ -> OwnFunction.cast(DOUBLE));

  private static final OwnFunction SIGN =
      Meanings.byType(
          "sign", type -> OwnFunction.cast(type.kind() == TypeKind.DECIMAL ? INTEGER : DOUBLE));

  static final Meanings MEANINGS = meanings();

  private HiveFunctions() {}

  private static Meanings meanings() {
    Meanings meanings = new Meanings();
    addOperators(meanings);
    HiveText.addTo(meanings);
    HiveTimes.addTo(meanings);
    DateBounds.addTo(meanings);
    HiveCollections.addTo(meanings);
    addNumbers(meanings);
    return meanings
        .refused("TYPEOF", "")
        .refused("ARRAY_AGG", "use collect_list")
        .refused("FIRST, LAST", "use MIN_BY, MAX_BY or ANY_VALUE")
        .refused(
            "PERCENTILE, PERCENTILE_APPROX", "use PERCENTILE_CONT(share) WITHIN GROUP (ORDER BY x)")
        .refused("HASH", "use hash_bucket")
        .of("ISNULL", call -> Term.call("IS NULL", call.taking(1, 1).argument(0)))
        .of("ISNOTNULL", call -> Term.call("IS NOT NULL", call.taking(1, 1).argument(0)))
        .of("NVL", call -> call.renamed("COALESCE"))
        .of(
            "NVL2",
            call ->
                Term.call(
                    "IF",
                    Term.call("IS NOT NULL", call.taking(3, 3).argument(0)),
                    call.argument(1),
                    call.argument(2)));
  }

  private static void addNumbers(Meanings meanings) {
    OwnFunction positive = Numerals.within("positive", x -> x > 0, x -> x);
    OwnFunction base = Numerals.within("base", x -> x > 1, x -> x);
    OwnFunction unit = Numerals.within("unit", x -> Math.abs(x) <= 1, x -> x);
    OwnFunction root = Numerals.within("sqrt", x -> x >= 0, Math::sqrt);
    meanings
        .converting("SUM, AVG, ABS", HiveTypes.NUMBER::on)
        .of("MEAN", call -> Meanings.each(call, HiveTypes.NUMBER::on).renamed("AVG"))
        .of("ROUND", HiveFunctions::round)
        .of(
            "FLOOR, CEIL",
            call -> call.count() == 1 ? WHOLE.on(Meanings.each(call, HiveTypes.NUMBER::on)) : call)
        .of("SIGN", call -> SIGN.on(Meanings.each(call, HiveTypes.NUMBER::on)))
        .of("SQRT", call -> root.on(real(call.taking(1, 1).argument(0))))
        .converting(
            "POW, POWER, EXP, CBRT, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP, CORR, COVAR_POP, COVAR_SAMP",
            HiveFunctions::real)
        .of("VARIANCE", call -> Meanings.each(call, HiveFunctions::real).renamed("VAR_POP"))
        .of("STD, STDDEV", call -> Meanings.each(call, HiveFunctions::real).renamed("STDDEV_POP"))
        .converting("ASIN, ACOS", x -> unit.on(real(x)))
        .converting("LN, LOG2, LOG10", x -> positive.on(real(x)))
        .of(
            "LOG",
            call ->
                Meanings.first(
                    Meanings.each(call, HiveFunctions::real),
                    call.count() == 1 ? positive::on : base::on,
                    positive::on));
  }

  private static Term real(Term number) {
    return REAL.on(HiveTypes.NUMBER.on(number));
  }

  /** A decimal keeps just the places that it is rounded to. */
  private static Term round(Term.Call call) {
    Term rounded = Meanings.each(call, HiveTypes.NUMBER::on);
    Term digits = call.count() > 1 ? call.argument(1) : Term.number(0);
    if (!(digits instanceof Term.Exact(BigDecimal count))) {
      return rounded;
    }
    int places = Math.clamp(count.longValue(), 0, 30);
    return Meanings.byType(
            "places_" + places,
            type ->
                OwnFunction.cast(
                    type.kind() == TypeKind.DECIMAL
                        ? DataType.decimal(
                            Math.min(
                                type.precision() - type.scale() + 1 + places, Numerals.MOST_DIGITS),
                            places)
                        : type))
        .on(rounded);
  }

  private static void addOperators(Meanings meanings) {
    meanings
        .of(
            "+, -",
            call ->
                Intervals.inSum(call, HiveTimes::moved)
                    .orElseGet(() -> Meanings.each(call, HiveTypes.NUMBER::on)))
        .converting("*", HiveTypes.NUMBER::on)
        .of("/", call -> HiveTypes.divide(call.argument(0), call.argument(1)))
        .of("%, MOD", call -> Numerals.remainder(number(call.taking(2, 2), 0), number(call, 1)))
        .of("DIV", call -> Numerals.wholeQuotient(number(call, 0), number(call, 1)))
        .of(
            "PMOD",
            call ->
                Numerals.remainder(
                    Term.call(
                        "+",
                        Numerals.remainder(number(call.taking(2, 2), 0), number(call, 1)),
                        number(call, 1)),
                    number(call, 1)))
        .renamed("<=>", "IS NOT DISTINCT FROM")
        .own("&", Bits.operator("bit_and", (a, b) -> a & b))
        .own("|", Bits.operator("bit_or", (a, b) -> a | b))
        .own("^", Bits.operator("bit_xor", (a, b) -> a ^ b))
        .own(Bits.shift("shiftleft", true))
        .own(Bits.shift("shiftright", false))
        .of("$CAST", call -> HiveTypes.cast(call.argument(0), Meanings.literal(call, 1)))
        .of("$INTERVAL", call -> Intervals.of(call.argument(0), Meanings.literal(call, 1)));
  }

  /** A literal stays one, so that it can be seen not to be zero. */
  private static Term number(Term.Call call, int position) {
    Term argument = call.argument(position);
    return argument instanceof Term.Exact ? argument : HiveTypes.NUMBER.on(argument);
  }
}
