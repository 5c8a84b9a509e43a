package sqlrec.runtime.generation;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.LoggerFactory;
import sqlrec.api.Settings;
import sqlrec.api.catalog.ApiState;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.catalog.Script;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Diagnostic;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.ModelEntries;
import sqlrec.runtime.extension.Extensions;

/**
 * Reads a whole catalog, time and again. A folder with a syntax error is refused whole. In a stored
 * catalog, one bad definition spares the rest.
 */
final class CatalogReader {
  private static final int MOST_ATTEMPTS = 5;

  private final Settings settings;
  private RememberingDialect.Memories memories = RememberingDialect.Memories.none();
  private Set<Diagnostic> reported = Set.of();

  /** The definitions are those of the revision, or newer. */
  record Reading(Object revision, Definitions definitions) {}

  CatalogReader(Settings settings) {
    this.settings = settings;
  }

  /** Starts again if others write meanwhile, since it might have half of their change. */
  Reading read(Catalog catalog, Extensions extensions) {
    Object revision = catalog.revision();
    for (int attempt = 1; ; attempt++) {
      List<Script> scripts = catalog.load();
      List<ModelRecord> records = catalog.loadModels();
      Map<String, ApiState> apis = catalog.loadApis();
      Object after = catalog.revision();
      if (after.equals(revision) || attempt == MOST_ATTEMPTS) {
        ModelEntries models = new ModelEntries(extensions, settings, catalog.isWritable());
        return new Reading(revision, withStates(parse(scripts, records, models), apis));
      }
      revision = after;
    }
  }

  private static Definitions withStates(Definitions definitions, Map<String, ApiState> states) {
    return definitions.with(
        definitions.all(Entry.Api.class).stream()
            .map(api -> api.with(states.getOrDefault(api.name(), api.state())))
            .toList(),
        List.of());
  }

  private Definitions parse(List<Script> scripts, List<ModelRecord> records, ModelEntries models) {
    memories = memories.successor();
    Dialect dialect = new RememberingDialect(models.extensions().dialect(), memories);
    ScriptReader reader =
        new ScriptReader(models, dialect, Caller.LOCAL, Definitions.EMPTY, scripts);
    if (!models.isStored()) {
      Refusals.refuseOn(reader.diagnostics());
    }
    reader.diagnostics().stream()
        .filter(diagnostic -> !reported.contains(diagnostic))
        .forEach(
            diagnostic ->
                LoggerFactory.getLogger(CatalogReader.class)
                    .warn("{}: {}", diagnostic.position(), diagnostic.message()));
    reported = Set.copyOf(reader.diagnostics());
    return Definitions.EMPTY
        .with(reader.entries(), List.of())
        .with(models.restore(records), List.of());
  }
}
