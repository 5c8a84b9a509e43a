package sqlrec.runtime.script;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import sqlrec.api.Position;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Script;
import sqlrec.api.engine.Diagnostic;
import sqlrec.compiler.Explanation;
import sqlrec.compiler.program.Program;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.ModelEntries;
import sqlrec.runtime.extension.Extensions;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.ScriptReader;
import sqlrec.runtime.generation.Workers;

/** Finds every error in a set of scripts, and the full scans that an API would make. */
public final class ScriptCheck {
  private ScriptCheck() {}

  public static List<Diagnostic> run(
      List<SqlText> scripts, Extensions extensions, Workers workers) {
    ScriptReader reader =
        new ScriptReader(
            new ModelEntries(extensions, workers.settings(), false),
            Definitions.EMPTY,
            scripts.stream().map(text -> new Script(text, Definitions.DEFAULT_DATABASE)).toList());
    Set<Diagnostic> found = new LinkedHashSet<>(reader.diagnostics());
    Definitions definitions = Definitions.EMPTY.with(reader.entries(), List.of());
    Generation generation = new Generation(definitions, extensions, workers, null, List.of());
    generation
        .failures()
        .forEach(
            (key, errors) ->
                errors.stream()
                    .filter(error -> !isEcho(error))
                    .forEach(
                        error ->
                            found.add(
                                ScriptReader.error(error, definitions.require(key).position()))));
    for (Entry.Api api : definitions.all(Entry.Api.class)) {
      SqlRecException error = generation.apis().brokenRollouts().get(api.name());
      if (error != null && !isEcho(error) && !generation.failures().containsKey(api.key())) {
        found.add(ScriptReader.error(error, api.position()));
      }
    }
    for (Entry.StoredTable table : definitions.all(Entry.StoredTable.class)) {
      requireNonNull(generation.table(table.key().database(), table.key().name()))
          .warnings()
          .forEach(
              warning ->
                  found.add(
                      new Diagnostic(Diagnostic.Severity.WARNING, table.position(), warning)));
    }
    Set<Program> onRequestPath = new LinkedHashSet<>();
    definitions
        .all(Entry.Api.class)
        .forEach(
            api ->
                generation.apis().programs(api.name()).forEach(each -> reach(each, onRequestPath)));
    for (Program program : onRequestPath) {
      program
          .steps()
          .forEach(
              step ->
                  Explanation.scannedBy(step)
                      .forEach(
                          table ->
                              found.add(
                                  new Diagnostic(
                                      Diagnostic.Severity.WARNING,
                                      step.source().start(),
                                      "`"
                                          + program.name()
                                          + "` makes a full scan of `"
                                          + table.definition().displayName()
                                          + "` on every request; filter or join it by its primary key"))));
    }
    generation.release();
    return found.stream()
        .sorted(
            Comparator.comparing(
                Diagnostic::position,
                Comparator.comparing(Position::origin)
                    .thenComparingInt(Position::line)
                    .thenComparingInt(Position::column)))
        .toList();
  }

  /** Whether an error only repeats that a function it depends on is broken. */
  private static boolean isEcho(SqlRecException error) {
    return error.reason().contains("` does not compile: ");
  }

  private static void reach(Program program, Set<Program> reached) {
    if (reached.add(program)) {
      program.callees().forEach(callee -> reach(callee, reached));
    }
  }
}
