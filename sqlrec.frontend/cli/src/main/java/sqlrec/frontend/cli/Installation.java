package sqlrec.frontend.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.engine.EngineStarter;
import sqlrec.codec.script.SqlFiles;

/**
 * All that a command works with.
 *
 * @param home the folder that holds {@code bin} and {@code examples}
 */
record Installation(
    EngineStarter starter, Path home, Map<String, String> environment, Terminal terminal) {
  Settings settings() {
    return Settings.of(environment);
  }

  /** A folder with no script is an error, since it is most likely the wrong folder. */
  List<SqlText> readScripts(Path folder) {
    List<SqlText> scripts = SqlFiles.readFolder(folder, environment, terminal::warn);
    if (scripts.isEmpty()) {
      throw new SqlRecException(ErrorCode.NOT_FOUND, "there is no .sql file in " + folder);
    }
    return scripts;
  }
}
