package sqlrec.frontend.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Function;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.Engine;
import sqlrec.codec.console.ShellLine;

/** One client's Gogo session. */
final class Conversation implements AutoCloseable {
  /**
   * The stock commands that would change bundles under running requests, and what to use instead.
   */
  private static final Map<String, String> GUARDED =
      Map.of(
          "felix:install", "sqlrec:install PATH",
          "felix:update", "sqlrec:install PATH",
          "felix:refresh", "sqlrec:install PATH",
          "felix:start", "sqlrec:install PATH or sqlrec:rollback NAME",
          "felix:stop", "sqlrec:uninstall NAME",
          "felix:uninstall", "sqlrec:uninstall NAME",
          "felix:bundlelevel", "sqlrec:uninstall NAME",
          "felix:frameworklevel", "sqlrec:uninstall NAME",
          "scr:disable", "sqlrec:uninstall NAME",
          "scr:enable", "sqlrec:install PATH");

  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final CommandSession session;

  Conversation(CommandProcessor gogo, Engine engine) {
    PrintStream out = new PrintStream(output, /* autoFlush= */ true, UTF_8);
    session = gogo.createSession(InputStream.nullInputStream(), out, out);
    session.put(SqlRecCommands.ENGINE, engine);
    GUARDED.forEach(this::guard);
  }

  ShellLine.Reply run(String command) {
    String error = "";
    try {
      Object result = session.execute(command);
      if (result != null) {
        session.getConsole().println(session.format(result, Converter.INSPECT));
      }
    } catch (Exception failure) {
      error = SqlRecException.from(failure).getMessage();
    }
    String printed = output.toString(UTF_8);
    output.reset();
    return new ShellLine.Reply(printed, error);
  }

  @Override
  public void close() {
    session.close();
  }

  /** Gogo looks among a session's variables before its commands. */
  private void guard(String command, String instead) {
    String bare = command.substring(command.indexOf(':') + 1);
    Function refusal =
        (_, _) -> {
          throw new SqlRecException(
              ErrorCode.UNSUPPORTED,
              "`" + bare + "` would fail the requests in flight; use " + instead);
        };
    List.of(command, bare, "*:" + bare).forEach(name -> session.put(name, refusal));
  }
}
