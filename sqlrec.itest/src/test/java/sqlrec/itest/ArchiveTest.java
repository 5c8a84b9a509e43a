package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.itest.Shell.Outcome;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/**
 * Builds the archive, unpacks it read-only under an awkward name, and runs it through a link, as a
 * user who is not root and has no Java.
 */
@Tag("heavy")
@Timeout(300)
class ArchiveTest {
  private static final Path ENV = Path.of("env");

  @TempDir static Path machine;
  private static Path archive;
  private static Path installation;

  private Path home;

  @BeforeAll
  @Timeout(1200)
  static void buildAndUnpack() throws Exception {
    Shell builder = Shell.in(machine).with("JAVA_HOME", System.getProperty("java.home"));
    archive = Path.of(succeeded(builder.run(Installation.HOME.resolve("bin/package"))).strip());

    Path place = Files.createDirectory(machine.resolve("Ada's apps #1"));
    succeeded(builder.run(Path.of("tar"), "-xzf", archive.toString(), "-C", place.toString()));
    succeeded(builder.run(Path.of("chmod"), "-R", "a+rX,a-w", place.toString()));
    try (Stream<Path> folders = Files.list(place)) {
      installation = folders.findFirst().orElseThrow().toRealPath();
    }

    Path programs = Files.createDirectory(machine.resolve("path"));
    String links =
        "for name in bash dirname grep locale readlink; do ln -s \"$(command -v $name)\" path; done";
    succeeded(builder.run(Path.of("sh"), "-c", links));
    Files.createSymbolicLink(programs.resolve("sqlrec"), installation.resolve("bin/sqlrec"));
    succeeded(builder.run(Path.of("chmod"), "a+rx", ".", "path"));
  }

  @BeforeEach
  void makeHome() throws IOException {
    home = Files.createTempDirectory(machine, "home");
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  @Test
  void theDemoRunsAndKeepsItsLogsInTheUsersHome() throws Exception {
    Outcome outcome = sqlrec("demo");

    assertThat(succeeded(outcome)).containsSubsequence("Page 1", "Two-person tent", "Page 2");
    assertThat(outcome.err()).isEmpty();
    assertThat(Files.getAttribute(home.resolve(".sqlrec/logs/sqlrec.log"), "unix:uid"))
        .isNotEqualTo(0);
  }

  @Test
  void theNameHasTheVersionThatTheProgramPrints() throws Exception {
    String version = succeeded(sqlrec("--version")).strip().split(" ")[1];

    assertThat(archive.getFileName().toString())
        .matches("sqlrec-\\Q" + version + "\\E(-SNAPSHOT)?-[a-z]+-\\w+\\.tar\\.gz");
  }

  @Test
  void theServerRunsOnTheArchivesRuntimeWithItsConsoleAndTools() throws Exception {
    try (Server server = new Server(user().command(ENV, asUser("sqlrec", "server")))) {
      assertThat(server.handle().info().command())
          .contains(installation.resolve("runtime/bin/java").toString());
      server.run("CREATE SQL FUNCTION two;\nRETURN SELECT 1 + 1 AS n;\nCREATE API two WITH two");
      assertThat(server.rows("two", "{}")).isEqualTo("[{\"n\":2}]");
      assertThat(server.get("/ui/static/index.html").body()).contains("app.js");
      assertThat(server.select("SHOW BUNDLES")).noneMatch(row -> row.contains("failed"));

      String jcmd = installation.resolve("runtime/bin/jcmd").toString();
      assertThat(succeeded(user().run(ENV, asUser(jcmd, "" + server.handle().pid(), "JFR.start"))))
          .contains("Started recording");
    }
  }

  @Test
  void aVendorsJarFindsCharsetsLocalesAndTlsInTheRuntime() throws Exception {
    Path deploy = Files.createDirectories(home.resolve(".sqlrec/deploy"));
    Jar.of(
            """
            public class Probe {
              public String evaluate() throws Exception {
                return java.nio.charset.Charset.forName("IBM037")
                    + " " + String.format(Locale.GERMANY, "%,.1f", 1234.5)
                    + " " + javax.net.ssl.SSLContext.getDefault().createSSLEngine().getEnabledProtocols()[0];
              }
            }
            """)
        .writeTo(deploy.resolve("probe.jar"));
    succeeded(Shell.in(home).run(Path.of("chmod"), "-R", "a+rwX", ".sqlrec"));

    try (Server server = new Server(user().command(ENV, asUser("sqlrec", "server")))) {
      server.run("CREATE FUNCTION probe AS 'shop.Probe'");
      assertThat(server.run("SELECT probe()")).contains("IBM037 1.234,5 TLSv1.3");
    }
  }

  @Test
  void theRuntimeHasTheVectorApi() throws Exception {
    String[] query = asUser("sqlrec", "sql", "-e", "SELECT ip(ARRAY[1, 2], ARRAY[3, 4])");
    Shell shell =
        user().with("SQLREC_JAVA_OPTS", "--add-modules=jdk.incubator.vector -Xlog:class+load");

    assertThat(succeeded(shell.run(ENV, query))).contains("SimdDotProducts", " 11.0 ");
  }

  @Test
  void aNewProjectGetsTheKitWithSourcesAndJavadoc() throws Exception {
    succeeded(sqlrec("new", "function", "decay"));

    assertThat(home.resolve("decay/mvnw")).isExecutable();
    for (String artifact : List.of("api", "testkit")) {
      Path kit = home.resolve("decay/kit/sqlrec/sqlrec." + artifact);
      assertThat(entries(kit, "-sources.jar"))
          .anyMatch(name -> name.matches("sqlrec/" + artifact + "/.*\\.java"));
      assertThat(entries(kit, "-javadoc.jar"))
          .anyMatch(name -> name.endsWith("sqlrec/" + artifact + "/package-summary.html"));
    }
  }

  @Test
  void theSbomHasWhatShipsAndNoOtherDependency() {
    JsonNode sbom = new ObjectMapper().readTree(installation.resolve("sbom.cdx.json"));
    List<JsonNode> components = sbom.get("components").valueStream().toList();

    assertThat(components)
        .map(component -> component.get("name").asString())
        .contains("OpenJDK", "sqlrec.api", "lettuce-core", "hadoop-client-api", "flink-sql-parser")
        .contains("react", "netty-transport-native-epoll")
        .doesNotContain("testcontainers", "junit-jupiter", "snappy-java", "esbuild");
    assertThat(components.stream().flatMap(each -> each.get("properties").valueStream()))
        .allSatisfy(
            path -> assertThat(installation.resolve(path.get("value").asString())).exists());
  }

  @Test
  void theNoticesPutCopyleftFirstAndCarryEachLibrarysOwn() {
    assertThat(installation.resolve("LICENSE")).content().contains("Apache License");
    assertThat(installation.resolve("THIRD-PARTY-NOTICES.txt"))
        .content()
        .containsSubsequence("Copyleft", "mariadb-java-client", "All others", "lettuce-core")
        .contains("Apache Calcite", "GNU LESSER GENERAL PUBLIC LICENSE", "Meta Platforms");
  }

  private Outcome sqlrec(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of("sqlrec"));
    command.addAll(List.of(arguments));
    return user().run(ENV, asUser(command.toArray(String[]::new)));
  }

  private Shell user() {
    return new Shell(
        home,
        Map.of(
            "HOME", home.toString(),
            "JAVA_HOME", "/no/java",
            "REST_SERVER_PORT", "0",
            "ENABLE_THRIFT_SERVER", "false",
            "API_TIMEOUT", "600000"));
  }

  /** Arguments for {@code env}. Only root can become another user, and anyone else will do. */
  private static String[] asUser(String... command) {
    List<String> line = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      line.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "env"));
    }
    line.add("PATH=" + machine.resolve("path"));
    line.addAll(List.of(command));
    return line.toArray(String[]::new);
  }

  private static String succeeded(Outcome outcome) {
    assertThat(outcome.exitCode()).as(outcome.err()).isZero();
    return outcome.out();
  }

  private static List<String> entries(Path folder, String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      Path file = files.filter(each -> each.toString().endsWith(suffix)).findFirst().orElseThrow();
      try (JarFile jar = new JarFile(file.toFile())) {
        return jar.stream().map(entry -> entry.getName()).toList();
      }
    }
  }
}
