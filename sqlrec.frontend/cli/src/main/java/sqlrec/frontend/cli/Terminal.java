package sqlrec.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;

/** Standard output and standard error, in UTF-8 whatever the locale. */
record Terminal(PrintWriter out, PrintWriter err, boolean isInteractive) {
  @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again with no terminal.
  static Terminal ofProcess() {
    Console console = System.console();
    return new Terminal(
        writer(FileDescriptor.out),
        writer(FileDescriptor.err),
        console != null && console.isTerminal());
  }

  void warn(String warning) {
    err.println("warning: " + warning);
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), /* autoFlush= */ true, UTF_8);
  }
}
