package sqlrec.dialect.mysql;

import static sqlrec.api.dialect.OwnFunction.strict;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.DATE;
import static sqlrec.api.table.DataType.DOUBLE;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Values;
import sqlrec.dialect.common.Intervals;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Times;

/** MySQL's functions on dates and times. What is no time gives NULL. */
final class MySqlTimes {
  private static final long DAYS_TO_1970 = 719_528;
  private static final Pattern WHOLE_DATE =
      Pattern.compile("(?s)(?=.*%[Yy])(?=.*%j|(?=.*%[bcMm]).*%[Dde])");

  private static final OwnFunction DATE_FORMAT =
      OwnFunction.of(
          "date_format",
          VARCHAR,
          List.of(TIMESTAMP, VARCHAR),
          2,
          cells -> MySqlFormats.write(Times.of(cells[0]), (String) cells[1]));

  private static final OwnFunction FROM_UNIXTIME =
      OwnFunction.of(
          "from_unixtime",
          TIMESTAMP,
          List.of(DOUBLE),
          1,
          cells ->
              (Double) cells[0] >= 0 && (Double) cells[0] < 32_536_771_200.0
                  ? Math.round((Double) cells[0] * 1000)
                  : null);

  private static final OwnFunction TIMESTAMPDIFF =
      OwnFunction.of(
          "timestampdiff",
          BIGINT,
          List.of(VARCHAR, TIMESTAMP, TIMESTAMP),
          3,
          cells -> unitOf((String) cells[0]).between(Times.of(cells[1]), Times.of(cells[2])));

  private static final OwnFunction WEEK =
      OwnFunction.of(
          "week",
          INTEGER,
          List.of(TIMESTAMP, BIGINT),
          1,
          cells ->
              MySqlFormats.week(
                  Times.of(cells[0]).toLocalDate(), cells.length > 1 ? (Long) cells[1] : 0));

  private static final OwnFunction YEARWEEK =
      OwnFunction.of(
          "yearweek",
          INTEGER,
          List.of(TIMESTAMP, BIGINT),
          1,
          cells ->
              MySqlFormats.yearWeek(
                  Times.of(cells[0]).toLocalDate(), cells.length > 1 ? (Long) cells[1] : 0));

  private static final OwnFunction FROM_DAYS =
      OwnFunction.of(
          "from_days",
          DATE,
          List.of(INTEGER),
          1,
          cells -> (Integer) cells[0] < 366 ? null : (int) ((Integer) cells[0] - DAYS_TO_1970));

  private MySqlTimes() {}

  static void addTo(Meanings meanings) {
    addParts(meanings);
    meanings
        .of("NOW, SYSDATE, UTC_TIMESTAMP", MySqlTimes::now)
        .of("CURDATE, UTC_DATE", _ -> MySqlTypes.to(DATE, Term.call("NOW")))
        .of("CURTIME, UTC_TIME", call -> MySqlTypes.to(DataType.TIME, now(call)))
        .of("DATE", call -> MySqlTypes.to(DATE, time(call.taking(1, 1), 0)))
        .of("TIME", call -> MySqlTypes.to(DataType.TIME, MySqlTimeText.CLOCK.on(call.arguments())))
        .of("TIMESTAMP", call -> time(call.taking(1, 1), 0))
        .of("$INTERVAL", call -> interval(call.argument(0), Meanings.literal(call, 1)))
        .of(
            "DATE_ADD, ADDDATE",
            call -> add(call.taking(2, 2).argument(0), asInterval(call.argument(1)), false))
        .of(
            "DATE_SUB, SUBDATE",
            call -> add(call.taking(2, 2).argument(0), asInterval(call.argument(1)), true))
        .of(
            "TIMESTAMPADD",
            call ->
                add(
                    call.taking(3, 3).argument(2),
                    interval(call.argument(1), "1 " + Meanings.literal(call, 0)),
                    false))
        .of(
            "TIMESTAMPDIFF",
            call -> TIMESTAMPDIFF.on(call.taking(3, 3).argument(0), time(call, 1), time(call, 2)))
        .converting("DATEDIFF", x -> MySqlTypes.to(DATE, MySqlTimeText.READ.on(x)))
        .of("DATE_FORMAT", call -> DATE_FORMAT.on(time(call.taking(2, 2), 0), call.argument(1)))
        .of("STR_TO_DATE", MySqlTimes::strToDate)
        .of("WEEK", call -> WEEK.on(Meanings.first(call, MySqlTimeText.READ::on).arguments()))
        .of(
            "YEARWEEK",
            call -> YEARWEEK.on(Meanings.first(call, MySqlTimeText.READ::on).arguments()))
        .of(
            "UNIX_TIMESTAMP",
            call ->
                call.count() == 0
                    ? call
                    : part(
                            BIGINT,
                            time ->
                                time.getYear() < 1970 ? null : time.toEpochSecond(ZoneOffset.UTC))
                        .apply(call))
        .of(
            "FROM_UNIXTIME",
            call -> {
              Term time = FROM_UNIXTIME.on(MySqlTypes.number(call.taking(1, 2).argument(0)));
              return call.count() == 1 ? time : DATE_FORMAT.on(time, call.argument(1));
            })
        .of(
            "CONVERT_TZ",
            call ->
                MySqlTimeText.READ.on(
                    Meanings.first(call, x -> MySqlTypes.text(MySqlTimeText.READ.on(x)))))
        .of(
            "$EXTRACT",
            call -> {
              String unit = Meanings.literal(call, 0).toUpperCase(Locale.ROOT);
              if (!unit.matches(
                  "YEAR|QUARTER|MONTH|WEEK|DAY|HOUR|MINUTE|SECOND|MICROSECOND|YEAR_MONTH")) {
                throw Term.refusal("EXTRACT of " + unit, "");
              }
              return meanings.translate(Term.call(unit, call.argument(1)));
            })
        .own(FROM_DAYS);
  }

  private static void addParts(Meanings meanings) {
    meanings
        .of("YEAR", part(INTEGER, LocalDateTime::getYear))
        .of("QUARTER", part(INTEGER, time -> time.get(IsoFields.QUARTER_OF_YEAR)))
        .of("MONTH", part(INTEGER, LocalDateTime::getMonthValue))
        .of("YEAR_MONTH", part(INTEGER, time -> 100 * time.getYear() + time.getMonthValue()))
        .of("DAY, DAYOFMONTH", part(INTEGER, LocalDateTime::getDayOfMonth))
        .of("DAYOFYEAR", part(INTEGER, LocalDateTime::getDayOfYear))
        .of("DAYOFWEEK", part(INTEGER, time -> time.getDayOfWeek().getValue() % 7 + 1))
        .of("WEEKDAY", part(INTEGER, time -> time.getDayOfWeek().getValue() - 1))
        .of("WEEKOFYEAR", part(INTEGER, time -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)))
        .of("HOUR, MINUTE, SECOND", MySqlTimes::clockPart)
        .of("MICROSECOND", part(INTEGER, time -> time.get(ChronoField.MICRO_OF_SECOND)))
        .of("DAYNAME", part(VARCHAR, Times::dayName))
        .of("MONTHNAME", part(VARCHAR, Times::monthName))
        .of("TO_DAYS", part(BIGINT, time -> time.toLocalDate().toEpochDay() + DAYS_TO_1970))
        .of(
            "LAST_DAY",
            part(
                DATE,
                time -> Times.cell(time.toLocalDate().with(TemporalAdjusters.lastDayOfMonth()))));
  }

  private static Function<Term.Call, Term> part(
      DataType result, Function<LocalDateTime, @Nullable Object> body) {
    return call -> Times.part(result, body).apply(Meanings.each(call, MySqlTimeText.READ::on));
  }

  /** These also take a time of day. */
  private static Term clockPart(Term.Call call) {
    ChronoField field =
        switch (call.name()) {
          case "HOUR" -> ChronoField.HOUR_OF_DAY;
          case "MINUTE" -> ChronoField.MINUTE_OF_HOUR;
          default -> ChronoField.SECOND_OF_MINUTE;
        };
    return part(INTEGER, time -> time.get(field))
        .apply(Meanings.each(call, MySqlTimeText.CLOCK::on));
  }

  /** Drops the fraction of a second beyond so many digits. */
  static Term cut(Term time, int digits) {
    long step = Math.powExact(10L, 3 - Math.clamp(digits, 0, 3));
    return OwnFunction.of(
            "cut_to_" + step,
            TIMESTAMP,
            List.of(TIMESTAMP),
            1,
            cells -> Math.floorDiv((Long) cells[0], step) * step)
        .on(time);
  }

  private static Term now(Term.Call call) {
    if (call.taking(0, 1).count() == 0) {
      return cut(Term.call("NOW"), 0);
    }
    if (call.argument(0) instanceof Term.Exact(BigDecimal digits)) {
      return cut(Term.call("NOW"), digits.intValue());
    }
    throw Term.refusal(call.name() + " with a computed precision", "give a number");
  }

  /** A date stays one if whole days are added, and text stays text. */
  static Term add(Term time, Term interval, boolean subtracts) {
    boolean isWholeDays = Intervals.isWholeDays(interval);
    return Meanings.byTypes(
            isWholeDays ? "as_its_date" : "as_its_time",
            (given, _) -> {
              DataType result =
                  given.equals(DATE) && isWholeDays
                      ? DATE
                      : given.equals(VARCHAR) ? VARCHAR : TIMESTAMP;
              return strict(
                  result,
                  List.of(given, TIMESTAMP),
                  cells -> {
                    if (!(cells[0] instanceof String text)) {
                      return Values.convert(cells[1], TIMESTAMP, result);
                    }
                    LocalDateTime moved = Times.of(cells[1]);
                    return isWholeDays && text.strip().matches("[^ T]{1,10}")
                        ? moved.toLocalDate().toString()
                        : Times.text(moved);
                  });
            })
        .on(time, Intervals.add(MySqlTimeText.READ.on(time), interval, subtracts));
  }

  /** Only seconds have fractions. */
  private static Term interval(Term amount, String unit) {
    return Intervals.of(
        unit.endsWith(" SECOND") ? MySqlTypes.number(amount) : MySqlTypes.integer(amount), unit);
  }

  private static Term asInterval(Term term) {
    return Intervals.is(term) ? term : interval(term, "1 DAY");
  }

  private static Term time(Term.Call call, int position) {
    return MySqlTimeText.READ.on(call.argument(position));
  }

  private static Term strToDate(Term.Call call) {
    if (call.argument(1) instanceof Term.Text(String format)
        && !WHOLE_DATE.matcher(format).lookingAt()) {
      throw Term.refusal("STR_TO_DATE without a year, a month and a day", "add them with CONCAT");
    }
    Term time =
        OwnFunction.of(
                "str_to_date",
                TIMESTAMP,
                List.of(VARCHAR, VARCHAR),
                2,
                cells -> Times.cellOrNull(MySqlFormats.read((String) cells[0], (String) cells[1])))
            .on(call.arguments());
    return call.argument(1) instanceof Term.Text(String format)
            && !format.matches("(?s).*%[HhIklisSfTrp].*")
        ? MySqlTypes.to(DATE, time)
        : time;
  }

  private static TemporalUnit unitOf(String name) {
    return switch (name) {
      case "MICROSECOND" -> ChronoUnit.MICROS;
      case "QUARTER" -> IsoFields.QUARTER_YEARS;
      case "SECOND", "MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "YEAR" ->
          ChronoUnit.valueOf(name + "S");
      default -> throw Term.refusal("the unit " + name, "");
    };
  }
}
