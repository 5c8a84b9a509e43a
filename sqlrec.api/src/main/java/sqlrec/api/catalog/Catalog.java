package sqlrec.api.catalog;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Where an engine's definitions are kept, as SQL. One thread calls it at a time; calls may block.
 */
@ConsumerType
public interface Catalog extends AutoCloseable {
  /** Reads all definitions. References may point anywhere; of two with one name the later wins. */
  List<Script> load();

  /**
   * A value that differs once others have changed the definitions. The engine asks twice a second,
   * and loads them again when it has settled on a new one.
   */
  default Object revision() {
    return "";
  }

  /** False for a catalog that people edit by other means, such as a folder of files. */
  boolean isWritable();

  /** Stores and removes definitions, all or nothing, durably before it returns. */
  void store(List<Definition> changed, List<Definition.Key> removed);

  /** Does nothing the second time. */
  @Override
  void close();
}
