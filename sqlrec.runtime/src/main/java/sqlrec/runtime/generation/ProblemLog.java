package sqlrec.runtime.generation;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.catalog.Definition;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.table.TableHandle;

/** Tells the log what in a generation cannot be used or is doubtful. */
final class ProblemLog {
  private static final Logger LOG = LoggerFactory.getLogger(ProblemLog.class);

  private ProblemLog() {}

  /** Logs what has newly failed or is newly doubtful. */
  static void report(Generation next, @Nullable Generation old) {
    next.failures()
        .forEach(
            (key, errors) -> {
              // A metastore may have thousands of tables that are meant for Flink alone.
              if (!next.leavesToFlink(key) && (old == null || !old.failures().containsKey(key))) {
                boolean isServed =
                    key.kind() == Definition.Kind.API && next.serving(key.name()) != null;
                LOG.warn(
                    "{} {}: {}",
                    Entry.describe(key),
                    isServed ? "keeps its last good program" : "cannot be used",
                    errors.getFirst().getMessage());
              }
            });
    next.apis()
        .brokenRollouts()
        .forEach(
            (api, error) -> {
              if (old == null || !old.apis().brokenRollouts().containsKey(api)) {
                LOG.warn("a rollout is suspended: {}", error.reason());
              }
            });
    Set<TableHandle> known = old == null ? Set.of() : Set.copyOf(old.tables());
    next.tables().stream()
        .filter(table -> !known.contains(table))
        .flatMap(table -> table.warnings().stream())
        .forEach(LOG::warn);
  }
}
