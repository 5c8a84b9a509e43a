package sqlrec.runtime.catalog;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import sqlrec.api.catalog.ApiState;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.Claim;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.Definition.Kind;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.catalog.Partition;
import sqlrec.api.catalog.Script;
import sqlrec.api.catalog.SharedBundles;
import sqlrec.api.catalog.TableCatalog;

/**
 * Keeps databases, tables and Java functions in one catalog, and all else in another. Those that
 * the other has from earlier days keep working, and move over when they are defined anew.
 */
record SplitCatalog(TableCatalog tables, Catalog rest) implements Catalog {
  private static final Set<Kind> TABLE_KINDS =
      Set.of(Kind.DATABASE, Kind.TABLE, Kind.JAVA_FUNCTION);

  /** Tables are stored first and read last, so no function is read without them. */
  @Override
  public List<Script> load() {
    return Stream.concat(rest.load().stream(), tables.load().stream()).toList();
  }

  @Override
  public List<ModelRecord> loadModels() {
    return rest.loadModels();
  }

  @Override
  public boolean keepsVersions() {
    return rest.keepsVersions();
  }

  @Override
  public Map<String, ApiState> loadApis() {
    return rest.loadApis();
  }

  @Override
  public List<ApiVersion> loadVersions(String api) {
    return rest.loadVersions(api);
  }

  @Override
  public Object revision() {
    return List.of(rest.revision(), tables.revision());
  }

  @Override
  public void onChange(Runnable listener) {
    tables.onChange(listener);
    rest.onChange(listener);
  }

  @Override
  public void refresh() {
    tables.refresh();
    rest.refresh();
  }

  @Override
  public void announce(String statement) {
    tables.announce(statement);
  }

  @Override
  public Claim lockChanges() {
    Claim turn = rest.lockChanges();
    try {
      tables.catchUp();
      return turn;
    } catch (RuntimeException failure) {
      turn.close();
      throw failure;
    }
  }

  @Override
  public boolean isWritable() {
    return tables.isWritable() && rest.isWritable();
  }

  @Override
  public boolean keepsSpelling() {
    return tables.keepsSpelling();
  }

  @Override
  public void store(List<Definition> changed, List<Definition.Key> removed) {
    store(changed, List.of(), removed);
  }

  /** The other catalog takes part in every change, since it is the one that tells the replicas. */
  @Override
  public void store(
      List<Definition> changed, List<ModelRecord> models, List<Definition.Key> removed) {
    List<Definition> forTables = changed.stream().filter(each -> isForTables(each.key())).toList();
    tables.storeAround(
        forTables,
        removed.stream().filter(SplitCatalog::isForTables).toList(),
        () ->
            rest.store(
                changed.stream().filter(each -> !isForTables(each.key())).toList(),
                models,
                Stream.concat(removed.stream(), forTables.stream().map(Definition::key)).toList()));
  }

  @Override
  public Optional<Claim> claim(String work) {
    return rest.claim(work);
  }

  @Override
  public List<Partition> partitions(String database, String table) {
    return tables.partitions(database, table);
  }

  @Override
  public List<String> partitionKeys(String database, String table) {
    return tables.partitionKeys(database, table);
  }

  @Override
  public Optional<SharedBundles> sharedBundles() {
    return rest.sharedBundles();
  }

  @Override
  public void close() {
    try {
      tables.close();
    } finally {
      rest.close();
    }
  }

  private static boolean isForTables(Definition.Key key) {
    return TABLE_KINDS.contains(key.kind());
  }
}
