package sqlrec.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.Session;
import sqlrec.codec.script.SqlFiles;
import sqlrec.frontend.cli.sql.Prompt;
import sqlrec.frontend.cli.sql.RemoteSession;
import sqlrec.frontend.cli.sql.ScriptRunner;
import sqlrec.frontend.cli.sql.ServerUrl;

@Command(
    name = "sql",
    description = "Run statements from -e, -f, standard input or a prompt, here or on a server.")
final class SqlCommand implements Callable<Integer> {
  private final Installation installation;
  private final Function<SqlText, List<SqlText>> splitter;

  @Option(
      names = {"-e", "--execute"},
      paramLabel = "SQL",
      description = "Statements, separated by semicolons. Wins over -f.")
  private @Nullable String statements;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "A script.")
  private @Nullable Path file;

  @Option(
      names = {"--format", "--outputformat"},
      paramLabel = "FORMAT",
      description = "table (the default), csv, tsv or json.")
  private OutputFormat format = OutputFormat.TABLE;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "A server's Thrift address, like hive2://127.0.0.1:30000. SQLREC_TOKEN is sent if set.")
  private @Nullable String url;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "Log in to --url as this user, with the password in SQLREC_PASSWORD.")
  private @Nullable String user;

  /** The splitter cuts scripts for a server, which takes one statement at a time. */
  SqlCommand(Installation installation, Function<SqlText, List<SqlText>> splitter) {
    this.installation = installation;
    this.splitter = splitter;
  }

  @Override
  public Integer call() throws IOException {
    Terminal terminal = installation.terminal();
    Settings settings = installation.settings();
    Optional<SqlText> script = script();
    try (Lifetime lifetime = new Lifetime()) {
      Supplier<Session> sessions =
          url != null ? remote(ServerUrl.parse(url)) : local(settings, lifetime);
      try (Session session = sessions.get()) {
        ScriptRunner runner =
            new ScriptRunner(
                session, format::render, terminal.out(), terminal.err(), terminal.isInteractive());
        AutoCloseable _ = lifetime.own(runner::cancel);
        boolean succeeded = true;
        if (script.isPresent()) {
          succeeded = runner.run(script.get());
        } else {
          Prompt.converse(runner, sessions, history(), terminal::warn);
        }
        return runner.finish() && succeeded ? 0 : 1;
      }
    }
  }

  private Supplier<Session> local(Settings settings, Lifetime lifetime) {
    if (user != null) {
      throw new SqlRecException(ErrorCode.INVALID, "--user needs --url");
    }
    Engine engine = lifetime.own(installation.starter().start(settings));
    return () -> engine.openSession(Map.of(), Map.of());
  }

  private Supplier<Session> remote(ServerUrl server) {
    String secret =
        installation
            .environment()
            .getOrDefault(user != null ? "SQLREC_PASSWORD" : "SQLREC_TOKEN", "");
    if (user != null && secret.isEmpty()) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING, "--user needs a password in SQLREC_PASSWORD");
    }
    String name = requireNonNullElse(user, "");
    return () -> new RemoteSession(server, name, secret, splitter);
  }

  /** Empty when statements are to come from a prompt. */
  private Optional<SqlText> script() throws IOException {
    if (statements != null) {
      // The JVM decodes arguments by the locale, and leaves this mark for what it cannot.
      if (statements.indexOf('\uFFFD') >= 0) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            "the text of -e is not valid in this locale; set LC_ALL=C.UTF-8, or use -f");
      }
      return Optional.of(SqlText.of(statements));
    }
    Terminal terminal = installation.terminal();
    if (file != null) {
      return Optional.of(SqlFiles.readFile(file, installation.environment(), terminal::warn));
    }
    return terminal.isInteractive() ? Optional.empty() : Optional.of(SqlText.of(standardInput()));
  }

  private static String standardInput() throws IOException {
    try {
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(System.in.readAllBytes()))
          .toString()
          .replaceFirst("^\uFEFF", "");
    } catch (CharacterCodingException e) {
      throw new SqlRecException(ErrorCode.INVALID, "standard input is not UTF-8 text", e);
    }
  }

  private Path history() {
    return Path.of(
        installation.environment().getOrDefault("HOME", System.getProperty("user.home")),
        ".sqlrec_history");
  }
}
