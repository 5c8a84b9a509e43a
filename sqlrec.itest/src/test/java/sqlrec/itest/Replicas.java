package sqlrec.itest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.Relay;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** Servers that share nothing but one PostgreSQL, which they reach through a relay. */
final class Replicas implements AutoCloseable {
  private final Path folder;
  private final UnaryOperator<Shell> configured;
  private final TestServer postgres = Servers.postgres();
  private final PostgresDatabase database = PostgresDatabase.createIn(postgres);
  private final Relay relay = new Relay(postgres.address());
  private final List<Server> servers = new CopyOnWriteArrayList<>();

  Replicas(Path folder) throws IOException {
    this(folder, plain -> plain);
  }

  /** {@code configured} adds the settings that all replicas have. */
  Replicas(Path folder, UnaryOperator<Shell> configured) throws IOException {
    this.folder = folder;
    this.configured = configured;
  }

  /** The folder and settings of the replica of this name. */
  Shell shell(String name) throws IOException {
    Shell shell = Shell.in(Files.createDirectories(folder.resolve(name)));
    for (Map.Entry<String, String> setting : database.through(relay).settings().entrySet()) {
      shell = shell.with(setting.getKey(), setting.getValue());
    }
    return configured.apply(shell);
  }

  /** A name that has run before gets its data folder back. */
  Server start(String name) {
    try {
      Server server = new Server(shell(name));
      servers.add(server);
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Server> startTogether(String... names) {
    List<CompletableFuture<Server>> starts =
        Arrays.stream(names)
            .map(
                name ->
                    CompletableFuture.supplyAsync(() -> start(name), Thread::startVirtualThread))
            .toList();
    CompletableFuture.allOf(starts.toArray(CompletableFuture[]::new)).join();
    return starts.stream().map(CompletableFuture::join).toList();
  }

  /** Reached directly, whatever has become of the relay. */
  PostgresDatabase database() {
    return database;
  }

  /** Cutting or freezing it takes PostgreSQL from all replicas. */
  Relay relay() {
    return relay;
  }

  @Override
  public void close() throws IOException {
    try (postgres;
        relay) {
      relay.mend();
      servers.forEach(Server::close);
    }
  }
}
