package sqlrec.frontend.cli.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Session;
import sqlrec.codec.disk.FileAttributes;

/** Reads statements at a terminal and runs them, until Ctrl-D or {@code exit}. */
public final class Prompt {
  private static final int HISTORY_SIZE = 1000;

  private Prompt() {}

  /** {@code sessions} opens others like the runner's, to look names up in. */
  public static void converse(
      ScriptRunner runner, Supplier<Session> sessions, Path history, Consumer<String> warnings)
      throws IOException {
    try (Terminal terminal = openTerminal()) {
      terminal.handle(Terminal.Signal.INT, _ -> runner.cancel());
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(new StatementEnds(runner.session()))
              .highlighter(new Colours())
              .completer(new Names(runner.session(), sessions))
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "......> ")
              .variable(LineReader.HISTORY_SIZE, HISTORY_SIZE)
              .option(LineReader.Option.CASE_INSENSITIVE, true)
              // Otherwise `!` and backslashes in a statement would be rewritten.
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
              .build();
      try {
        reader.setVariable(LineReader.HISTORY_FILE, ownerOnly(history));
      } catch (IOException e) {
        warnings.accept("history is not kept, because " + history + " cannot be written");
      }
      for (String text = read(reader); !StatementEnds.isExit(text); text = read(reader)) {
        boolean _ = runner.run(SqlText.of(text));
      }
    }
  }

  /** JLine finds its provider through the thread's class loader. */
  private static Terminal openTerminal() throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(Prompt.class.getClassLoader());
    try {
      return TerminalBuilder.builder().system(true).provider("ffm").encoding(UTF_8).build();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private static String read(LineReader reader) {
    try {
      return reader.readLine("sqlrec> ");
    } catch (UserInterruptException dropped) {
      return "";
    } catch (EndOfFileException end) {
      return "exit";
    }
  }

  /** A table's options may hold passwords. */
  private static Path ownerOnly(Path file) throws IOException {
    return Files.exists(file) ? file : FileAttributes.createForOwner(file);
  }
}
