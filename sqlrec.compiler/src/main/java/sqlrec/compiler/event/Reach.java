package sqlrec.compiler.event;

import sqlrec.parser.event.Ttl;

/**
 * The stored rows that a request of the present time can read.
 *
 * @param whyAll for users, if no TTL holds them all; otherwise empty
 */
public record Reach(Ttl ttl, String whyAll) {
  public static Reach all(String why) {
    return new Reach(Ttl.FOREVER, why);
  }

  public static Reach age(long millis) {
    return of(Math.max(1, millis), 0);
  }

  public static Reach newest(long rows) {
    return of(0, Math.max(1, rows));
  }

  public boolean isAge() {
    return ttl.millis() > 0 && ttl.rows() == 0;
  }

  public boolean isCount() {
    return ttl.rows() > 0 && ttl.millis() == 0;
  }

  public Reach widenedTo(Reach other) {
    return new Reach(ttl.widenedTo(other.ttl), whyAll.isEmpty() ? other.whyAll : whyAll);
  }

  /** With each limit that it has so much further back. */
  public Reach plus(long millis, long rows) {
    return ttl.isForever()
        ? this
        : of(
            ttl.millis() == 0 ? 0 : ttl.millis() + millis, ttl.rows() == 0 ? 0 : ttl.rows() + rows);
  }

  /** A negative limit has overflowed. */
  private static Reach of(long millis, long rows) {
    return millis < 0 || rows < 0 || millis > Integer.MAX_VALUE * 1000L || rows > Integer.MAX_VALUE
        ? all("a bound or a bias is endless")
        : new Reach(new Ttl(millis, rows, false), "");
  }
}
