package sqlrec.api.connector;

import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/** A kind of store, registered as a service. Any thread may call it. */
@ConsumerType
public interface Connector {
  /** The value of the {@code 'connector'} option that picks this connector. */
  String name();

  /**
   * The options that it understands. One that ends in {@code *} stands for all with that prefix.
   */
  Set<String> optionNames();

  /**
   * False if the table can neither reach the server's own files nor run code on it, whatever its
   * options say. Only then may a developer define it.
   */
  default boolean needsAdmin(TableDefinition definition) {
    return true;
  }

  /**
   * Checks a definition and makes the table. It must not reach the store: a table is defined, and
   * its SQL compiled, whether or not the store is up. The engine adds the table's name to errors.
   *
   * @throws sqlrec.api.SqlRecException if the definition is bad
   */
  StoredTable open(TableDefinition definition, ConnectorContext context);
}
