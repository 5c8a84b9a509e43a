package sqlrec.testkit;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.testcontainers.containers.GenericContainer;

/** An empty Redis: a container where Docker answers, otherwise a local process on loopback. */
public final class RedisServer implements AutoCloseable {
  private static final String IMAGE = "redis:8-alpine";
  private static final int CONTAINER_PORT = 6379;
  private static final int DOCKER_SECONDS = 3;
  private static final int START_SECONDS = 30;

  private final String url;
  private final Runnable stop;

  private RedisServer(String host, int port, Runnable stop) {
    this.url = "redis://" + host + ":" + port + "/0";
    this.stop = stop;
  }

  /** Returns once the server takes connections, and fails if there is no way to run one. */
  public static RedisServer start() {
    try {
      return dockerAnswers() ? Containers.start() : startProcess();
    } catch (IOException e) {
      throw new UncheckedIOException("tests need Docker, or redis-server on the PATH", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while starting Redis", e);
    }
  }

  /** Such as {@code redis://127.0.0.1:41234/0}. */
  public String url() {
    return url;
  }

  @Override
  public void close() {
    stop.run();
  }

  /** Asks the Docker client, since Testcontainers takes seconds to give up. */
  private static boolean dockerAnswers() throws InterruptedException {
    try {
      Process docker =
          new ProcessBuilder("docker", "version")
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      boolean answers = docker.waitFor(DOCKER_SECONDS, TimeUnit.SECONDS) && docker.exitValue() == 0;
      docker.destroyForcibly();
      return answers;
    } catch (IOException notInstalled) {
      return false;
    }
  }

  private static RedisServer startProcess() throws IOException {
    int port;
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      port = probe.getLocalPort();
    }
    Process redis =
        new ProcessBuilder(
                "redis-server",
                "--bind",
                "127.0.0.1",
                "--port",
                Integer.toString(port),
                "--save",
                "",
                "--dbfilename",
                "sqlrec-test-never-saved.rdb")
            .redirectErrorStream(true)
            .start();
    Runnable stop = () -> redis.destroyForcibly().onExit().join();
    CompletableFuture<Boolean> ready = new CompletableFuture<>();
    List<String> log = new CopyOnWriteArrayList<>();
    Thread.ofPlatform().daemon().start(() -> watch(redis, log, ready));
    if (!ready.completeOnTimeout(false, START_SECONDS, TimeUnit.SECONDS).join()) {
      stop.run();
      throw new IllegalStateException("redis-server did not start:\n" + String.join("\n", log));
    }
    return new RedisServer("127.0.0.1", port, stop);
  }

  /** Reads the log to its end, so that the server never waits on a full pipe. */
  private static void watch(Process redis, List<String> log, CompletableFuture<Boolean> ready) {
    try (BufferedReader lines = redis.inputReader()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        log.add(line);
        if (line.contains("Ready to accept connections")) {
          ready.complete(true);
        }
      }
    } catch (IOException e) {
      log.add(e.toString());
    }
    ready.complete(false);
  }

  /** A class apart, so that Testcontainers is loaded only where it is used. */
  private static final class Containers {
    static RedisServer start() {
      GenericContainer<?> container = new GenericContainer<>(IMAGE);
      container.addExposedPort(CONTAINER_PORT);
      container.start();
      return new RedisServer(
          container.getHost(), container.getMappedPort(CONTAINER_PORT), container::stop);
    }
  }
}
