package sqlrec.testkit.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** An empty server: a container where Docker answers, otherwise a local process on loopback. */
public final class TestServer implements AutoCloseable {
  public static final String LOOPBACK = "127.0.0.1";

  private static final int DOCKER_SECONDS = 3;

  private final String address;
  private final Runnable stop;
  private final @Nullable ServerProcess process;

  /**
   * A server's container.
   *
   * @param readyLines how often it logs that it is ready, which is twice if it first sets itself up
   */
  public record Image(String name, int port, Map<String, String> environment, int readyLines) {}

  /** A server's local process. */
  @FunctionalInterface
  public interface Program {
    /** The commands to run in order, in an empty folder. The last is the server. */
    List<List<String>> commands(Path folder, int port) throws IOException;
  }

  private TestServer(String host, int port, @Nullable ServerProcess process, Runnable stop) {
    this.address = host + ":" + port;
    this.process = process;
    this.stop = stop;
  }

  /** Returns once the log has the text {@code ready}, and fails if there is no way to run it. */
  public static TestServer start(Image image, Program program, String ready) {
    return dockerAnswers() ? Containers.start(image, ready) : start(program, ready);
  }

  /** For a server that needs no container, because it runs on this JDK. */
  public static TestServer start(Program program, String ready) {
    try {
      Path folder = Files.createTempDirectory("sqlrec-server");
      try {
        return run(program, ready, folder);
      } catch (IOException | RuntimeException e) {
        delete(folder);
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("tests need Docker, or the server's program on the PATH", e);
    }
  }

  public static int freePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.ofLiteral(LOOPBACK))) {
      return probe.getLocalPort();
    }
  }

  /** Such as {@code 127.0.0.1:41234}. */
  public String address() {
    return address;
  }

  public int port() {
    return Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
  }

  /** For faults, which only a local server can be given. */
  public ServerProcess process() {
    return requireNonNull(process, "a container has no local process");
  }

  /** Runs work while a local server is {@linkplain ServerProcess#freeze frozen}. */
  public <T> T whilePaused(Supplier<T> work) throws IOException {
    process().freeze();
    try {
      return work.get();
    } finally {
      process().thaw();
    }
  }

  @Override
  public void close() {
    stop.run();
  }

  /** Asks the Docker client, since Testcontainers takes seconds to give up. */
  private static boolean dockerAnswers() {
    try {
      Process docker =
          new ProcessBuilder("docker", "version")
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      boolean answers = ServerProcess.endsWithin(docker, DOCKER_SECONDS) && docker.exitValue() == 0;
      docker.destroyForcibly();
      return answers;
    } catch (IOException notInstalled) {
      return false;
    }
  }

  private static TestServer run(Program program, String ready, Path folder) throws IOException {
    int port = freePort();
    List<List<String>> commands = program.commands(folder, port);
    for (List<String> command : commands.subList(0, commands.size() - 1)) {
      runToEnd(command, folder);
    }
    ServerProcess server = new ServerProcess(commands.getLast(), folder, ready);
    server.start();
    return new TestServer(
        LOOPBACK,
        port,
        server,
        () -> {
          server.stop();
          delete(folder);
        });
  }

  /** Gives the command's output, or throws with it. */
  static String runToEnd(List<String> command, Path folder) throws IOException {
    Process process = launch(command, folder);
    String log = String.join("\n", process.inputReader().readAllLines());
    if (process.onExit().join().exitValue() != 0) {
      throw new IllegalStateException(command + " failed:\n" + log);
    }
    return log;
  }

  static Process launch(List<String> command, Path folder) throws IOException {
    ProcessBuilder process = new ProcessBuilder(command).directory(folder.toFile());
    // The log is read in English.
    process.environment().put("LC_ALL", "C");
    return process.redirectErrorStream(true).start();
  }

  private static void delete(Path folder) {
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A class apart, so that Testcontainers is loaded only where it is used. */
  private static final class Containers {
    static TestServer start(Image image, String ready) {
      GenericContainer<?> container = new GenericContainer<>(image.name());
      container.addExposedPort(image.port());
      image.environment().forEach(container::addEnv);
      container.setWaitStrategy(
          Wait.forLogMessage(".*" + Pattern.quote(ready) + ".*", image.readyLines())
              .withStartupTimeout(Duration.ofSeconds(ServerProcess.START_SECONDS)));
      container.start();
      return new TestServer(
          container.getHost(), container.getMappedPort(image.port()), null, container::stop);
    }
  }
}
