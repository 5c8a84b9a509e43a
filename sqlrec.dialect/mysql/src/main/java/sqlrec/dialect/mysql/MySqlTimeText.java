package sqlrec.dialect.mysql;

import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.dialect.common.Times;

/** The spellings that MySQL reads as a time. */
final class MySqlTimeText {
  /** A DATE, a TIMESTAMP, or text or a number that spells one, as a TIMESTAMP; otherwise NULL. */
  static final OwnFunction READ = Times.lenient("datetime", MySqlTimeText::respelled);

  /** A time, or the text of a time of day, as a TIMESTAMP. */
  static final OwnFunction CLOCK =
      OwnFunction.of(
          "clock",
          TIMESTAMP,
          List.of(VARCHAR),
          1,
          cells -> Times.cellOrNull(clock((String) cells[0])));

  /** Any sign parts the fields, and a zone or words after them are passed over. */
  private static final Pattern PARTED =
      Pattern.compile(
          "(?s)(\\d{4}|\\d\\d)\\p{Punct}(\\d\\d?)\\p{Punct}(\\d\\d?)"
              + "(?:[ T]++(\\d\\d?)(?:\\p{Punct}(\\d\\d?)(?:\\p{Punct}(\\d\\d?)(\\.\\d{1,9})?)?)?)?+"
              + "(?:[-+\\s\\p{Alpha}].*)?");

  private static final Pattern PACKED =
      Pattern.compile("(\\d\\d)(\\d\\d)(\\d\\d)(?:(\\d\\d)(\\d\\d)(\\d\\d)(\\.\\d{1,9})?)?");
  private static final Pattern TIME_OF_DAY = Pattern.compile("([01]?\\d|2[0-3]):.*");
  private static final Pattern DURATION = Pattern.compile("-?(\\d{1,7}|(\\d+ )?\\d+:.*)");

  private MySqlTimeText() {}

  private static String respelled(String text) {
    Matcher parts = PARTED.matcher(text.strip());
    if (!parts.matches() && !parts.usePattern(PACKED).matches()) {
      return text;
    }
    String year = parts.group(1);
    String century = year.length() == 4 ? "" : year.compareTo("70") < 0 ? "20" : "19";
    return century
        + year
        + "-"
        + parts.group(2)
        + "-"
        + parts.group(3)
        + " "
        + Objects.requireNonNullElse(parts.group(4), "0")
        + ":"
        + Objects.requireNonNullElse(parts.group(5), "0")
        + ":"
        + Objects.requireNonNullElse(parts.group(6), "0")
        + Objects.requireNonNullElse(parts.group(7), "");
  }

  private static @Nullable LocalDateTime clock(String text) {
    if (TIME_OF_DAY.matcher(text).matches()) {
      return Times.parse("1970-01-01 " + text);
    }
    if (DURATION.matcher(text).matches()) {
      throw Term.refusal("a time of day without colons, or outside 0 to 24 hours,", "");
    }
    return Times.parse(respelled(text));
  }
}
