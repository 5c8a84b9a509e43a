package sqlrec.runtime.generation;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sqlrec.api.ErrorCode;
import sqlrec.api.Position;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Declared;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.catalog.Script;
import sqlrec.api.catalog.TableLayout;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Diagnostic;
import sqlrec.parser.statement.ApiChange;
import sqlrec.parser.statement.Statement;
import sqlrec.parser.statement.TableName;
import sqlrec.runtime.access.Rights;
import sqlrec.runtime.definition.AddedCheckpoints;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.ModelEntries;

/** Collects the definitions in scripts, without compiling or running anything. */
public final class ScriptReader {
  private final Dialect dialect;
  private final Definitions existing;
  private final Map<Definition.Key, Entry> entries = new LinkedHashMap<>();
  private final List<Diagnostic> diagnostics = new ArrayList<>();

  /** The statements so far of the function being read, or empty. */
  private final List<SqlText> body = new ArrayList<>();

  private final List<Statement.AddCheckpoint> checkpoints = new ArrayList<>();
  private final List<Statement.CreateService> services = new ArrayList<>();
  private final List<Statement.AlterApi> rollouts = new ArrayList<>();
  private final ModelEntries models;
  private String function = "";

  public ScriptReader(ModelEntries models, Definitions existing, List<Script> scripts) {
    this(models, models.extensions().dialect(), Caller.LOCAL, existing, scripts);
  }

  public ScriptReader(
      ModelEntries models,
      Dialect dialect,
      Caller caller,
      Definitions existing,
      List<Script> scripts) {
    this.models = models;
    this.dialect = dialect;
    this.existing = existing;
    scripts.forEach(this::read);
    if (models.isStored() && !checkpoints.isEmpty()) {
      caller.require(Rights.neededFor(checkpoints.getFirst()), "adding a checkpoint");
      checkpoints.forEach(this::addCheckpoint);
    }
    services.forEach(this::addService);
    List.copyOf(entries.values()).forEach(this::publishIfDeployment);
    rollouts.forEach(this::addRollout);
  }

  /** Of two with one name, the later. */
  public Collection<Entry> entries() {
    return entries.values();
  }

  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  /** Whether a statement ends a function's definition, which holds even if it does not parse. */
  public static boolean endsFunction(SqlText statement) {
    return statement.text().matches("(?is)return\\b.*");
  }

  public static Diagnostic error(SqlRecException failure, Position fallback) {
    return new Diagnostic(
        Diagnostic.Severity.ERROR,
        Objects.requireNonNullElse(failure.position(), fallback),
        failure.reason());
  }

  private void read(Script script) {
    if (script.table() instanceof Declared.Table(TableDefinition table, TableLayout layout)) {
      add(new Entry.StoredTable(table, layout, List.of(script.text())));
      return;
    }
    for (SqlText text : dialect.split(script.text())) {
      try {
        accept((Statement) dialect.parse(text), script.database());
      } catch (SqlRecException failure) {
        diagnostics.add(error(failure, text.start()));
        if (!body.isEmpty()) {
          body.add(text);
        }
      }
      if (!body.isEmpty() && endsFunction(text)) {
        add(new Entry.SqlFunction(function, List.copyOf(body)));
        body.clear();
      }
    }
    abandonFunction();
  }

  private void accept(Statement statement, String database) {
    if (!body.isEmpty() && !(statement instanceof Statement.CreateSqlFunction)) {
      body.add(statement.source());
      return;
    }
    switch (statement) {
      case Statement.CreateSqlFunction create -> {
        abandonFunction();
        function = create.name().key();
        body.add(create.source());
      }
      case Statement.CreateTable create ->
          add(Entry.StoredTable.of(create, databaseOf(create.name(), database)));
      case Statement.CreateFunction create ->
          add(Entry.JavaClass.of(create, databaseOf(create.name(), database)));
      case Statement.SetVariable set when set.name().equals(Dialect.VARIABLE) -> {
        // Splitting has given the statements after it their dialect.
        if (!models.extensions().translators().knows(Dialect.named(set.value()))) {
          throw models.extensions().translators().unknown(Dialect.named(set.value()));
        }
      }
      case Statement.CreateDatabase create -> addDatabase(create);
      case Statement.CreateApi create -> addApi(Entry.Api.of(create));
      case Statement.AlterApi alter when alter.change() instanceof ApiChange.Start ->
          rollouts.add(alter);
      case Statement.Deploy deploy ->
          add(new Entry.SqlFunction(deploy.name().key(), List.of(deploy.source())));
      case Statement.CreateModel create -> add(models.model(create, existing));
      case Statement.AddCheckpoint add -> checkpoints.add(add);
      case Statement.CreateService create -> services.add(create);
      default ->
          diagnostics.add(
              new Diagnostic(
                  Diagnostic.Severity.WARNING,
                  statement.source().start(),
                  statement instanceof Statement.ForFlink flink
                      ? "skipped: this " + flink.kind() + " needs Flink"
                      : "skipped: only definitions are loaded from these files"));
    }
  }

  /** One that has the same function already stays as it is, even if it is rolled back. */
  private void addApi(Entry.Api api) {
    Entry old = existing.find(api.key());
    add(
        old instanceof Entry.Api same && same.function().equals(api.function())
            ? api.with(same.state())
            : api.over(old));
  }

  /** An API of that name stays as it is, since it may have been switched to another function. */
  private void publishIfDeployment(Entry entry) {
    if (entry instanceof Entry.SqlFunction deployment
        && deployment.isDeployment()
        && existing.find(deployment.api().key()) == null) {
      entries.putIfAbsent(deployment.api().key(), deployment.api());
    }
  }

  private void addRollout(Statement.AlterApi alter) {
    try {
      Definition.Key key = Entry.key(Definition.Kind.API, alter.api().key());
      Entry.Api api = (Entry.Api) existing.with(entries.values(), List.of()).require(key);
      entries.put(
          key, api.with(api.state().with(ApiEdits.rollout((ApiChange.Start) alter.change()))));
    } catch (SqlRecException failure) {
      diagnostics.add(error(failure, alter.source().start()));
    }
  }

  /** One that the catalog has already stays as it is. */
  private void addCheckpoint(Statement.AddCheckpoint add) {
    Definitions known = existing.with(entries.values(), List.of());
    Definition.Key key =
        Entry.key(Definition.Kind.CHECKPOINT, add.model().key(), add.checkpoint().key());
    try {
      if (!(known.find(key) instanceof Entry.Checkpoint(ModelRecord.Checkpoint old)
          && old.status() == ModelRecord.Status.SUCCEEDED)) {
        add(AddedCheckpoints.entry(add, known, models));
      }
    } catch (SqlRecException failure) {
      diagnostics.add(error(failure, add.source().start()));
    }
  }

  /** It comes last, since its model may be in any of the scripts. */
  private void addService(Statement.CreateService create) {
    try {
      Entry.Service service = models.service(create, existing.with(entries.values(), List.of()));
      if (existing.find(service.key()) instanceof Entry.Service old) {
        if (old.model().equals(service.model())
            && old.options().equals(service.options())
            && old.record().checkpoint().equals(service.record().checkpoint())) {
          add(old);
          return;
        }
        refuseInCluster(!old.record().manifest().isEmpty());
      }
      refuseInCluster(models.needsDeployment(service));
      add(service);
    } catch (SqlRecException failure) {
      diagnostics.add(error(failure, create.source().start()));
    }
  }

  private static void refuseInCluster(boolean changesServers) {
    if (changesServers) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED,
          "servers in a cluster cannot change all at once with a script; run this statement by itself first");
    }
  }

  /** A table may have brought it about already. One that exists stays as it is. */
  private void addDatabase(Statement.CreateDatabase create) {
    Entry.Database database =
        Entry.Database.named(database(create.name().text()), create.comment());
    if (!create.comment().isEmpty()) {
      entries.replace(database.key(), database);
    }
  }

  private String databaseOf(TableName name, String current) {
    return database(name.database() == null ? current : name.database().text());
  }

  /** Creates a database on first mention, and gives its spelling. */
  private String database(String name) {
    Entry.Database fresh = Entry.Database.named(name);
    return (existing.find(fresh.key()) instanceof Entry.Database known
            ? known
            : (Entry.Database) entries.computeIfAbsent(fresh.key(), _ -> fresh))
        .name();
  }

  private void add(Entry entry) {
    Entry earlier = entries.put(entry.key(), entry);
    if (earlier != null) {
      diagnostics.add(
          new Diagnostic(
              Diagnostic.Severity.WARNING,
              entry.position(),
              Entry.describe(entry.key()) + " replaces the one at " + earlier.position()));
    }
  }

  private void abandonFunction() {
    if (!body.isEmpty()) {
      diagnostics.add(
          new Diagnostic(
              Diagnostic.Severity.ERROR,
              body.getFirst().start(),
              "the definition of `" + function + "` does not end; it needs a RETURN in this file"));
      body.clear();
    }
  }
}
