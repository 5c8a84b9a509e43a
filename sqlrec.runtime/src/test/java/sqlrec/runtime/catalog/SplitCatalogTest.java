package sqlrec.runtime.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sqlrec.api.Settings;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.CatalogStore;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.Definition.Key;
import sqlrec.api.catalog.Definition.Kind;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.catalog.Script;
import sqlrec.api.catalog.TableCatalog;
import sqlrec.api.catalog.TableCatalogStore;

class SplitCatalogTest {
  private final List<String> calls = new ArrayList<>();
  private final Recorder tables = new Recorder("tables");
  private final Recorder rest = new Recorder("rest");

  @Test
  void noMethodOfACatalogIsLeftToItsDefault() {
    assertThat(SplitCatalog.class.getMethods())
        .filteredOn(method -> method.getDeclaringClass() == Catalog.class)
        .as("forward these to the catalog that they concern")
        .isEmpty();
  }

  @Test
  void eachKindGoesToItsCatalogAndTheOtherForgetsWhatHasMoved() {
    new SplitCatalog(tables, rest)
        .store(
            List.of(
                definition(Kind.API, "api"),
                definition(Kind.DATABASE, "shop"),
                definition(Kind.TABLE, "items"),
                definition(Kind.SQL_FUNCTION, "feed"),
                definition(Kind.JAVA_FUNCTION, "slug")),
            List.of(new Key(Kind.TABLE, "", "old"), new Key(Kind.MODEL, "", "rank")));

    assertThat(calls)
        .containsExactly(
            "tables stores [shop, items, slug] and removes [old]",
            "rest stores [api, feed] and removes [old, rank, shop, items, slug]");
  }

  @Test
  void aStoreOfTablesIsOpenedBesideTheOtherWhateverTheirRanks() {
    CatalogStore other = new OtherStore();
    Settings settings = Settings.of(Map.of("HIVE_METASTORE_URI", "thrift://127.0.0.1:1"));

    assertThat(SplitStore.choose(List.of(tables, other), settings))
        .isEqualTo(SplitStore.choose(List.of(other, tables), settings))
        .isEqualTo(new SplitStore(tables, other));
    assertThatThrownBy(() -> SplitStore.choose(List.of(other), settings))
        .hasMessage("HIVE_METASTORE_URI needs the bundle sqlrec.catalog.hive");
  }

  private static Definition definition(Kind kind, String name) {
    return new Definition(new Key(kind, "", name), List.of(), "");
  }

  private final class OtherStore implements CatalogStore {
    @Override
    public boolean appliesTo(Settings settings) {
      return true;
    }

    @Override
    public Catalog open(Settings settings) {
      return rest;
    }
  }

  private final class Recorder implements TableCatalog, TableCatalogStore {
    private final String name;

    Recorder(String name) {
      this.name = name;
    }

    @Override
    public void storeAround(List<Definition> changed, List<Key> removed, Runnable otherPart) {
      store(changed, List.of(), removed);
      otherPart.run();
    }

    @Override
    public void store(List<Definition> changed, List<ModelRecord> models, List<Key> removed) {
      calls.add(
          "%s stores %s and removes %s"
              .formatted(
                  name,
                  changed.stream().map(definition -> definition.key().name()).toList(),
                  removed.stream().map(Key::name).toList()));
    }

    @Override
    public boolean appliesTo(Settings settings) {
      return true;
    }

    @Override
    public TableCatalog open(Settings settings) {
      return this;
    }

    @Override
    public List<Script> load() {
      return List.of();
    }

    @Override
    public boolean isWritable() {
      return true;
    }

    @Override
    public void close() {}
  }
}
