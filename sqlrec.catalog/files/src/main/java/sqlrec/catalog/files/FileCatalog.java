package sqlrec.catalog.files;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.Script;
import sqlrec.codec.script.SqlFiles;

/** One script per file, read anew by each load. */
final class FileCatalog implements Catalog {
  private static final Logger LOG = LoggerFactory.getLogger(FileCatalog.class);

  private final Path folder;
  private final Map<String, String> environment;

  FileCatalog(Path folder, Map<String, String> environment) {
    this.folder = folder;
    this.environment = environment;
  }

  @Override
  public List<Script> load() {
    try {
      return SqlFiles.readFolder(folder, environment, LOG::warn).stream()
          .map(text -> new Script(text, "default"))
          .toList();
    } catch (SqlRecException e) {
      throw e.within("SQL_SCHEMA_DIR");
    }
  }

  @Override
  public Object revision() {
    return SqlFiles.revision(folder);
  }

  @Override
  public boolean isWritable() {
    return false;
  }

  @Override
  public void store(List<Definition> changed, List<Definition.Key> removed) {
    throw new SqlRecException(
        ErrorCode.UNSUPPORTED,
        "definitions come from SQL_SCHEMA_DIR; change the files in " + folder);
  }

  @Override
  public void close() {
    // Nothing stays open between loads.
  }
}
