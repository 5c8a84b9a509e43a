package sqlrec.testkit.server;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static sqlrec.testkit.server.TestServer.LOOPBACK;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import sqlrec.testkit.Eventually;

/**
 * Flink's SQL Gateway with its HiveServer2 endpoint, and a MiniCluster. They run from the jars in
 * {@code FLINK_LIBS}, on the JDK 17 in {@code FLINK_JAVA_HOME}. It takes four sessions at a time.
 */
public final class FlinkGateway implements AutoCloseable {
  private static final String PROGRAM = "FlinkWithGateway.java";
  private static final String LOADER = "UrlSystemLoader";

  private final TestServer server;
  private final Path stopFile;

  private FlinkGateway(TestServer server, Path folder) {
    this.server = server;
    this.stopFile = folder.resolve("stopped");
  }

  /** The jars are added as if to Flink's {@code lib} folder. */
  public static FlinkGateway start(String metastoreUri, List<Path> jars) {
    AtomicReference<Path> home = new AtomicReference<>();
    TestServer server =
        TestServer.start(
            (folder, port) -> {
              home.set(folder);
              return List.of(command(folder, port, metastoreUri, jars));
            },
            "The gateway has started");
    return new FlinkGateway(server, requireNonNull(home.get()));
  }

  public int port() {
    return server.port();
  }

  /** Stops the gateway, which loses its sessions. The cluster and its jobs go on. */
  public void stopGateway() throws IOException {
    Files.createFile(stopFile);
    awaitListening(false);
  }

  /** Starts a new gateway on the same port. */
  public void startGateway() throws IOException {
    Files.delete(stopFile);
    awaitListening(true);
  }

  @Override
  public void close() {
    server.close();
  }

  private void awaitListening(boolean wanted) {
    Eventually.passes(
        () -> {
          if (isListening() != wanted) {
            throw new IllegalStateException(
                "the gateway has not " + (wanted ? "started" : "stopped"));
          }
        });
  }

  private boolean isListening() {
    try (Socket _ = new Socket(InetAddress.ofLiteral(LOOPBACK), port())) {
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  private static List<String> command(Path folder, int port, String metastoreUri, List<Path> jars)
      throws IOException {
    copy(PROGRAM, folder);
    Path loader = compileLoader(folder);
    Files.writeString(
        folder.resolve("hive-site.xml"),
        """
        <configuration>
          <property><name>hive.metastore.uris</name><value>%s</value></property>
        </configuration>
        """
            .formatted(metastoreUri));
    List<String> command = new ArrayList<>();
    command.add(fromEnvironment("FLINK_JAVA_HOME").resolve("bin/java").toString());
    command.addAll(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.add("-Djava.io.tmpdir=" + folder);
    command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
    Stream.of("lang", "io", "net", "nio", "text", "time", "util", "util.concurrent.atomic")
        .forEach(name -> command.add("--add-opens=java.base/java." + name + "=ALL-UNNAMED"));
    command.add("-Djava.system.class.loader=" + LOADER);
    command.addAll(List.of("-cp", loader + File.pathSeparator + classPath(jars)));
    command.addAll(List.of(PROGRAM, Integer.toString(port)));
    return command;
  }

  private static Path compileLoader(Path folder) throws IOException {
    Path classes = Files.createDirectories(folder.resolve("loader"));
    String source = copy(LOADER + ".java", classes).toString();
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    if (javac.run(System.out, System.err, "--release", "17", "-proc:none", source) != 0) {
      throw new IOException("cannot compile " + source);
    }
    return classes;
  }

  private static Path copy(String resource, Path folder) throws IOException {
    try (InputStream text = FlinkGateway.class.getResourceAsStream(resource)) {
      Files.copy(requireNonNull(text), folder.resolve(resource));
    }
    return folder.resolve(resource);
  }

  /** Hive's jar comes last, since it holds old copies of libraries that Flink uses. */
  private static String classPath(List<Path> added) throws IOException {
    try (Stream<Path> libraries = Files.list(fromEnvironment("FLINK_LIBS"))) {
      return Stream.concat(added.stream(), libraries.sorted())
          .map(jar -> jar.toAbsolutePath().toString())
          .sorted(Comparator.comparing(jar -> jar.contains("hive-exec")))
          .collect(joining(File.pathSeparator));
    }
  }

  private static Path fromEnvironment(String name) {
    return Path.of(requireNonNull(System.getenv(name), "run bin/test --all, which sets " + name));
  }
}
