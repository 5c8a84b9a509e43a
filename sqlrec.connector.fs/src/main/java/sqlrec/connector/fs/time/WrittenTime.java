package sqlrec.connector.fs.time;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date or time as people write it, taken apart but not yet put in order. Every method throws
 * {@link DateTimeException} for what is no date.
 *
 * @param numbers the date's numbers as written: three, two beside a month's name, or none
 */
record WrittenTime(
    List<String> numbers, @Nullable Month month, @Nullable LocalTime clock, ZoneOffset offset) {
  private static final Pattern CLOCK =
      Pattern.compile(
          """
          (?:^|[\\s,]+(?:AT\\s+)?|(?<=\\d)T)
          (?<hour>\\d{1,2}) (?::(?<minute>\\d\\d) (?::(?<second>\\d\\d) (?:[.,](?<fraction>\\d{1,9}))?)?|(?=\\s*[AP]\\.?M\\b))
          (?:\\s*(?<half>[AP])\\.?M\\.?)?
          (?:\\s*(?:Z|UTC|GMT))?
          (?:\\s*(?<sign>[+-])(?<hours>\\d{1,2}?)(?::?(?<minutes>\\d\\d))?)?
          (?=\\s|$)""",
          Pattern.COMMENTS);
  private static final Pattern COMPACT =
      Pattern.compile(
          "((?:19|20)\\d\\d)(0[1-9]|1[0-2])([0-3]\\d)(?:T?([0-2]\\d)([0-5]\\d)([0-5]\\d)Z?)?");
  private static final Pattern BETWEEN_PARTS =
      Pattern.compile("[\\s,./\\-年月日]+|(?<=[A-Z]{3})(?=\\d)|(?<=\\d)(?=[A-Z]{3})");
  private static final Pattern NUMBER = Pattern.compile("(\\d{1,2}|\\d{4})(?:ST|ND|RD|TH)?");

  /** As in POSIX, 69 is 1969 and 68 is 2068. */
  private static final int FIRST_SHORT_YEAR = 1969;

  static boolean isCompact(String text) {
    return COMPACT.matcher(text).matches();
  }

  static WrittenTime of(String written) {
    String text = written.toUpperCase(Locale.ROOT).replace('\u00A0', ' ').replace('\u202F', ' ');
    Matcher compact = COMPACT.matcher(text);
    if (compact.matches()) {
      text = compact.replaceFirst(compact.group(4) == null ? "$1-$2-$3" : "$1-$2-$3 $4:$5:$6");
    }
    Matcher time = CLOCK.matcher(text);
    boolean hasClock = time.find();
    String date = hasClock ? text.substring(0, time.start()) + text.substring(time.end()) : text;
    List<String> numbers = new ArrayList<>();
    Month month = null;
    for (String part : BETWEEN_PARTS.split(date)) {
      Matcher number = NUMBER.matcher(part);
      if (number.matches()) {
        numbers.add(number.group(1));
      } else if (month == null && named(Month.values(), part) != null) {
        month = named(Month.values(), part);
      } else if (!part.isEmpty() && !part.equals("OF") && named(DayOfWeek.values(), part) == null) {
        throw new DateTimeException(part);
      }
    }
    return new WrittenTime(
        numbers, month, hasClock ? clock(time) : null, hasClock ? offset(time) : ZoneOffset.UTC);
  }

  boolean isClockAlone() {
    return clock != null && numbers.isEmpty() && month == null && offset.equals(ZoneOffset.UTC);
  }

  /** Whether the year has two digits, and so could stand anywhere. */
  boolean hasShortYear() {
    if (numbers.size() != (month == null ? 3 : 2)) {
      throw new DateTimeException("a part is missing, or one is too many");
    }
    return numbers.getFirst().length() < 4 && numbers.getLast().length() < 4;
  }

  /** Whether the first two numbers are day and month, in either order. */
  boolean needsOrder() {
    return month == null && numbers.getFirst().length() < 4;
  }

  /** The only order in which the first two numbers are a day and a month, if there is one. */
  @Nullable DateOrder evidentOrder() {
    if (number(0) > 12 && number(1) > 12) {
      throw new DateTimeException("neither number is a month");
    }
    return number(0) > 12 ? DateOrder.DMY : number(1) > 12 ? DateOrder.MDY : null;
  }

  boolean isAlikeInBothOrders() {
    return number(0) == number(1);
  }

  /** The order counts only where a month's name or a year of four digits leaves it open. */
  LocalDate date(DateOrder order) {
    int last = numbers.size() - 1;
    if (numbers.getFirst().length() == 4 || (hasShortYear() && order == DateOrder.YMD)) {
      return LocalDate.of(year(0), month == null ? Month.of(number(1)) : month, number(last));
    }
    if (month != null) {
      return LocalDate.of(year(last), month, number(0));
    }
    int day = order == DateOrder.MDY ? 1 : 0;
    return LocalDate.of(year(last), number(1 - day), number(day));
  }

  private int year(int index) {
    return switch (numbers.get(index).length()) {
      case 4 -> number(index);
      case 2 -> FIRST_SHORT_YEAR + Math.floorMod(number(index) - FIRST_SHORT_YEAR, 100);
      default -> throw new DateTimeException("a year has two digits or four");
    };
  }

  private int number(int index) {
    return Integer.parseInt(numbers.get(index));
  }

  private static LocalTime clock(Matcher time) {
    int hour = digits(time, "hour");
    if (time.group("half") != null) {
      if (hour > 12) {
        throw new DateTimeException("the hour is past 12");
      }
      hour = hour % 12 + (time.group("half").equals("P") ? 12 : 0);
    }
    String fraction = time.group("fraction");
    int nanos = fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9));
    return LocalTime.of(hour, digits(time, "minute"), digits(time, "second"), nanos);
  }

  private static ZoneOffset offset(Matcher time) {
    int sign = "-".equals(time.group("sign")) ? -1 : 1;
    return ZoneOffset.ofHoursMinutes(sign * digits(time, "hours"), sign * digits(time, "minutes"));
  }

  private static int digits(Matcher time, String group) {
    return time.group(group) == null ? 0 : Integer.parseInt(time.group(group));
  }

  /** The month or weekday whose English name starts with these three or more letters. */
  private static <T extends Enum<T>> @Nullable T named(T[] names, String word) {
    for (T name : names) {
      if (word.length() >= 3 && name.name().startsWith(word)) {
        return name;
      }
    }
    return null;
  }
}
