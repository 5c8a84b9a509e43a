package sqlrec.dialect.common;

import static sqlrec.api.dialect.OwnFunction.strict;
import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.TextStyle;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.table.DataType;

/** Dates and timestamps as Java's, in UTC. */
public final class Times {
  /** A DATE, a TIMESTAMP, or text or a number that spells one, as a TIMESTAMP; otherwise NULL. */
  public static final OwnFunction LENIENT = lenient("time", UnaryOperator.identity());

  private static final Pattern SPELLED =
      Pattern.compile(
          "(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)"
              + "(?:[ T](\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d{1,9}))?)?)?)?");
  private static final Pattern PACKED =
      Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)(?:(\\d\\d)(\\d\\d)(\\d\\d)(?:\\.(\\d{1,9}))?)?");

  private Times() {}

  /** As {@link #LENIENT}, for a dialect with more spellings, which it turns into those of ours. */
  public static OwnFunction lenient(String name, UnaryOperator<String> respelling) {
    return Meanings.byType(
        name,
        type ->
            switch (type.kind()) {
              case DATE, TIMESTAMP, NULL -> OwnFunction.cast(TIMESTAMP);
              case VARCHAR, INTEGER, BIGINT ->
                  strict(
                      TIMESTAMP,
                      List.of(VARCHAR),
                      cells -> cellOrNull(parse(respelling.apply((String) cells[0]))));
              default ->
                  throw new SqlRecException(ErrorCode.INVALID, "expected a date, not " + type);
            });
  }

  public static LocalDateTime of(Object timestamp) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli((Long) timestamp), ZoneOffset.UTC);
  }

  public static long cell(LocalDateTime time) {
    return time.toInstant(ZoneOffset.UTC).toEpochMilli();
  }

  public static int cell(LocalDate date) {
    return Math.toIntExact(date.toEpochDay());
  }

  public static @Nullable Long cellOrNull(@Nullable LocalDateTime time) {
    return time == null ? null : cell(time);
  }

  /** Null for text that is no time. */
  public static @Nullable LocalDateTime parse(String text) {
    Matcher parts = SPELLED.matcher(text.strip());
    if (!parts.matches() && !parts.usePattern(PACKED).matches()) {
      return null;
    }
    int[] fields = new int[7];
    for (int i = 0; i < fields.length; i++) {
      String digits = Objects.requireNonNullElse(parts.group(i + 1), "0");
      fields[i] = Integer.parseInt(i == 6 ? (digits + "00000000").substring(0, 9) : digits);
    }
    return orNull(fields);
  }

  /** From year to nanosecond; null if there is no such time. */
  public static @Nullable LocalDateTime orNull(int[] fields) {
    try {
      return LocalDateTime.of(
          fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6]);
    } catch (DateTimeException noSuchTime) {
      return null;
    }
  }

  /** With a fraction only if there is one, and no zero at its end. */
  public static String text(LocalDateTime time) {
    return time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  /** A function of one time, which it reads as {@link #LENIENT} does. */
  public static Function<Term.Call, Term> part(
      DataType result, Function<LocalDateTime, @Nullable Object> body) {
    return call ->
        OwnFunction.of(
                call.name(), result, List.of(TIMESTAMP), 1, cells -> body.apply(of(cells[0])))
            .on(LENIENT.on(call.taking(1, 1).argument(0)));
  }

  public static String monthName(LocalDateTime time) {
    return time.getMonth().getDisplayName(TextStyle.FULL, Locale.ENGLISH);
  }

  public static String dayName(LocalDateTime time) {
    return time.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.ENGLISH);
  }

  public static String padded(long number, int width) {
    String digits = Long.toString(number);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }

  /** The month, from 1, whose name or first three letters these are; otherwise 0. */
  public static int monthNamed(String name) {
    for (Month month : Month.values()) {
      if (month.name().equalsIgnoreCase(name)
          || month.name().substring(0, 3).equalsIgnoreCase(name)) {
        return month.getValue();
      }
    }
    return 0;
  }

  /** Weeks start on Monday. */
  public static LocalDateTime truncate(LocalDateTime time, String unit) {
    LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "year", "yyyy", "yy" -> day.withDayOfYear(1);
      case "quarter", "q" -> day.with(IsoFields.DAY_OF_QUARTER, 1);
      case "month", "mon", "mm" -> day.withDayOfMonth(1);
      case "week" -> day.with(DayOfWeek.MONDAY);
      case "day", "dd" -> day;
      case "hour" -> time.truncatedTo(ChronoUnit.HOURS);
      case "minute" -> time.truncatedTo(ChronoUnit.MINUTES);
      case "second" -> time.truncatedTo(ChronoUnit.SECONDS);
      default -> throw Term.refusal("the unit '" + unit + "'", "");
    };
  }

  /** {@code DATE_TRUNC(unit, time)}. */
  public static Term dateTrunc(Term.Call call) {
    return OwnFunction.of(
            "date_trunc",
            TIMESTAMP,
            List.of(VARCHAR, TIMESTAMP),
            2,
            cells -> cell(truncate(of(cells[1]), (String) cells[0])))
        .on(call.arguments());
  }
}
