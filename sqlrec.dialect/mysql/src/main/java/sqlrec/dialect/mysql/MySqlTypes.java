package sqlrec.dialect.mysql;

import static sqlrec.api.dialect.OwnFunction.strict;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.BOOLEAN;
import static sqlrec.api.table.DataType.DATE;
import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;
import sqlrec.dialect.common.CastSyntax;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Numerals;
import sqlrec.dialect.common.Times;

/** MySQL's conversions among numbers, text and truth values. */
final class MySqlTypes {
  private static final Pattern LEADING_NUMBER =
      Pattern.compile("\\s*+([-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d{1,3}+)?)");
  private static final Pattern LEADING_INTEGER = Pattern.compile("\\s*+([-+]?\\d++)");
  private static final Set<String> CONDITIONS =
      Set.of(
          "=",
          "<>",
          "!=",
          "<",
          "<=",
          ">",
          ">=",
          "AND",
          "OR",
          "NOT",
          "IN",
          "NOT IN",
          "LIKE",
          "NOT LIKE",
          "EXISTS",
          "IS NULL",
          "IS NOT NULL",
          "IS NOT DISTINCT FROM");
  private static final Set<String> TYPES =
      Set.of(
          "signed",
          "signed integer",
          "signed int",
          "int",
          "integer",
          "unsigned",
          "unsigned integer",
          "unsigned int",
          "char",
          "nchar",
          "varchar",
          "binary",
          "decimal",
          "double",
          "real",
          "float",
          "date",
          "datetime");

  /** A BIGINT, a DECIMAL or a DOUBLE. Text gives the number that it starts with, or 0. */
  private static final OwnFunction NUMBER =
      Meanings.byType(
          "number",
          type ->
              switch (type.kind()) {
                case TINYINT, SMALLINT, INTEGER, BIGINT, NULL -> OwnFunction.cast(BIGINT);
                case FLOAT, DOUBLE -> OwnFunction.cast(DOUBLE);
                case DECIMAL -> OwnFunction.cast(type);
                case BOOLEAN ->
                    strict(BIGINT, List.of(type), cells -> (Boolean) cells[0] ? 1L : 0L);
                case VARCHAR ->
                    strict(
                        DOUBLE,
                        List.of(type),
                        cells -> leading(LEADING_NUMBER, cells[0]).doubleValue());
                default ->
                    throw Term.refusal(
                        "a " + type + " as a number", "for times, use INTERVAL or DATEDIFF");
              });

  /** As {@link #NUMBER}, but text keeps the digits that a DOUBLE would lose. */
  private static final OwnFunction EXACT =
      Meanings.byType(
          "exact",
          type ->
              type.equals(VARCHAR)
                  ? strict(
                      VARCHAR,
                      List.of(type),
                      cells -> leading(LEADING_NUMBER, cells[0]).toPlainString())
                  : NUMBER.bind(List.of(type)));

  private static final OwnFunction TRUTH =
      Meanings.byType(
          "truth",
          type ->
              type.kind() == TypeKind.BOOLEAN || type.kind() == TypeKind.NULL
                  ? OwnFunction.cast(BOOLEAN)
                  : strict(
                      BOOLEAN,
                      NUMBER.bind(List.of(type)).parameterTypes(),
                      cells ->
                          !Numerals.isZero(
                              cells[0] instanceof String
                                  ? leading(LEADING_NUMBER, cells[0])
                                  : cells[0])));

  private static final OwnFunction COUNTED =
      Meanings.byType(
          "counted",
          type -> type.equals(BOOLEAN) ? NUMBER.bind(List.of(type)) : OwnFunction.cast(type));

  private static final OwnFunction WIDENED =
      Meanings.byType(
          "widened",
          type ->
              type.equals(BOOLEAN)
                  ? NUMBER.bind(List.of(type))
                  : OwnFunction.cast(type.equals(DATE) ? TIMESTAMP : type));

  private static final OwnFunction TEXT =
      Meanings.byType(
          "text",
          type ->
              switch (type.kind()) {
                case BOOLEAN ->
                    strict(VARCHAR, List.of(type), cells -> (Boolean) cells[0] ? "1" : "0");
                case FLOAT, DOUBLE ->
                    strict(
                        VARCHAR, List.of(type), cells -> Numerals.text(cells[0], -15, 15, "e%d"));
                case TIMESTAMP ->
                    strict(VARCHAR, List.of(type), cells -> Times.text(Times.of(cells[0])));
                default -> OwnFunction.cast(VARCHAR);
              });

  /** Rounds a number, and takes the digits that a text starts with. */
  private static final OwnFunction INTEGRAL =
      Meanings.byType(
          "signed",
          type ->
              switch (type.kind()) {
                case VARCHAR ->
                    strict(
                        BIGINT,
                        List.of(type),
                        cells -> Numerals.fit(leading(LEADING_INTEGER, cells[0]), BIGINT));
                case FLOAT, DOUBLE ->
                    strict(
                        BIGINT,
                        List.of(DOUBLE),
                        cells -> Values.convert(Math.rint((Double) cells[0]), BIGINT));
                case DECIMAL ->
                    strict(
                        BIGINT,
                        List.of(type),
                        cells -> Numerals.fit((BigDecimal) cells[0], BIGINT));
                default -> NUMBER.bind(List.of(type));
              });

  private static final OwnFunction UNSIGNED =
      OwnFunction.of("unsigned", BIGINT, List.of(BIGINT), 1, cells -> unsigned((Long) cells[0]));

  private MySqlTypes() {}

  static Term number(Term term) {
    return term instanceof Term.Exact(BigDecimal value) && value.scale() > 0
        ? term
        : NUMBER.on(term);
  }

  static Term integer(Term term) {
    return term instanceof Term.Exact(BigDecimal value) && value.scale() == 0
        ? term
        : INTEGRAL.on(term);
  }

  static Term text(Term term) {
    if (MySqlText.isBinary(term)) {
      throw Term.refusal("BINARY in a function on text", "put it before the comparison");
    }
    return term instanceof Term.Text ? term : TEXT.on(term);
  }

  static Term truth(Term term) {
    return isCondition(term) ? term : TRUTH.on(term);
  }

  /** Ours would compare a number as a truth value, and a time's text as a date. */
  static Term.Call comparable(Term.Call comparison) {
    boolean widens =
        comparison.arguments().stream()
            .anyMatch(
                term ->
                    isCondition(term)
                        || term.equals(new Term.Other("LITERAL"))
                        || (term instanceof Term.Text(String text)
                            && text.contains(":")
                            && Times.parse(text) != null));
    if (widens) {
      return Meanings.each(comparison, WIDENED::on);
    }
    // Only 0 and 1 are the same as truth values.
    return comparison.arguments().stream()
            .anyMatch(
                term ->
                    term instanceof Term.Exact(BigDecimal value)
                        && value.signum() != 0
                        && value.compareTo(BigDecimal.ONE) != 0)
        ? counting(comparison)
        : comparison;
  }

  /** The call with its truth values as numbers. */
  static Term.Call counting(Term.Call call) {
    return Meanings.each(
        call,
        each -> each instanceof Term.Text || each instanceof Term.Exact ? each : COUNTED.on(each));
  }

  private static boolean isCondition(Term term) {
    return term instanceof Term.Call call && CONDITIONS.contains(call.name());
  }

  static boolean isKnown(String type) {
    return TYPES.contains(CastSyntax.Type.of(type).name());
  }

  static Term cast(Term value, String spelled) {
    CastSyntax.Type type = CastSyntax.Type.of(spelled);
    return switch (type.name().split(" ", 2)[0]) {
      case "signed", "int", "integer" -> INTEGRAL.on(value);
      case "unsigned" -> UNSIGNED.on(integer(value));
      case "char", "nchar", "varchar" ->
          type.precision() < 0
              ? text(value)
              : Term.call("LEFT", text(value), Term.number(type.precision()));
      case "binary" -> MySqlText.binary(value);
      case "decimal" -> to(type.asDecimal(), EXACT.on(MySqlArithmetic.unrounded(value)));
      case "double", "real" -> to(DOUBLE, number(MySqlArithmetic.unrounded(value)));
      case "float" -> to(DataType.FLOAT, number(MySqlArithmetic.unrounded(value)));
      case "date" -> to(DATE, MySqlTimeText.READ.on(value));
      case "datetime" -> MySqlTimes.cut(MySqlTimeText.READ.on(value), type.precision());
      default -> throw Term.refusal("the type " + spelled, "");
    };
  }

  static Term to(DataType type, Term value) {
    return Meanings.byType(
            "as_" + type,
            _ ->
                type.kind() == TypeKind.DECIMAL
                    ? strict(type, List.of(type), cells -> cells[0])
                    : OwnFunction.cast(type))
        .on(value);
  }

  /** The bits of a number that MySQL would give as one of 2^63 or more do not fit a BIGINT. */
  static long unsigned(long bits) {
    if (bits < 0) {
      throw Term.refusal("an unsigned integer of 2^63 or more", "");
    }
    return bits;
  }

  private static BigDecimal leading(Pattern pattern, Object text) {
    Matcher digits = pattern.matcher((String) text);
    return digits.lookingAt() ? new BigDecimal(digits.group(1)) : BigDecimal.ZERO;
  }
}
