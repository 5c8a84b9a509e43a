package sqlrec.api.engine;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;
import sqlrec.api.Settings;
import sqlrec.api.SqlText;

/**
 * The runtime's service: it makes engines from the extensions that are installed. Any thread may
 * call it, and calls block.
 */
@ProviderType
public interface EngineStarter {
  /**
   * Opens the catalog and compiles its definitions.
   *
   * @throws sqlrec.api.SqlRecException with a one-line cause
   */
  Engine start(Settings settings);

  /** Compiles scripts as a schema folder would be, with no catalog, and reaches no store. */
  List<Diagnostic> check(List<SqlText> scripts, Settings settings);
}
