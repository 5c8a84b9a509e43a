package sqlrec.catalog.files;

import java.nio.file.Path;
import org.osgi.service.component.annotations.Component;
import sqlrec.api.Settings;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.CatalogStore;

/** Applies when {@code SQL_SCHEMA_DIR} names a folder. */
@Component
public final class FileCatalogStore implements CatalogStore {
  @Override
  public boolean appliesTo(Settings settings) {
    return !settings.get(Settings.SCHEMA_DIR).isEmpty();
  }

  @Override
  public Catalog open(Settings settings) {
    return new FileCatalog(Path.of(settings.get(Settings.SCHEMA_DIR)), settings.environment());
  }
}
