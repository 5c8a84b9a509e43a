package sqlrec.parser.event;

import java.util.List;
import java.util.Locale;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/**
 * Which rows of a key an index keeps. A limit of 0 is not set, and with neither all rows are kept.
 *
 * @param millis keeps the rows that are at most this old
 * @param rows keeps this many of the newest rows
 * @param needsBoth whether a row must be within both limits, and not just within one
 */
public record Ttl(long millis, long rows, boolean needsBoth) {
  public static final Ttl FOREVER = new Ttl(0, 0, false);

  /**
   * Reads the values of {@code TTL} and {@code TTL_TYPE}. Either may be empty.
   *
   * @throws SqlRecException if they are malformed or do not go together
   */
  public static Ttl parse(String ttl, String type) {
    String[] parts = ttl.replaceAll("[()\\s]", "").split(",", -1);
    String kind = type.toLowerCase(Locale.ROOT);
    if (!List.of("", "absolute", "latest", "absorlat", "absandlat").contains(kind)) {
      throw invalid("TTL_TYPE is absolute, latest, absorlat or absandlat, not `" + type + "`");
    }
    if (parts.length == 1 && (parts[0].isEmpty() || parts[0].equals("0"))) {
      return FOREVER;
    }
    if (kind.equals("absorlat") || kind.equals("absandlat")) {
      if (parts.length != 2) {
        throw invalid("TTL_TYPE=" + kind + " takes a time and a count, as in TTL=(3d, 100)");
      }
      long millis = age(parts[0]);
      long rows = count(parts[1]);
      boolean hasBoth = millis > 0 && rows > 0;
      boolean isOr = kind.equals("absorlat");
      return hasBoth || isOr ? new Ttl(millis, rows, hasBoth && isOr) : FOREVER;
    }
    if (parts.length != 1) {
      throw invalid("a TTL of several values needs TTL_TYPE=absorlat or absandlat");
    }
    return kind.equals("latest")
        ? new Ttl(0, count(parts[0]), false)
        : new Ttl(age(parts[0]), 0, false);
  }

  public boolean isForever() {
    return millis == 0 && rows == 0;
  }

  /** The narrowest TTL of those that can be written, which keeps all that either keeps. */
  public Ttl widenedTo(Ttl other) {
    if (isForever() || other.isForever()) {
      return FOREVER;
    }
    if (needsBoth == other.needsBoth) {
      return new Ttl(Math.max(millis, other.millis), Math.max(rows, other.rows), needsBoth);
    }
    // Either limit alone keeps all that the two keep together.
    Ttl both = needsBoth ? this : other;
    Ttl either = needsBoth ? other : this;
    return either.millis > 0 && (either.rows < both.rows || either.millis >= both.millis)
        ? new Ttl(Math.max(both.millis, either.millis), either.rows, false)
        : new Ttl(either.millis, Math.max(both.rows, either.rows), false);
  }

  /** The value of {@code TTL_TYPE}. */
  public String type() {
    if (millis > 0 && rows > 0) {
      return needsBoth ? "absorlat" : "absandlat";
    }
    return rows > 0 ? "latest" : "absolute";
  }

  /** The value of {@code TTL}. */
  public String limits() {
    if (millis > 0 && rows > 0) {
      return "(" + TimeSpans.text(millis) + ", " + rows + ")";
    }
    return millis > 0 ? TimeSpans.text(millis) : Long.toString(rows);
  }

  private static long age(String text) {
    long millis = text.equals("0") ? 0 : TimeSpans.parse(text);
    if (millis < 0) {
      throw invalid(
          "TTL needs a time such as 30m or 7d, not `"
              + text
              + "`; for a count of rows, add TTL_TYPE=latest");
    }
    return millis;
  }

  private static long count(String text) {
    if (!text.matches("[0-9]{1,18}")) {
      throw invalid("TTL needs a count of rows, not `" + text + "`");
    }
    return Long.parseLong(text);
  }

  private static SqlRecException invalid(String reason) {
    return new SqlRecException(ErrorCode.INVALID, reason);
  }
}
