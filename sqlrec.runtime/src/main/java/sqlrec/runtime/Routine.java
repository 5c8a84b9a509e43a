package sqlrec.runtime;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;
import sqlrec.api.SqlRecException;

/** Work that is done over and over, with a pause between, and may block. A failure is logged. */
final class Routine implements AutoCloseable {
  private final ScheduledExecutorService thread;

  Routine(String name, Duration pause, Runnable work, String onFailure) {
    thread =
        Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name(name).factory());
    var _ =
        thread.scheduleWithFixedDelay(
            () -> attempt(work, onFailure),
            pause.toMillis(),
            pause.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    thread.shutdown();
  }

  private void attempt(Runnable work, String onFailure) {
    try {
      work.run();
    } catch (RuntimeException | Error failure) {
      if (!thread.isShutdown()) {
        LoggerFactory.getLogger(Routine.class)
            .error("{}: {}", onFailure, SqlRecException.from(failure).getMessage());
      }
    }
  }
}
