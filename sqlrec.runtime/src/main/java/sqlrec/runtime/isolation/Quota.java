package sqlrec.runtime.isolation;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import sqlrec.api.ErrorCode;
import sqlrec.api.Setting;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;

/** Bounds the work under way for each name, so that one that hangs leaves room for the others. */
public final class Quota {
  private final Map<String, Semaphore> places = new ConcurrentHashMap<>();
  private final Setting<Integer> setting;
  private final int limit;
  private final String work;

  /** {@code work} is a plural, such as "requests". */
  public Quota(Settings settings, Setting<Integer> setting, String work) {
    this.setting = setting;
    this.limit = settings.get(setting);
    this.work = work;
  }

  /**
   * Takes a place, which the caller releases when the work ends.
   *
   * @throws SqlRecException with {@link ErrorCode#OVERLOADED} if none is free
   */
  public Semaphore enter(String name) {
    Semaphore free = places.get(name);
    if (free == null) {
      free = places.computeIfAbsent(name, _ -> new Semaphore(limit));
    }
    if (!free.tryAcquire()) {
      throw new SqlRecException(
          ErrorCode.OVERLOADED,
          "`%s` has %d %s under way (%s); try again".formatted(name, limit, work, setting.name()));
    }
    return free;
  }

  /** Whether work may idle in its place: the last quarter is kept for work that can go on. */
  public boolean hasRoomToWait(Semaphore free) {
    return free.availablePermits() >= limit / 4;
  }
}
