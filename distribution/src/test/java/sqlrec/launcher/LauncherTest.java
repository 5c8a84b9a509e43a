package sqlrec.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher as a process, on SCR and one small bundle. */
@Timeout(120)
class LauncherTest {
  private static final String FRAMEWORK_BUNDLES =
      "org\\.(apache\\.felix\\.(scr|log)|osgi\\.(service\\.component|util\\.\\w+))-.*";
  private static final String COMPONENT =
      """
      <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.4.0" name="echo">
        <implementation class="sqlrec.launcher.EchoCommand"/>
        <property name="sqlrec.command" value="main"/>
        <service><provide interface="java.util.function.ToIntFunction"/></service>
      </scr:component>
      """;

  private final Map<String, String> environment = new HashMap<>();
  private final List<Process> processes = new ArrayList<>();
  private Path bundles;
  private Path data;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    bundles = Files.createDirectory(folder.resolve("my bundles"));
    data = folder.resolve("my data (2)");
    environment.put("SQLREC_DATA_DIR", data.toString());
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      Path jar = Path.of(entry);
      if (jar.getFileName().toString().matches(FRAMEWORK_BUNDLES)) {
        Files.copy(jar, bundles.resolve(jar.getFileName()));
      }
    }
    writeEchoBundle("org.slf4j");
  }

  @AfterEach
  void endProcesses() throws InterruptedException {
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  void theCommandGetsTheArgumentsAndGivesTheExitCode() throws Exception {
    assertThat(run("sql", "two words")).isEqualTo(new Outcome(7, "[sql, two words]\n", ""));
  }

  @Test
  void aServerLogsToStandardErrorAndToItsFile() throws Exception {
    Outcome outcome = run("server");

    assertThat(outcome.output()).isEqualTo("[server]\n");
    assertThat(outcome.errors()).hasLineCount(1).contains("INFO", "echo is running");
    assertThat(data.resolve("logs/sqlrec.log")).content().isEqualTo(outcome.errors());
  }

  @Test
  void processesRunTogetherAndAKilledOneLeavesItsCacheToTheNext() throws Exception {
    Process first = start("first");
    assertThat(first.inputReader().readLine()).isEqualTo("[first]");
    assertThat(run("second").exitCode()).isEqualTo(7);
    first.destroyForcibly().waitFor();

    assertThat(run("third").exitCode()).isEqualTo(7);
    assertThat(data.resolve("bundle-cache").toFile().list())
        .containsExactlyInAnyOrder("0", "0.lock", "1", "1.lock");
  }

  @Test
  void aBundleThatDoesNotResolveIsNamedWithWhatItLacks() throws Exception {
    writeEchoBundle("com.example.absent");

    assertRefused("bundle sqlrec.echo did not start", "com.example.absent");
  }

  @Test
  void aComponentThatFailsToActivateIsNamedWithItsCause() throws Exception {
    environment.put("ECHO_FAILURE", "the echo is broken");

    Outcome outcome = run();

    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.errors())
        .contains("sqlrec.echo", "the echo is broken", "the command line did not activate")
        .doesNotContain("\tat ");
  }

  @Test
  void aMalformedLogLevelStopsStartUp() throws Exception {
    environment.put("LOG_LEVEL", "loud");

    assertRefused("LOG_LEVEL is 'loud'");
  }

  @Test
  void aDataFolderThatIsAFileStopsStartUp() throws Exception {
    Files.createFile(data);

    assertRefused("SQLREC_DATA_DIR", data.toString());
  }

  private void assertRefused(String... words) throws Exception {
    Outcome outcome = run();
    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.output()).isEmpty();
    assertThat(outcome.errors()).hasLineCount(1).contains(words).doesNotContain("Exception");
  }

  private Outcome run(String... arguments) throws Exception {
    Process process = start(arguments);
    process.getOutputStream().close();
    String errors = process.errorReader().readAllAsString();
    String output = process.inputReader().readAllAsString();
    return new Outcome(process.waitFor(), output, errors);
  }

  private Process start(String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "--sun-misc-unsafe-memory-access=allow",
            "-Dsqlrec.bundles=" + bundles,
            "-cp",
            System.getProperty("java.class.path"),
            Launcher.class.getName());
    builder.command().addAll(List.of(arguments));
    builder.environment().clear();
    builder.environment().putAll(environment);
    processes.add(builder.start());
    return processes.getLast();
  }

  private void writeEchoBundle(String importedPackage) throws IOException {
    String manifest =
        """
        Bundle-ManifestVersion: 2
        Bundle-SymbolicName: sqlrec.echo
        Service-Component: echo.xml
        Import-Package: %s
        """
            .formatted(importedPackage);
    try (var jar = new JarOutputStream(Files.newOutputStream(bundles.resolve("sqlrec.echo.jar")));
        InputStream command = EchoCommand.class.getResourceAsStream("EchoCommand.class")) {
      jar.putNextEntry(new JarEntry("META-INF/MANIFEST.MF"));
      jar.write(manifest.getBytes(UTF_8));
      jar.putNextEntry(new JarEntry("echo.xml"));
      jar.write(COMPONENT.getBytes(UTF_8));
      jar.putNextEntry(new JarEntry("sqlrec/launcher/EchoCommand.class"));
      command.transferTo(jar);
    }
  }

  private record Outcome(int exitCode, String output, String errors) {}
}
