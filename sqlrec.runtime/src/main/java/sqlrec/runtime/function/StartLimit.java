package sqlrec.runtime.function;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** Keeps an extension's start-up code, which may throw anything or hang, from stopping a change. */
public record StartLimit(Duration limit) {
  /** Runs the work on a thread of its own, which takes any thread-locals to the grave. */
  public <T extends @Nullable Object> T call(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = Thread.ofPlatform().daemon().name("sqlrec-extension-start").start(task);
    try {
      return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException failure) {
      throw Faults.explain(requireNonNull(failure.getCause()));
    } catch (TimeoutException late) {
      String place = Faults.place(thread.getStackTrace());
      task.cancel(true);
      throw new SqlRecException(
          ErrorCode.TIMEOUT,
          "it hangs"
              + place
              + ", and has not started within "
              + limit.toSeconds()
              + " s (BUNDLE_START_SECONDS)",
          late);
    } catch (InterruptedException interrupted) {
      task.cancel(true);
      Thread.currentThread().interrupt();
      throw new SqlRecException(ErrorCode.CANCELLED, "the change was cancelled", interrupted);
    }
  }
}
