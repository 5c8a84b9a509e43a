package sqlrec.catalog.database;

import java.util.List;
import java.util.Map;
import sqlrec.api.Settings;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.Definition;

/** Stores pairs of APIs until it is killed, and prints each pair's number once it is stored. */
final class StoringProcess {
  private StoringProcess() {}

  static void main(String[] arguments) {
    try (Catalog catalog =
        new DatabaseCatalogStore().open(Settings.of(Map.of("SQLREC_DATA_DIR", arguments[0])))) {
      for (int pair = 1; !System.out.checkError(); pair++) {
        catalog.store(List.of(api("a" + pair), api("b" + pair)), List.of());
        System.out.println(pair);
      }
    }
  }

  private static Definition api(String name) {
    return new Definition(new Definition.Key(Definition.Kind.API, "", name), List.of(), "f");
  }
}
