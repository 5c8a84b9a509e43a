package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class CommandTest {
  @Test
  void theScriptRunsSqlThroughALinkWithTheSettingsOfItsFile(@TempDir Path folder) throws Exception {
    Path link =
        Files.createSymbolicLink(folder.resolve("sqlrec"), Installation.HOME.resolve("bin/sqlrec"));
    Files.writeString(folder.resolve("settings.sh"), "SQLREC_DATA_DIR=\"$PWD/my data\"\n");
    ProcessBuilder command =
        new ProcessBuilder(link.toString(), "sql", "-e", "SELECT 6 * 7 AS answer")
            .directory(folder.toFile())
            .redirectError(folder.resolve("errors").toFile());
    command.environment().put("SQLREC_ENV_CONF", folder.resolve("settings.sh").toString());
    command.environment().put("SQLREC_SKIP_BUILD", "true");

    Process process = command.start();
    String output = process.inputReader().readAllAsString();
    int exitCode = process.waitFor();
    Files.delete(link);

    assertThat(folder.resolve("errors")).content().isEmpty();
    assertThat(exitCode).isZero();
    assertThat(output).contains("answer", "42");
    assertThat(folder.resolve("my data/logs/sqlrec.log")).exists();
  }
}
