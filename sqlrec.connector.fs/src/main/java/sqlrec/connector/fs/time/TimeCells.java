package sqlrec.connector.fs.time;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TypeKind;
import sqlrec.api.table.Values;

/**
 * Reads the dates and times of one file, however they are spelled, and refuses those that could
 * mean more than one thing. All dates of a column have day and month in the same order.
 */
public final class TimeCells {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?\\d{1,30}(\\.\\d{0,30})?([eE][+-]?\\d\\d?)?");
  private static final Pattern FAR_YEAR = Pattern.compile("[+-]\\d{4,}-.*");
  private static final BigDecimal MILLIS_AT_2100 = BigDecimal.valueOf(4_102_444_800_000L);

  private final TimeOptions options;
  private final Schema schema;
  private final @Nullable DateOrder[] orders;

  /** Null while this reading only looks for the orders. */
  private final @Nullable LookAhead lookAhead;

  /** Finds a column's order in the rest of the file. */
  @FunctionalInterface
  public interface LookAhead {
    @Nullable DateOrder orderOf(int column);
  }

  public TimeCells(TimeOptions options, Schema schema, @Nullable LookAhead lookAhead) {
    this.options = options;
    this.schema = schema;
    this.lookAhead = lookAhead;
    this.orders = new DateOrder[schema.size()];
  }

  /** For a reading whose rows are not kept, and that lets ambiguous dates pass. */
  public static TimeCells surveying(TimeOptions options, Schema schema) {
    return new TimeCells(options, schema, null);
  }

  static boolean isTime(DataType type) {
    TypeKind kind = type.kind();
    return kind == TypeKind.DATE || kind == TypeKind.TIME || kind == TypeKind.TIMESTAMP;
  }

  public boolean holds(int column) {
    return isTime(schema.type(column));
  }

  /** The order that the column's dates have shown so far. */
  public @Nullable DateOrder orderOf(int column) {
    return orders[column];
  }

  public boolean hasUnit() {
    return options.unit() != null;
  }

  /** Whether the text is a number that neither an option nor its own digits explain. */
  public boolean lacksUnit(int column, String text) {
    return NUMBER.matcher(text.strip()).matches()
        && (schema.type(column).kind() == TypeKind.TIME
            || (options.unitOf(schema.type(column)) == null
                && !WrittenTime.isCompact(text.strip())));
  }

  public @Nullable Object parse(int column, String written) {
    String text = written.strip();
    DataType type = schema.type(column);
    if (text.isEmpty()) {
      return null;
    }
    if (lacksUnit(column, text)) {
      throw refusal(
          text,
          "is a number in an unknown unit; "
              + (type.kind() == TypeKind.TIME
                  ? "write it as in 23:59:00"
                  : "set 'time-unit' to 'seconds', 'milliseconds', 'microseconds', 'nanoseconds', 'days' or 'spreadsheet'"));
    }
    TimeOptions.Unit unit = options.unitOf(type);
    if (unit != null && NUMBER.matcher(text).matches()) {
      BigDecimal millis = unit.toEpochMillis(new BigDecimal(text));
      if (!spellsDate(text, type, millis)) {
        return Values.convert(Values.convert(millis, DataType.TIMESTAMP), DataType.TIMESTAMP, type);
      }
    }
    if (FAR_YEAR.matcher(text).matches()) {
      return Values.convert(text, type);
    }
    try {
      return cell(column, text, WrittenTime.of(text));
    } catch (DateTimeException e) {
      throw refusal(
          text,
          "is not a "
              + type
              + (options.order() == null ? "" : " with 'date-order' = " + quoted(options.order()))
              + "; write it as in "
              + (type.kind() == TypeKind.TIME ? "23:59:00" : "2024-12-31 23:59:00 +01:00"));
    }
  }

  /**
   * The unit is one for the table, and may be meant for another column. A timestamp that counts
   * from 0 does pass through numbers like 20241231.
   */
  private static boolean spellsDate(String number, DataType type, BigDecimal countedMillis) {
    return WrittenTime.isCompact(number)
        && (type.kind() == TypeKind.DATE || countedMillis.compareTo(MILLIS_AT_2100) >= 0);
  }

  private Object cell(int column, String text, WrittenTime time) {
    TypeKind kind = schema.type(column).kind();
    if (kind == TypeKind.TIME) {
      if (!time.isClockAlone()) {
        throw new DateTimeException("it is more than a time of day");
      }
      return requireNonNull(time.clock()).get(ChronoField.MILLI_OF_DAY);
    }
    LocalDate date = time.date(order(column, text, time));
    if (kind == TypeKind.DATE) {
      return Math.toIntExact(date.toEpochDay());
    }
    return date.atTime(requireNonNullElse(time.clock(), LocalTime.MIDNIGHT))
        .toInstant(time.offset())
        .toEpochMilli();
  }

  private DateOrder order(int column, String text, WrittenTime time) {
    DateOrder stated = options.order();
    if (time.hasShortYear()) {
      if (stated == null) {
        throw refusal(
            text, "has no year of four digits; set 'date-order' to 'dmy', 'mdy' or 'ymd'");
      }
      return stated;
    }
    if (!time.needsOrder()) {
      return DateOrder.YMD;
    }
    if (stated != null && stated != DateOrder.YMD) {
      return stated;
    }
    DateOrder evident = time.evidentOrder();
    if (orders[column] == null) {
      if (evident == null && (lookAhead == null || time.isAlikeInBothOrders())) {
        return DateOrder.DMY;
      }
      orders[column] = evident != null ? evident : requireNonNull(lookAhead).orderOf(column);
    }
    DateOrder found = orders[column];
    if (found == null) {
      throw refusal(
          text, "may have the day or the month first; set 'date-order' to 'dmy' or 'mdy'");
    }
    if (evident != null && evident != found) {
      throw refusal(
          text,
          "is in the order "
              + quoted(evident)
              + ", but other dates of this column are "
              + quoted(found)
              + "; write them all one way");
    }
    return found;
  }

  private static String quoted(DateOrder order) {
    return "'" + order.name().toLowerCase(Locale.ROOT) + "'";
  }

  private static SqlRecException refusal(String text, String reason) {
    String shown = text.length() > 80 ? text.substring(0, 80) + "..." : text;
    return new SqlRecException(ErrorCode.BAD_VALUE, "'" + shown + "' " + reason);
  }
}
