package sqlrec.connector.fs.time;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.Setting;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.DataType;
import sqlrec.api.table.TypeKind;

/**
 * What a table says about the dates that could mean more than one thing.
 *
 * @param timestampUnit of a TIMESTAMP column, which may have one where a DATE has none
 */
public record TimeOptions(
    @Nullable DateOrder order, @Nullable Unit unit, @Nullable Unit timestampUnit) {
  private static final Setting<Optional<DateOrder>> ORDER =
      choice("date-order", DateOrder.values(), "The order of day, month and year");
  private static final Setting<Optional<Unit>> UNIT =
      choice("time-unit", Unit.values(), "What a number in a DATE or TIMESTAMP column counts");

  public static final Set<String> NAMES = Set.of(ORDER.name(), UNIT.name());

  /** What a number counts, since 1970 unless it is a spreadsheet's. */
  enum Unit {
    SECONDS("1000", 0),
    MILLISECONDS("1", 0),
    MICROSECONDS("0.001", 0),
    NANOSECONDS("0.000001", 0),
    DAYS("86400000", 0),
    SPREADSHEET("86400000", 25_569);

    private final BigDecimal millis;
    private final BigDecimal countAt1970;

    Unit(String millis, int countAt1970) {
      this.millis = new BigDecimal(millis);
      this.countAt1970 = BigDecimal.valueOf(countAt1970);
    }

    /** A fraction of a day is only ever near the time that it stands for, so it is rounded. */
    BigDecimal toEpochMillis(BigDecimal count) {
      return count
          .subtract(countAt1970)
          .multiply(millis)
          .setScale(
              0, this == DAYS || this == SPREADSHEET ? RoundingMode.HALF_UP : RoundingMode.FLOOR);
    }
  }

  public static TimeOptions of(TableDefinition definition) {
    Unit unit = definition.option(UNIT).orElse(null);
    return new TimeOptions(definition.option(ORDER).orElse(null), unit, unit);
  }

  /** With timestamps that count milliseconds unless another unit is stated. */
  public TimeOptions orMilliseconds() {
    return unit != null ? this : new TimeOptions(order, null, Unit.MILLISECONDS);
  }

  @Nullable Unit unitOf(DataType type) {
    return type.kind() == TypeKind.TIMESTAMP ? timestampUnit : unit;
  }

  private static <T extends Enum<T>> Setting<Optional<T>> choice(
      String name, T[] choices, String description) {
    return new Setting<>(
        name,
        "",
        text -> {
          Optional<T> chosen =
              Arrays.stream(choices)
                  .filter(choice -> choice.name().equalsIgnoreCase(text.strip()))
                  .findFirst();
          if (chosen.isEmpty() && !text.isEmpty()) {
            throw new IllegalArgumentException(
                "expected one of " + Arrays.toString(choices).toLowerCase(Locale.ROOT));
          }
          return chosen;
        },
        description);
  }
}
