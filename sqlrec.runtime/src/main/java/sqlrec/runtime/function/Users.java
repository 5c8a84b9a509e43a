package sqlrec.runtime.function;

import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.LoggerFactory;

/** Counts the generations that have a Java function's instance, which is closed after the last. */
public final class Users {
  private final Object instance;
  private final AtomicInteger count = new AtomicInteger(1);

  Users(Object instance) {
    this.instance = instance;
  }

  public void join() {
    count.incrementAndGet();
  }

  public void leave() {
    if (count.decrementAndGet() == 0 && instance instanceof AutoCloseable resource) {
      try {
        resource.close();
      } catch (Exception | Error failure) {
        LoggerFactory.getLogger(Users.class)
            .warn("{} did not close cleanly", instance.getClass().getName(), failure);
      }
    }
  }
}
