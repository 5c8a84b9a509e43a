package sqlrec.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types at {@code sqlrec sql} in a real pseudo-terminal, which Python's {@code pty} provides. */
@Tag("heavy")
class PromptTest extends BundleFixture {
  /** A background job inherits an ignored SIGINT, which would switch Ctrl-C off. */
  private static final String PTY =
      "import os, pty, signal, sys; signal.signal(signal.SIGINT, signal.SIG_DFL);"
          + " sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

  private static final String PROMPT = "sqlrec> ";
  private static final String CTRL_C = "\3";
  private static final String CTRL_D = "\4";
  private static final String UP = "\033OA";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aConversation(boolean isRemote, @TempDir Path home) throws Exception {
    String[] arguments =
        isRemote ? new String[] {"--url", server.thriftAddress().toString()} : new String[0];
    try (Screen screen = new Screen(home, arguments)) {
      screen.type("CACHE TABLE shelves AS SELECT 40 AS aisle_number, 'a;\r", "......> ");
      screen.type("!\\b' AS label;\r", "1 row(s)", PROMPT);
      assertThat(screen.raw()).as("a coloured string").contains("\033[32m'");

      screen.type("SELECT 'dropped'", "dropped");
      screen.type(CTRL_C, PROMPT);
      screen.type("sele\t* FROM shel\tWHERE aisle_n\t= 40;\r", "| 40 ", "!\\b", "1 row(s)", PROMPT);

      screen.type("CALL sleep('3600000'); SELECT 6 * 7000;\r", "Running for 1 s");
      screen.type(CTRL_C, "exec error: ", "cancelled", PROMPT);

      screen.type("CREATE SQL FUNCTION answer;\r", "1 row(s)", PROMPT);
      screen.type("RETURN SELE\t'推荐' || '!' AS word;\r", "function compile success", PROMPT);
      screen.type("CALL answ\t();\r", "推荐!", PROMPT);
      assertThat(screen.raw()).doesNotContain("42000");
      assertThat(screen.end(CTRL_D)).isZero();
    }
    assertThat(Files.getPosixFilePermissions(home.resolve(".sqlrec_history")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    try (Screen screen = new Screen(home, arguments)) {
      screen.type(UP + "\r", "推荐!", PROMPT);
      assertThat(screen.end("exit\r")).isZero();
    }
  }

  private static final class Screen implements AutoCloseable {
    private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
    private final Process process;
    private int seen;

    Screen(Path home, String... arguments) throws IOException {
      ProcessBuilder command =
          Shell.in(home)
              .with("HOME", home.toString())
              .with("TERM", "xterm")
              .with("JAVA_HOME", System.getProperty("java.home"))
              .command(
                  Path.of("python3"),
                  "-c",
                  PTY,
                  "sh",
                  "-c",
                  "stty rows 50 cols 200; exec \"$@\"",
                  "sh",
                  Shell.SQLREC.toString(),
                  "sql");
      command.command().addAll(List.of(arguments));
      process = command.redirectErrorStream(true).start();
      Thread.ofPlatform()
          .daemon()
          .start(new FutureTask<>(() -> process.getInputStream().transferTo(shown)));
      type("", PROMPT);
    }

    /** Waits for each of these texts in turn. */
    void type(String keys, String... expected) throws IOException {
      process.getOutputStream().write(keys.getBytes(UTF_8));
      process.getOutputStream().flush();
      for (String text : expected) {
        eventually(() -> assertThat(plain().substring(seen)).contains(text));
        seen = plain().indexOf(text, seen) + text.length();
      }
    }

    int end(String keys) throws Exception {
      type(keys);
      return process.waitFor();
    }

    String raw() {
      return shown.toString(UTF_8);
    }

    private String plain() {
      return raw().replaceAll("\033\\[[?\\d;]*[a-zA-Z]", "");
    }

    @Override
    public void close() {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
    }
  }
}
