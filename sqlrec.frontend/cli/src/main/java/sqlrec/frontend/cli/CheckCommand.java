package sqlrec.frontend.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import sqlrec.api.Settings;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Diagnostic;

@Command(name = "check", description = "Compile a folder of SQL without reaching any store.")
final class CheckCommand implements Callable<Integer> {
  private final Installation installation;

  @Parameters(paramLabel = "DIR", description = "A folder of .sql files.")
  private @Nullable Path folder;

  CheckCommand(Installation installation) {
    this.installation = installation;
  }

  @Override
  public Integer call() {
    Settings settings = installation.settings();
    List<SqlText> scripts = installation.readScripts(requireNonNull(folder));
    List<Diagnostic> diagnostics = installation.starter().check(scripts, settings);
    diagnostics.forEach(installation.terminal().out()::println);
    long errors =
        diagnostics.stream()
            .filter(diagnostic -> diagnostic.severity() == Diagnostic.Severity.ERROR)
            .count();
    installation
        .terminal()
        .err()
        .println(
            "Checked "
                + scripts.size()
                + " file(s): "
                + errors
                + " error(s), "
                + (diagnostics.size() - errors)
                + " warning(s)");
    return errors == 0 ? 0 : 1;
  }
}
