package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.testkit.server.TestServer.LOOPBACK;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** What can be tried of the image and the Compose file with no container engine. */
@Tag("heavy")
class ImageTest {
  private static final Path DISTRIBUTION = Installation.HOME.resolve("distribution");
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  @TempDir Path root;

  @Test
  void theStartCommandServesFromTheInstalledFilesAsAUserWhoIsNotRoot() throws Exception {
    Path home = root.resolve("opt/sqlrec");
    Shell.Outcome installed = Shell.in(root).run(DISTRIBUTION.resolve("install"), home.toString());
    assertThat(installed.exitCode()).as(installed.err()).isZero();
    assertThat(Shell.in(root).run(DISTRIBUTION.resolve("install"), home.toString()).err())
        .contains("is not an empty folder");
    Path data = Files.createDirectories(root.resolve("var/lib/sqlrec"));
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.setPosixFilePermissions(data, PosixFilePermissions.fromString("rwxrwxrwx"));

    Map<String, String> settings = new HashMap<>();
    for (String pair : instruction("ENV").split(" ")) {
      settings.put(pair.split("=")[0], belowRoot(pair.split("=")[1]));
    }
    settings.putAll(Map.of("BIND_ADDRESS", LOOPBACK, "REST_SERVER_PORT", "0"));
    settings.put("JAVA_HOME", jdkOfTheImagesUser().toString());
    Shell container = new Shell(data, settings);
    List<String> start = new ArrayList<>(words("ENTRYPOINT"));
    start.set(0, belowRoot(start.getFirst()));
    start.addAll(words("CMD"));

    try (Server server = new Server(asTheImagesUser(container, start))) {
      assertThat(server.get("/ready").status()).isEqualTo(200);
      server.run("CREATE SQL FUNCTION two;\nRETURN SELECT 1 + 1 AS n;\nCREATE API two WITH two");
      assertThat(server.rows("two", "{}")).isEqualTo("[{\"n\":2}]");
      Shell listening = container.with("REST_SERVER_PORT", "" + server.address().getPort());
      assertThat(asTheImagesUser(listening, words("HEALTHCHECK")).start().waitFor()).isZero();
    }
    assertThat(Files.getAttribute(data.resolve("logs/sqlrec.log"), "unix:uid")).isNotEqualTo(0);
  }

  @Test
  void theComposeFileIsValidAndOpensNoPortToOtherMachines() throws Exception {
    String[] arguments = {
      "--file=" + DISTRIBUTION.resolve("compose/compose.yaml"), "config", "--format=json"
    };
    Path compose = Path.of("docker-compose");
    assertThat(Shell.in(root).run(compose, arguments).err()).contains("choose a password");

    Shell.Outcome outcome = Shell.in(root).with("META_DB_PASSWORD", "x").run(compose, arguments);
    assertThat(outcome.err()).isEmpty();
    JsonNode services = new ObjectMapper().readTree(outcome.out()).get("services");
    assertThat(services.findValues("ports").stream().flatMap(JsonNode::valueStream))
        .isNotEmpty()
        .allMatch(port -> port.path("host_ip").asString().equals(LOOPBACK));
    assertThat(services.at("/sqlrec/environment").propertyNames())
        .isNotEmpty()
        .isSubsetOf(Installation.settings());
    for (String service : List.of("sqlrec", "metastore", "jobmanager", "taskmanager", "gateway")) {
      assertThat(services.get(service).get("volumes").valueStream())
          .filteredOn(volume -> volume.path("source").asString().equals("warehouse"))
          .map(volume -> volume.path("target").asString())
          .containsExactly("/opt/hive/data/warehouse");
    }
    for (JsonNode build : services.findValues("build")) {
      assertThat(Path.of(build.get("context").asString(), build.get("dockerfile").asString()))
          .content()
          .contains(" AS " + build.get("target").asString() + "\n");
    }
  }

  /** A copy, if ours is out of that user's reach, as it is in root's home. */
  private Path jdkOfTheImagesUser() throws IOException, InterruptedException {
    Path ours = Path.of(System.getProperty("java.home"));
    List<String> trial = List.of("test", "-x", ours.resolve("bin/java").toString());
    if (asTheImagesUser(Shell.in(root), trial).start().waitFor() == 0) {
      return ours;
    }
    Path copy = root.resolve("opt/java");
    try (Stream<Path> entries = Files.walk(ours, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : entries.filter(Files::isRegularFile).toList()) {
        Path target = copy.resolve(ours.relativize(file));
        Files.createDirectories(target.getParent());
        Files.copy(file, target);
      }
    }
    return copy;
  }

  /** Only root can become another user, and whoever else runs the test will do as they are. */
  private static ProcessBuilder asTheImagesUser(Shell shell, List<String> command)
      throws IOException {
    ProcessBuilder process = shell.command(Path.of(command.getFirst()));
    process.command().addAll(command.subList(1, command.size()));
    if (IS_ROOT) {
      String[] ids = instruction("USER").split(":");
      process
          .command()
          .addAll(0, List.of("setpriv", "--reuid", ids[0], "--regid", ids[1], "--clear-groups"));
    }
    return process;
  }

  private String belowRoot(String value) {
    return value.startsWith("/") ? root + value : value;
  }

  /** The last one, which is that of the final stage. */
  private static String instruction(String name) throws IOException {
    return Pattern.compile("(?m)^" + name + " (.*)$")
        .matcher(Files.readString(DISTRIBUTION.resolve("Dockerfile")))
        .results()
        .toList()
        .getLast()
        .group(1);
  }

  private static List<String> words(String name) throws IOException {
    String text = instruction(name);
    return List.of(new ObjectMapper().readValue(text.substring(text.indexOf('[')), String[].class));
  }
}
