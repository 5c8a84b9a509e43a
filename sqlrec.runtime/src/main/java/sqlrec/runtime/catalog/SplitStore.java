package sqlrec.runtime.catalog;

import java.util.List;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.CatalogStore;
import sqlrec.api.catalog.TableCatalog;
import sqlrec.api.catalog.TableCatalogStore;

/** Two stores that make one catalog: a metastore, and the store of all else. */
public record SplitStore(TableCatalogStore tables, CatalogStore rest) implements CatalogStore {
  /** The best store that applies, with the best store of tables beside it if one applies. */
  public static CatalogStore choose(List<CatalogStore> stores, Settings settings) {
    List<CatalogStore> fitting = stores.stream().filter(each -> each.appliesTo(settings)).toList();
    CatalogStore rest =
        fitting.stream()
            .filter(store -> !(store instanceof TableCatalogStore))
            .findFirst()
            .orElseThrow(() -> missing("no installed catalog store fits these settings"));
    for (CatalogStore store : fitting) {
      if (store instanceof TableCatalogStore tables) {
        return new SplitStore(tables, rest);
      }
    }
    if (!(rest instanceof SplitStore)
        && !settings.get(Settings.HIVE_METASTORE_URI).isEmpty()
        && settings.get(Settings.SCHEMA_DIR).isEmpty()) {
      throw missing("HIVE_METASTORE_URI needs the bundle sqlrec.catalog.hive");
    }
    return rest;
  }

  @Override
  public boolean appliesTo(Settings settings) {
    return tables.appliesTo(settings) && rest.appliesTo(settings);
  }

  @Override
  public Catalog open(Settings settings) {
    TableCatalog first = tables.open(settings);
    try {
      return new SplitCatalog(first, rest.open(settings));
    } catch (RuntimeException failure) {
      first.close();
      throw failure;
    }
  }

  private static SqlRecException missing(String reason) {
    return new SqlRecException(ErrorCode.BAD_SETTING, reason);
  }
}
