package sqlrec.runtime.inspect;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.catalog.TableCatalog;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.inspect.Curves;
import sqlrec.api.inspect.FunctionView;
import sqlrec.api.inspect.Inspector;
import sqlrec.api.inspect.TableView;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.ModelEntries;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.Generations;

/** Reads the generation that was live when it was made. */
public final class CatalogInspector implements Inspector {
  private final Generations generations;
  private final Generation generation;

  public CatalogInspector(Generations generations) {
    this.generations = generations;
    this.generation = generations.live();
  }

  @Override
  public List<String> names(Definition.Kind kind) {
    return generation.definitions().names(kind, "");
  }

  @Override
  public List<String> tables(String database) {
    return List.copyOf(generation.tableNames(generation.definitions().database(database).name()));
  }

  @Override
  public TableView table(String database, String name) {
    TableDefinition table =
        ((Entry.StoredTable) generation.definitions().require(Entry.tableKey(database, name)))
            .definition();
    // A partitioned table is left to Flink, so no other need wait for the metastore.
    return new TableView(
        table.schema(),
        table.options().containsKey(TableCatalog.FLINK_ONLY)
            ? generations.partitionKeys(table)
            : List.of());
  }

  @Override
  public FunctionView function(String name) {
    return new FunctionViews(generation)
        .of((Entry.SqlFunction) entry(Definition.Kind.SQL_FUNCTION, name));
  }

  @Override
  public String functionOf(String api) {
    return ((Entry.Api) entry(Definition.Kind.API, api)).function();
  }

  @Override
  public Optional<String> failure(Definition.Kind kind, String name) {
    return Optional.ofNullable(generation.failures().get(entry(kind, name).key()))
        .map(failures -> DdlText.maskedIn(failures.getFirst().reason()));
  }

  @Override
  public List<ModelRecord.Checkpoint> checkpoints(String model) {
    String name = entry(Definition.Kind.MODEL, model).key().name();
    return generation.definitions().all(Entry.Checkpoint.class).stream()
        .map(Entry.Checkpoint::record)
        .filter(checkpoint -> checkpoint.model().equals(name))
        .sorted(
            Comparator.comparingLong(ModelRecord.Checkpoint::createdAt)
                .reversed()
                .thenComparing(ModelRecord.Checkpoint::name))
        .map(masked()::of)
        .toList();
  }

  @Override
  public ModelRecord.Checkpoint checkpoint(String model, String name) {
    return masked().of(storedCheckpoint(model, name));
  }

  /** The lease keeps the connector that reaches a remote folder. */
  @Override
  public Optional<Curves> curves(String model, String name) {
    ModelRecord.Checkpoint checkpoint = storedCheckpoint(model, name);
    Generation leased = generations.lease();
    try {
      ModelEntries entries =
          new ModelEntries(leased.extensions(), leased.workers().settings(), true);
      return CurvesFile.of(
          checkpoint, entries.folders(), entries.definitionOf(checkpoint.modelDdl()));
    } finally {
      leased.release();
    }
  }

  @Override
  public ModelRecord.Service service(String name) {
    return masked().of(((Entry.Service) entry(Definition.Kind.SERVICE, name)).record());
  }

  private ModelRecord.Checkpoint storedCheckpoint(String model, String name) {
    return Entry.Checkpoint.require(
        generation.definitions(), entry(Definition.Kind.MODEL, model).key().name(), name);
  }

  private MaskedRecords masked() {
    return new MaskedRecords(
        new ModelEntries(generation.extensions(), generation.workers().settings(), true));
  }

  private Entry entry(Definition.Kind kind, String name) {
    return generation.definitions().require(Entry.key(kind, name));
  }
}
