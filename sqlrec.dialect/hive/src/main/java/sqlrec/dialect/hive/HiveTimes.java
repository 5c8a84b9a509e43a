package sqlrec.dialect.hive;

import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.DATE;
import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.table.DataType;
import sqlrec.dialect.common.Intervals;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Times;

/** Hive's functions on dates and timestamps, and the text that it reads as one. */
final class HiveTimes {
  private static final OwnFunction ADD_MONTHS =
      OwnFunction.of(
          "add_months",
          DATE,
          List.of(TIMESTAMP, INTEGER),
          2,
          cells -> {
            LocalDate date = Times.of(cells[0]).toLocalDate();
            LocalDate moved = date.plusMonths((Integer) cells[1]);
            return Times.cell(
                isLastDay(date) ? moved.with(TemporalAdjusters.lastDayOfMonth()) : moved);
          });

  private static final OwnFunction MONTHS_BETWEEN =
      OwnFunction.of(
          "months_between",
          DOUBLE,
          List.of(TIMESTAMP, TIMESTAMP),
          2,
          cells -> monthsBetween(Times.of(cells[0]), Times.of(cells[1])));

  private static final Pattern STARTS_WITH_DATE =
      Pattern.compile("(?s)(\\d{4}-\\d\\d?-\\d\\d?)(\\D.*)?");
  private static final Pattern TIME_OF_DAY = Pattern.compile("\\d\\d?:\\d\\d?:.*");
  private static final Set<String> TRUNC_UNITS =
      Set.of("YEAR", "YYYY", "YY", "QUARTER", "Q", "MONTH", "MON", "MM");

  private static final OwnFunction DAY = reading("date", DATE, HiveTimes::dateOf);
  private static final OwnFunction TIME = reading("time", TIMESTAMP, HiveTimes::timestampOf);
  private static final OwnFunction CLOCK =
      reading(
          "clock",
          TIMESTAMP,
          text -> timestampOf(TIME_OF_DAY.matcher(text).matches() ? "1970-01-01 " + text : text));

  private static final OwnFunction DATE_IF_IT_WAS =
      Meanings.byTypes(
          "date_if_it_was",
          (_, before) -> {
            DataType type = before.equals(DATE) ? DATE : TIMESTAMP;
            return OwnFunction.strict(type, List.of(type, before), cells -> cells[0]);
          });

  private static final OwnFunction SECONDS_OF_TIME =
      Meanings.byType(
          "seconds_of_time",
          type ->
              isTime(type)
                  ? OwnFunction.strict(
                      BIGINT, List.of(TIMESTAMP), cells -> Math.floorDiv((Long) cells[0], 1000))
                  : OwnFunction.strict(BIGINT, List.of(type), _ -> null));

  private static final OwnFunction TEXT_ALONE =
      Meanings.byType(
          "text_alone",
          type ->
              isTime(type)
                  ? OwnFunction.strict(VARCHAR, List.of(type), _ -> null)
                  : OwnFunction.cast(VARCHAR));

  private HiveTimes() {}

  static void addTo(Meanings meanings) {
    meanings
        .converting("YEAR, QUARTER, MONTH, DAYOFMONTH, DAYOFWEEK, DAYOFYEAR, DATEDIFF", DAY::on)
        .converting("HOUR, MINUTE, SECOND", CLOCK::on)
        .of("DAY", part(INTEGER, LocalDate::getDayOfMonth))
        .of("WEEKOFYEAR", part(INTEGER, date -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)))
        .of(
            "LAST_DAY",
            part(DATE, date -> Times.cell(date.with(TemporalAdjusters.lastDayOfMonth()))))
        .of(
            "TO_DATE, DATE",
            call -> call.count() == 1 ? DAY.on(call.argument(0)) : call.renamed("TO_DATE"))
        .of(
            "TO_TIMESTAMP",
            call -> call.count() == 1 ? HiveTypes.cast(call.argument(0), "timestamp") : call)
        .of("DATE_ADD, DATE_SUB", call -> Meanings.first(call, DAY::on))
        .of("DATE_FORMAT", call -> Meanings.first(call, TIME::on))
        .of("UNIX_TIMESTAMP", HiveTimes::unixTimestamp)
        .of(
            "FROM_UNIXTIME",
            call -> Meanings.first(call, seconds -> HiveTypes.cast(seconds, "bigint")))
        .of("ADD_MONTHS", call -> ADD_MONTHS.on(Meanings.first(call, DAY::on).arguments()))
        .of("MONTHS_BETWEEN", call -> MONTHS_BETWEEN.on(Meanings.each(call, TIME::on).arguments()))
        .of("DATE_TRUNC", call -> Times.dateTrunc(Meanings.first(call, unit -> unit, TIME::on)))
        .of("TIMESTAMPADD", call -> Meanings.first(call, unit -> unit, count -> count, TIME::on))
        .of("TRUNC", HiveTimes::trunc);
  }

  /** A date stays one when whole months move it, and days make it a timestamp. */
  static Term moved(Term time, Term interval, boolean subtracts) {
    Term moved = Intervals.add(TIME.on(time), interval, subtracts);
    return Intervals.isWholeMonths(interval) ? DATE_IF_IT_WAS.on(moved, time) : moved;
  }

  /** The date with which a text starts, or null. Digits alone are none. */
  static @Nullable Integer dateOf(String text) {
    Matcher date = STARTS_WITH_DATE.matcher(text.strip());
    LocalDateTime midnight = date.matches() ? Times.parse(date.group(1)) : null;
    return midnight == null ? null : Times.cell(midnight.toLocalDate());
  }

  /** Where more follows a date than a time of day, Hive takes midnight and Spark does not. */
  static @Nullable Long timestampOf(String text) {
    if (dateOf(text) == null) {
      return null;
    }
    LocalDateTime time = Times.parse(text);
    if (time == null) {
      throw Term.refusal(
          "a time with a zone, or in another form than '2024-01-31 10:00:00',",
          "give unix_timestamp its pattern");
    }
    return Times.cell(time);
  }

  private static OwnFunction reading(
      String name, DataType result, Function<String, @Nullable Object> reader) {
    return Meanings.byType(
        name,
        type ->
            switch (type.kind()) {
              case DATE, TIMESTAMP, NULL -> OwnFunction.cast(result);
              case VARCHAR ->
                  OwnFunction.strict(
                      result, List.of(VARCHAR), cells -> reader.apply((String) cells[0]));
              default -> throw Term.refusal(type + " as a date", "");
            });
  }

  private static Function<Term.Call, Term> part(DataType result, Function<LocalDate, Object> body) {
    return call ->
        OwnFunction.of(
                call.name(),
                result,
                List.of(DATE),
                1,
                cells -> body.apply(LocalDate.ofEpochDay((Integer) cells[0])))
            .on(DAY.on(call.taking(1, 1).argument(0)));
  }

  private static Term trunc(Term.Call call) {
    String unit = Meanings.literal(call.taking(2, 2), 1);
    if (!TRUNC_UNITS.contains(unit)) {
      throw Term.refusal("TRUNC to '" + unit + "'", "use 'YYYY', 'Q' or 'MM', or date_trunc");
    }
    return DAY.on(Times.dateTrunc(call.with(Term.text(unit), DAY.on(call.argument(0)))));
  }

  /** Text must fit the pattern, even the default one, and a time needs none. */
  private static Term unixTimestamp(Term.Call call) {
    if (call.count() == 0) {
      return call;
    }
    Term time = call.taking(1, 2).argument(0);
    Term text = TEXT_ALONE.on(time);
    return Term.call(
        "COALESCE",
        SECONDS_OF_TIME.on(time),
        call.count() == 2
            ? call.with(text, call.argument(1))
            : call.with(
                Term.call("REGEXP_REPLACE", text, Term.text("\\.\\d+$"), Term.text("")),
                Term.text("yyyy-M-d H:m:s")));
  }

  private static boolean isTime(DataType type) {
    return type.equals(DATE) || type.equals(TIMESTAMP);
  }

  private static boolean isLastDay(LocalDate date) {
    return date.getDayOfMonth() == date.lengthOfMonth();
  }

  /** Whole between the same days or the last days of two months; otherwise a month has 31 days. */
  private static double monthsBetween(LocalDateTime later, LocalDateTime earlier) {
    int months =
        12 * (later.getYear() - earlier.getYear())
            + later.getMonthValue()
            - earlier.getMonthValue();
    int days = later.getDayOfMonth() - earlier.getDayOfMonth();
    if (days == 0 || (isLastDay(later.toLocalDate()) && isLastDay(earlier.toLocalDate()))) {
      return months;
    }
    int seconds = later.toLocalTime().toSecondOfDay() - earlier.toLocalTime().toSecondOfDay();
    return Math.round((months + (days + seconds / 86_400.0) / 31) * 1e8) / 1e8;
  }
}
