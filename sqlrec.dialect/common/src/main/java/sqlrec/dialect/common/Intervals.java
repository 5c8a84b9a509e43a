package sqlrec.dialect.common;

import static java.util.Objects.requireNonNull;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.TIMESTAMP;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.dialect.Token;
import sqlrec.api.dialect.Tokens;
import sqlrec.api.table.DataType;

/** Intervals, which exist only to be added to a time or taken from it. */
public final class Intervals {
  /** Its arguments are an amount, and the months and the milliseconds of one. */
  private static final OwnFunction INTERVAL =
      new OwnFunction(
          "interval",
          _ -> {
            throw Term.refusal("an INTERVAL that is not added to a time or taken from one", "");
          });

  private static final long DAY = 86_400_000;
  private static final Map<String, Long> MONTHS =
      Map.of("year", 12L, "yr", 12L, "y", 12L, "quarter", 3L, "month", 1L, "mon", 1L);
  private static final Map<String, Long> MILLIS =
      Map.ofEntries(
          Map.entry("week", 7 * DAY),
          Map.entry("w", 7 * DAY),
          Map.entry("day", DAY),
          Map.entry("d", DAY),
          Map.entry("hour", 3_600_000L),
          Map.entry("hr", 3_600_000L),
          Map.entry("h", 3_600_000L),
          Map.entry("minute", 60_000L),
          Map.entry("min", 60_000L),
          Map.entry("m", 60_000L),
          Map.entry("second", 1000L),
          Map.entry("sec", 1000L),
          Map.entry("s", 1000L),
          Map.entry("millisecond", 1L),
          Map.entry("ms", 1L));
  private static final Pattern PART =
      Pattern.compile("\\G\\s*([-+]?\\d{1,9}(?:\\.\\d{1,9})?)\\s*([a-z]+)\\s*");
  private static final Pattern UNIT_WORD =
      Pattern.compile("(YEAR|QUARTER|MONTH|WEEK|DAY|HOUR|MINUTE|(MILLI|MICRO)?SECOND)(S|_[A-Z]+)?");

  private static final OwnFunction WITH_DATE =
      Meanings.byType(
          "with_date",
          type -> {
            if (type.equals(DataType.TIME)) {
              throw Term.refusal("an INTERVAL added to a time of day", "use a timestamp");
            }
            return OwnFunction.cast(TIMESTAMP);
          });

  private Intervals() {}

  /** Turns the {@code INTERVAL} at an index into a call of {@code $INTERVAL(amount, unit)}. */
  public static void rewrite(Tokens tokens, int at) {
    int unit = at + 1;
    while (unit < tokens.size()
        && !List.of(",", ")", "FROM").contains(tokens.word(unit))
        && !(unit > at + 1 && isUnit(tokens, unit))) {
      unit = tokens.is(unit, "(") ? tokens.closing(unit) + 1 : unit + 1;
    }
    Token amount = tokens.get(at + 1);
    if (amount.kind() == Token.Kind.STRING && !isUnit(tokens, at + 2)) {
      String[] words = amount.text().strip().toUpperCase(Locale.ROOT).split("\\s+");
      if (isFrameBound(tokens, at + 2)
          && words.length == 2
          && UNIT_WORD.matcher(words[1]).matches()) {
        String name = words[1].replaceFirst("S$", "");
        tokens.replace(at, at + 2, "INTERVAL ? " + name, List.of(tokens.string(at, words[0])));
      } else {
        tokens.replace(at, at + 2, "`$interval` ( 1 , ? )", List.of(List.of(amount)));
      }
    } else if (isUnit(tokens, unit) && !isFrameBound(tokens, unit + 1)) {
      if (tokens.is(unit + 1, "TO")) {
        throw tokens.refusal(unit, "an INTERVAL with TO", "add one interval for each unit");
      }
      tokens.replace(
          at,
          unit + 1,
          "`$interval` ( ? , ? )",
          List.of(tokens.range(at + 1, unit), tokens.string(unit, "1 " + tokens.word(unit))));
    }
  }

  /** So many times a text such as {@code 1 day 2 hours}. */
  public static Term of(Term amount, String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    Matcher part = PART.matcher(lower);
    BigDecimal months = BigDecimal.ZERO;
    BigDecimal millis = BigDecimal.ZERO;
    int end = 0;
    while (part.find()) {
      String word = part.group(2);
      String unit = MILLIS.containsKey(word) ? word : word.replaceFirst("s$", "");
      BigDecimal count = new BigDecimal(part.group(1));
      if (MONTHS.containsKey(unit) && count.scale() == 0) {
        months = months.add(count.multiply(BigDecimal.valueOf(MONTHS.get(unit))));
      } else if (MILLIS.containsKey(unit)) {
        millis = millis.add(count.multiply(BigDecimal.valueOf(MILLIS.get(unit))));
      } else {
        break;
      }
      end = part.end();
    }
    if (end == 0 || end < lower.length()) {
      throw Term.refusal(
          "the INTERVAL '" + text + "'", "give amounts of single units, from millisecond to year");
    }
    return INTERVAL.on(amount, Term.number(months.longValue()), Term.number(millis.longValue()));
  }

  public static boolean is(Term term) {
    return Meanings.argumentsOf(INTERVAL, term) != null;
  }

  /** The interval with another amount. */
  public static Term changed(Term interval, UnaryOperator<Term> change) {
    List<Term> parts = partsOf(interval);
    return INTERVAL.on(change.apply(parts.get(0)), parts.get(1), parts.get(2));
  }

  public static boolean isWholeMonths(Term interval) {
    return ((Term.Exact) partsOf(interval).get(2)).value().signum() == 0;
  }

  public static boolean isWholeDays(Term interval) {
    return ((Term.Exact) partsOf(interval).get(2)).value().longValue() % DAY == 0;
  }

  /** A TIMESTAMP, or NULL beyond the year 9999. A day that the month lacks becomes its last. */
  public static Term add(Term time, Term interval, boolean subtracts) {
    List<Term> parts = partsOf(interval);
    return OwnFunction.of(
            subtracts ? "minus_interval" : "plus_interval",
            TIMESTAMP,
            List.of(TIMESTAMP, DOUBLE, BIGINT, BIGINT),
            4,
            cells -> moved(cells, subtracts ? -(Double) cells[1] : (Double) cells[1]))
        .on(WITH_DATE.on(time), parts.get(0), parts.get(1), parts.get(2));
  }

  /** Gives the time, the interval and whether it is taken away. */
  @FunctionalInterface
  public interface Move {
    Term apply(Term time, Term interval, boolean subtracts);
  }

  /** The meaning of a {@code +} or {@code -} that has an interval; otherwise empty. */
  public static Optional<Term> inSum(Term.Call call, Move move) {
    if (call.count() == 2 && is(call.argument(1))) {
      return Optional.of(move.apply(call.argument(0), call.argument(1), call.name().equals("-")));
    }
    return call.count() == 2 && call.name().equals("+") && is(call.argument(0))
        ? Optional.of(move.apply(call.argument(1), call.argument(0), false))
        : Optional.empty();
  }

  private static @Nullable Object moved(Object[] cells, double amount) {
    double months = amount * (Long) cells[2];
    double millis = amount * (Long) cells[3];
    if (months != Math.rint(months)) {
      throw Term.refusal("a fraction of a month", "");
    }
    if (!(Math.abs(months) < 1e6 && Math.abs(millis) < 1e15)) {
      return null;
    }
    LocalDateTime time =
        Times.of(cells[0]).plusMonths((long) months).plus(Math.round(millis), ChronoUnit.MILLIS);
    return time.getYear() < 0 || time.getYear() > 9999 ? null : Times.cell(time);
  }

  private static List<Term> partsOf(Term interval) {
    return requireNonNull(Meanings.argumentsOf(INTERVAL, interval));
  }

  private static boolean isUnit(Tokens tokens, int index) {
    return UNIT_WORD.matcher(tokens.word(index)).matches()
        && !tokens.is(index + 1, "(")
        && !tokens.is(index - 1, ".");
  }

  private static boolean isFrameBound(Tokens tokens, int index) {
    return tokens.is(index, "PRECEDING") || tokens.is(index, "FOLLOWING");
  }
}
