package sqlrec.catalog.database;

import org.osgi.service.component.annotations.Component;
import sqlrec.api.Settings;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.CatalogStore;

/** The default store: an H2 file under {@code SQLREC_DATA_DIR}. */
@Component
public final class DatabaseCatalogStore implements CatalogStore {
  @Override
  public boolean appliesTo(Settings settings) {
    return settings.get(Settings.SCHEMA_DIR).isEmpty();
  }

  @Override
  public Catalog open(Settings settings) {
    return DatabaseCatalog.open(new H2File(settings.get(Settings.DATA_DIR)));
  }
}
