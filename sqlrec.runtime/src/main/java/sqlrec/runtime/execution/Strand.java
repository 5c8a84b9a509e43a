package sqlrec.runtime.execution;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs tasks one at a time on virtual threads: the loop of a request that no network thread owns.
 */
public final class Strand implements Executor {
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger pending = new AtomicInteger();

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    if (pending.getAndIncrement() == 0) {
      Thread.startVirtualThread(this::drain);
    }
  }

  private void drain() {
    try {
      tasks.remove().run();
    } finally {
      if (pending.decrementAndGet() > 0) {
        Thread.startVirtualThread(this::drain);
      }
    }
  }
}
