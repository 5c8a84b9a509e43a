package sqlrec.udf.scalar;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sqlrec.udf.support.Refusals;

/** A pattern of {@link DateTimeFormatter}, in English and, unless the text names a zone, in UTC. */
final class TimePattern {
  static final String DEFAULT = "yyyy-MM-dd HH:mm:ss";

  private final String pattern;
  private final DateTimeFormatter formatter;

  TimePattern(String pattern) {
    this.pattern = pattern;
    try {
      // Strict, or February 30 would become February 28; and then `yyyy` needs an era.
      formatter =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(pattern)
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.US)
              .withResolverStyle(ResolverStyle.STRICT);
    } catch (IllegalArgumentException e) {
      throw Refusals.badValue(
          Refusals.quoted(pattern) + " is not a date pattern: " + e.getMessage());
    }
  }

  String format(long epochMillis, ZoneId zone) {
    try {
      return formatter.format(Instant.ofEpochMilli(epochMillis).atZone(zone));
    } catch (DateTimeException e) {
      throw Refusals.badValue("the time does not fit the pattern " + Refusals.quoted(pattern));
    }
  }

  /**
   * Epoch milliseconds, or null if the text does not fit. Fields left out are those of 1970-01-01.
   */
  @Nullable Long parse(String text) {
    try {
      TemporalAccessor parsed = formatter.parse(text.strip());
      // `hh` with no `a` is the morning.
      return at(
          parsed,
          field(parsed, ChronoField.HOUR_OF_DAY, field(parsed, ChronoField.HOUR_OF_AMPM, 0)));
    } catch (DateTimeException | ArithmeticException doesNotFit) {
      return null;
    }
  }

  private static long at(TemporalAccessor parsed, int hour) {
    ZoneId zone = parsed.query(TemporalQueries.zone());
    return ZonedDateTime.of(
            field(parsed, ChronoField.YEAR, 1970),
            field(parsed, ChronoField.MONTH_OF_YEAR, 1),
            field(parsed, ChronoField.DAY_OF_MONTH, 1),
            hour,
            field(parsed, ChronoField.MINUTE_OF_HOUR, 0),
            field(parsed, ChronoField.SECOND_OF_MINUTE, 0),
            field(parsed, ChronoField.NANO_OF_SECOND, 0),
            zone == null ? ZoneOffset.UTC : zone)
        .toInstant()
        .toEpochMilli();
  }

  private static int field(TemporalAccessor parsed, ChronoField field, int fallback) {
    return parsed.isSupported(field) ? parsed.get(field) : fallback;
  }
}
