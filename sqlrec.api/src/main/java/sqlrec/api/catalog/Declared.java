package sqlrec.api.catalog;

import org.osgi.annotation.versioning.ProviderType;
import sqlrec.api.connector.TableDefinition;

/**
 * What a statement declares, for a catalog that keeps its own structures and no SQL. Later releases
 * add kinds.
 */
@ProviderType
public interface Declared {
  /** A database. Its comment may be empty. */
  record Database(String comment) implements Declared {}

  /** A table, as the engine uses it and as it was written. */
  record Table(TableDefinition definition, TableLayout layout) implements Declared {}

  /** A Java function. */
  record JavaFunction(String className) implements Declared {}

  /** An API. Its version replaces any stored one of that number or a higher. */
  record Api(ApiState state) implements Declared {}
}
