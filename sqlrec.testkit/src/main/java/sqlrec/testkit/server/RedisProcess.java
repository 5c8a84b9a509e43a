package sqlrec.testkit.server;

import static sqlrec.testkit.server.Servers.PASSWORD;
import static sqlrec.testkit.server.TestServer.LOOPBACK;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.testkit.Eventually;

/**
 * A local {@code redis-server} that asks for {@link Servers#PASSWORD}. With a certificate it speaks
 * only TLS, and asks clients for that same certificate.
 */
public final class RedisProcess implements AutoCloseable {
  public static final String SENTINEL_PASSWORD = "only-for-sentinels";

  private final TestServer server;
  private final @Nullable Certificate certificate;
  private final String password;
  private boolean isClosed;

  private RedisProcess(@Nullable Certificate certificate, boolean isSentinel, String... settings) {
    this.certificate = certificate;
    this.password = isSentinel ? SENTINEL_PASSWORD : PASSWORD;
    String common =
        "bind %s\nrequirepass %s\n%s\n".formatted(LOOPBACK, password, String.join("\n", settings));
    this.server =
        TestServer.start(
            (folder, port) -> {
              Files.writeString(
                  folder.resolve("redis.conf"), common + listening(certificate, port));
              return List.of(
                  isSentinel
                      ? List.of("redis-server", "redis.conf", "--sentinel")
                      : List.of(
                          "redis-server",
                          "redis.conf",
                          "--save",
                          "",
                          "--masterauth",
                          PASSWORD,
                          "--repl-diskless-sync-delay",
                          "0"));
            },
            isSentinel ? "+monitor master" : "Ready to accept connections");
  }

  /** Each setting is a line of {@code redis.conf}. */
  public static RedisProcess start(@Nullable Certificate certificate, String... settings) {
    return new RedisProcess(certificate, false, settings);
  }

  /** A Sentinel that knows this server by a name, and decides alone on a failover. */
  public RedisProcess startSentinel(String name) {
    return new RedisProcess(
        certificate,
        true,
        "sentinel monitor %s %s %d 1".formatted(name, LOOPBACK, port()),
        "sentinel auth-pass " + name + " " + PASSWORD);
  }

  /** Returns once it has caught up with this server. */
  public RedisProcess startReplica() {
    RedisProcess replica = start(certificate, "replicaof " + LOOPBACK + " " + port());
    replica.await("master_link_status:up", "INFO replication");
    return replica;
  }

  public String address() {
    return server.address();
  }

  public ServerProcess process() {
    return server.process();
  }

  public int port() {
    return server.port();
  }

  /** Runs a command, whose words are split at spaces, with {@code redis-cli}. */
  public String call(String command) {
    List<String> line =
        new ArrayList<>(
            List.of(
                "redis-cli",
                "-h",
                LOOPBACK,
                "-p",
                "" + port(),
                "-a",
                password,
                "--no-auth-warning"));
    if (certificate != null) {
      String file = certificate.file().toString();
      line.addAll(
          List.of(
              "--tls",
              "--cacert",
              file,
              "--cert",
              file,
              "--key",
              certificate.keyFile().toString()));
    }
    line.addAll(List.of(command.split(" ", -1)));
    try {
      return TestServer.runToEnd(line, Path.of(".")).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Repeats a command until its answer has this text. */
  public void await(String text, String command) {
    Eventually.passes(
        () -> {
          String answer = call(command);
          if (!answer.contains(text)) {
            throw new IllegalStateException(command + " does not give " + text + ":\n" + answer);
          }
        });
  }

  /** It may be called again, so that a test can stop a server early. */
  @Override
  public void close() {
    if (!isClosed) {
      isClosed = true;
      server.close();
    }
  }

  private static String listening(@Nullable Certificate certificate, int port) {
    return certificate == null
        ? "port " + port
        : """
          port 0
          tls-port %d
          tls-cert-file "%2$s"
          tls-ca-cert-file "%2$s"
          tls-key-file "%3$s"
          tls-replication yes
          tls-cluster yes
          """
            .formatted(port, certificate.file(), certificate.keyFile());
  }
}
