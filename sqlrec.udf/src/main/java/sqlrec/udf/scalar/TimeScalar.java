package sqlrec.udf.scalar;

import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.DATE;
import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.function.ScalarCall;
import sqlrec.api.table.Values;
import sqlrec.udf.support.LastResult;
import sqlrec.udf.support.Refusals;

/** Functions of dates and timestamps, in UTC. Text that is not a time gives NULL. */
public enum TimeScalar implements Family {
  NOW,
  UNIX_TIMESTAMP,
  FROM_UNIXTIME,
  DATE_FORMAT,
  TO_DATE,
  TO_TIMESTAMP,
  TO_TIMESTAMP_LTZ,
  CONVERT_TZ,
  DATEDIFF,
  DATE_ADD,
  DATE_SUB;

  private static final long DAY_MILLIS = 86_400_000;

  /** The years 0 to 9999, in epoch days. */
  private static final long FIRST_DAY = -719_528;

  private static final long LAST_DAY = 2_932_896;

  @Override
  public ScalarCall declare(Signature call) {
    LastResult<String, TimePattern> patterns = new LastResult<>(TimePattern::new);
    return switch (this) {
      case NOW -> call.gives(TIMESTAMP, a -> a.context().statementTime());
      case UNIX_TIMESTAMP ->
          call.optionally(VARCHAR, VARCHAR).gives(BIGINT, a -> epochSeconds(a, patterns));
      case FROM_UNIXTIME ->
          call.takes(DOUBLE)
              .optionally(VARCHAR)
              .gives(
                  VARCHAR,
                  a ->
                      patterns
                          .of(a.text(1, TimePattern.DEFAULT))
                          .format(epochMillis(a.real(0), 0), ZoneOffset.UTC));
      case DATE_FORMAT ->
          call.takes(call.type(0).equals(VARCHAR) ? VARCHAR : TIMESTAMP, VARCHAR)
              .gives(VARCHAR, a -> format(a.value(0), patterns.of(a.text(1))));
      case TO_DATE ->
          call.takes(VARCHAR)
              .optionally(VARCHAR)
              .gives(DATE, a -> Values.convert(parse(a, patterns), TIMESTAMP, DATE));
      case TO_TIMESTAMP ->
          call.takes(VARCHAR).optionally(VARCHAR).gives(TIMESTAMP, a -> parse(a, patterns));
      case TO_TIMESTAMP_LTZ ->
          call.takes(DOUBLE)
              .optionally(BIGINT)
              .gives(TIMESTAMP, a -> epochMillis(a.real(0), a.whole(1, 3)));
      case CONVERT_TZ ->
          call.takes(VARCHAR, VARCHAR, VARCHAR)
              .gives(
                  VARCHAR,
                  a ->
                      convertZone(
                          a.text(0),
                          zone(a.text(1)),
                          zone(a.text(2)),
                          patterns.of(TimePattern.DEFAULT)));
      case DATEDIFF ->
          call.takes(TIMESTAMP, TIMESTAMP)
              .gives(INTEGER, a -> Values.convert(day(a, 0) - day(a, 1), INTEGER));
      case DATE_ADD ->
          call.takes(TIMESTAMP, BIGINT).gives(DATE, a -> date(day(a, 0) + (double) a.whole(1)));
      case DATE_SUB ->
          call.takes(TIMESTAMP, BIGINT).gives(DATE, a -> date(day(a, 0) - (double) a.whole(1)));
    };
  }

  private static @Nullable Long epochSeconds(
      Cells cells, LastResult<String, TimePattern> patterns) {
    Long millis =
        cells.count() == 0 ? Long.valueOf(cells.context().statementTime()) : parse(cells, patterns);
    return millis == null ? null : Math.floorDiv(millis, 1000);
  }

  private static @Nullable String format(Object time, TimePattern pattern) {
    Long millis = time instanceof String text ? parse(text) : (Long) time;
    return millis == null ? null : pattern.format(millis, ZoneOffset.UTC);
  }

  /** Reads the first argument, by the pattern in the second if there is one. */
  private static @Nullable Long parse(Cells cells, LastResult<String, TimePattern> patterns) {
    return cells.count() == 1
        ? parse(cells.text(0))
        : patterns.of(cells.text(1)).parse(cells.text(0));
  }

  private static @Nullable Long parse(String text) {
    try {
      // Without a hyphen, a conversion would take the text for a count of milliseconds.
      return text.indexOf('-', 1) < 0 ? null : (Long) Values.convert(text, TIMESTAMP);
    } catch (SqlRecException notATime) {
      return null;
    }
  }

  private static long day(Cells cells, int position) {
    return Math.floorDiv(cells.whole(position), DAY_MILLIS);
  }

  private static int date(double epochDay) {
    checkRange(epochDay);
    return (int) epochDay;
  }

  /** Doubles hold every day and millisecond of the range exactly, and do not wrap outside it. */
  private static void checkRange(double epochDay) {
    if (!(epochDay >= FIRST_DAY && epochDay < LAST_DAY + 1)) {
      throw Refusals.badValue("the result is out of range: not within the years 0 to 9999");
    }
  }

  private static long epochMillis(double count, long precision) {
    if (precision != 0 && precision != 3) {
      throw Refusals.expected(
          "precision", "0 for seconds or 3 for milliseconds", Long.toString(precision));
    }
    double millis = precision == 0 ? count * 1000 : count;
    checkRange(millis / DAY_MILLIS);
    return Math.round(millis);
  }

  private static @Nullable String convertZone(
      String text, ZoneId from, ZoneId to, TimePattern pattern) {
    Long wallClock = parse(text);
    return wallClock == null
        ? null
        : pattern.format(
            Instant.ofEpochMilli(wallClock)
                .atZone(ZoneOffset.UTC)
                .withZoneSameLocal(from)
                .toInstant()
                .toEpochMilli(),
            to);
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw Refusals.badValue("unknown time zone " + Refusals.quoted(name));
    }
  }
}
