package sqlrec.testkit.server;

import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A test's local server with its children, which can be frozen, killed and started again. */
public final class ServerProcess {
  static final int START_SECONDS = 120;
  private static final int STOP_SECONDS = 5;

  private final List<String> command;
  private final Path folder;
  private final String ready;
  private @Nullable Process process;

  ServerProcess(List<String> command, Path folder, String ready) {
    this.command = command;
    this.folder = folder;
    this.ready = ready;
  }

  /** Returns once it is ready. After a {@link #kill}, it has the same port and files. */
  public void start() throws IOException {
    Process server = TestServer.launch(command, folder);
    process = server;
    CompletableFuture<Boolean> started = new CompletableFuture<>();
    List<String> log = new CopyOnWriteArrayList<>();
    Thread.ofPlatform().daemon().start(() -> watch(server, ready, log, started));
    if (!started.completeOnTimeout(false, START_SECONDS, TimeUnit.SECONDS).join()) {
      stop();
      throw new IllegalStateException("the server did not start:\n" + String.join("\n", log));
    }
  }

  /** Its connections stay open, and nothing answers. */
  public void freeze() throws IOException {
    // The parent goes first, so that it starts no more children.
    TestServer.runToEnd(List.of("sh", "-c", "kill -STOP " + running().pid()), folder);
    signalAll("STOP");
  }

  public void thaw() throws IOException {
    signalAll("CONT");
  }

  /** Ends it as a crash would. */
  public void kill() throws IOException {
    freeze();
    signalAll("KILL");
    running().onExit().join();
  }

  void stop() {
    Process server = running();
    server.toHandle().destroy();
    if (!endsWithin(server, STOP_SECONDS)) {
      server.descendants().forEach(ProcessHandle::destroyForcibly);
      server.destroyForcibly().onExit().join();
    }
  }

  static boolean endsWithin(Process process, int seconds) {
    return process
        .onExit()
        .thenApply(_ -> true)
        .completeOnTimeout(false, seconds, TimeUnit.SECONDS)
        .join();
  }

  private Process running() {
    return requireNonNull(process);
  }

  private void signalAll(String signal) throws IOException {
    String children =
        running().descendants().map(child -> child.pid() + " ").collect(Collectors.joining());
    TestServer.runToEnd(
        List.of("sh", "-c", "kill -" + signal + " " + children + running().pid()), folder);
  }

  /** Reads the log to its end, so that the server never waits on a full pipe. */
  private static void watch(
      Process server, String ready, List<String> log, CompletableFuture<Boolean> started) {
    try (BufferedReader lines = server.inputReader()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!started.isDone()) {
          log.add(line);
          if (line.contains(ready)) {
            started.complete(true);
          }
        }
      }
    } catch (IOException e) {
      log.add(e.toString());
    }
    started.complete(false);
  }
}
