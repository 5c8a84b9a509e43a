package sqlrec.parser.event;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as SQL spells them, such as {@code 10s} and {@code 3d}. */
public final class TimeSpans {
  private static final Pattern SPAN = Pattern.compile("(?i)([0-9]{1,18}) ?(ms|s|m|min|h|d)");
  private static final List<String> UNITS = List.of("d", "h", "m", "s", "ms");
  private static final List<Long> MILLIS = List.of(86_400_000L, 3_600_000L, 60_000L, 1000L, 1L);

  private TimeSpans() {}

  /** The milliseconds, or -1 if the text is no span or too long a one. */
  public static long parse(String text) {
    Matcher span = SPAN.matcher(text.strip());
    if (!span.matches()) {
      return -1;
    }
    long unit =
        MILLIS.get(UNITS.indexOf(span.group(2).toLowerCase(Locale.ROOT).replace("min", "m")));
    long count = Long.parseLong(span.group(1));
    return count > Long.MAX_VALUE / 4 / unit ? -1 : count * unit;
  }

  /** In the largest unit that divides it. */
  public static String text(long millis) {
    int unit = 0;
    while (millis % MILLIS.get(unit) != 0) {
      unit++;
    }
    return millis / MILLIS.get(unit) + UNITS.get(unit);
  }
}
