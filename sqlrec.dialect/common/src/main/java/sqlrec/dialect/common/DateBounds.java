package sqlrec.dialect.common;

import static sqlrec.api.table.DataType.DATE;
import static sqlrec.api.table.DataType.TIMESTAMP;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;

/** PostgreSQL and Hive read a string that bounds a date as a date, where we keep its time. */
public final class DateBounds {
  private DateBounds() {}

  public static void addTo(Meanings meanings) {
    meanings
        .of("<, <=, >, >=", DateBounds::ordering)
        .of("BETWEEN ASYMMETRIC", DateBounds::between)
        .of(
            "NOT BETWEEN ASYMMETRIC",
            call -> timeOfDay(call.argument(1)) == null ? call : Term.call("NOT", between(call)));
  }

  private static Term ordering(Term.Call call) {
    return call.with(
        atTimeOf(call.argument(0), call.argument(1)), atTimeOf(call.argument(1), call.argument(0)));
  }

  /** A time of day in the upper bound leaves the same dates in. */
  private static Term between(Term.Call call) {
    Term value = call.argument(0);
    return timeOfDay(call.argument(1)) == null
        ? call
        : Term.call(
            "AND",
            ordering(Term.call(">=", value, call.argument(1))),
            Term.call("<=", value, call.argument(2)));
  }

  /**
   * Beside a date a string loses its time of day. Giving that to the date compares alike, and
   * leaves a condition on a timestamp as it was, for a store to answer.
   */
  private static Term atTimeOf(Term value, Term other) {
    LocalTime time = timeOfDay(other);
    return time == null || value instanceof Term.Text
        ? value
        : Meanings.byType(
                "at_" + time.toNanoOfDay(),
                type ->
                    type.equals(DATE)
                        ? OwnFunction.strict(
                            TIMESTAMP,
                            List.of(DATE),
                            cells ->
                                Times.cell(LocalDate.ofEpochDay((Integer) cells[0]).atTime(time)))
                        : OwnFunction.cast(type))
            .on(value);
  }

  /** Null unless the term is the string of a time after midnight. */
  private static @Nullable LocalTime timeOfDay(Term term) {
    LocalDateTime time =
        term instanceof Term.Text(String text) && text.contains(":") ? Times.parse(text) : null;
    return time == null || time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? null
        : time.toLocalTime();
  }
}
