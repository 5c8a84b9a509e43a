package sqlrec.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SettingsManualTest {
  private static final Path PAGE = Path.of("../docs/settings.md");

  @Test
  void theManualsTableIsTheOneThatTheSettingsGenerate() throws IOException {
    String page = Files.readString(PAGE);
    String table =
        Settings.BUILT_IN.stream()
            .map(
                setting ->
                    "| `"
                        + setting.name()
                        + "` | "
                        + fallback(setting)
                        + " | "
                        + setting.description()
                        + " |\n")
            .collect(joining("", "\n\n| Setting | Default | Meaning |\n|---|---|---|\n", "\n"));
    String current =
        page.substring(0, page.indexOf("-->") + "-->".length())
            + table
            + page.substring(page.indexOf("<!-- End"));
    if (System.getenv("UPDATE_MANUAL") != null) {
      Files.writeString(PAGE, current);
    }

    assertThat(Files.readString(PAGE))
        .as("run UPDATE_MANUAL=1 bin/test sqlrec.api")
        .isEqualTo(current);
  }

  private static String fallback(Setting<?> setting) {
    if (setting.equals(Settings.DATA_DIR)) {
      return "`~/" + Path.of(setting.fallback()).getFileName() + "`";
    }
    return setting.fallback().isEmpty() ? "none" : "`" + setting.fallback() + "`";
  }
}
