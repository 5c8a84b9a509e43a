package sqlrec.frontend.cli;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.Role;
import sqlrec.api.engine.Session;
import sqlrec.api.table.Table;
import sqlrec.codec.script.SqlFiles;

@Command(name = "sql", description = "Run statements in an engine of this process's own.")
final class SqlCommand implements Callable<Integer> {
  private final Installation installation;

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

  SqlCommand(Installation installation) {
    this.installation = installation;
  }

  @Override
  public Integer call() {
    Settings settings = installation.settings();
    SqlText script = script();
    try (Lifetime lifetime = new Lifetime()) {
      Engine engine = lifetime.own(installation.starter().start(settings));
      Session session = engine.openSession(Role.ADMIN, Map.of(), Map.of());
      AutoCloseable _ = lifetime.own(session::cancel);
      try (session) {
        return run(session, script) ? 0 : 1;
      }
    }
  }

  private SqlText script() {
    if (statements != null) {
      // The JVM decodes arguments by the locale, and leaves this mark for what it cannot.
      if (statements.indexOf('\uFFFD') >= 0) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            "the text of -e is not valid in this locale; set LC_ALL=C.UTF-8, or use -f");
      }
      return SqlText.of(statements);
    }
    if (file != null) {
      return SqlFiles.readFile(file, installation.environment(), installation.terminal()::warn);
    }
    throw new SqlRecException(ErrorCode.INVALID, "give statements with -e, or a script with -f");
  }

  private boolean run(Session session, SqlText script) {
    Terminal terminal = installation.terminal();
    boolean succeeded = true;
    for (SqlText statement : session.split(script)) {
      long start = System.nanoTime();
      try {
        Table result = session.execute(statement);
        long milliseconds = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        terminal.out().print(format.render(result));
        terminal.out().flush();
        terminal.err().println("Time: " + milliseconds + " ms, " + result.rowCount() + " row(s)");
      } catch (SqlRecException e) {
        terminal.err().println("exec error: " + e.at(statement.start()).getMessage());
        if (e.code() == ErrorCode.CANCELLED) {
          return false;
        }
        succeeded = false;
      }
    }
    Optional<String> unfinished = session.unfinishedFunction();
    unfinished.ifPresent(
        name ->
            terminal
                .err()
                .println(
                    "exec error: function `"
                        + name
                        + "` has no closing RETURN, so it was not stored"));
    return succeeded && unfinished.isEmpty();
  }
}
