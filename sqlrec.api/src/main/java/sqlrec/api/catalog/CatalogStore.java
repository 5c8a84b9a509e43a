package sqlrec.api.catalog;

import org.osgi.annotation.versioning.ConsumerType;
import sqlrec.api.Settings;

/**
 * A kind of catalog, registered as a service. An engine opens the highest-ranked one that applies.
 * Any thread may call it.
 */
@ConsumerType
public interface CatalogStore {
  /** Whether these settings ask for this kind of catalog. */
  boolean appliesTo(Settings settings);

  /** May block. Throws {@link sqlrec.api.SqlRecException} with a one-line cause. */
  Catalog open(Settings settings);
}
