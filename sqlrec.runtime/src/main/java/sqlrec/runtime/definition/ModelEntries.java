package sqlrec.runtime.definition;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.connector.RemoteFolders;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Role;
import sqlrec.api.model.ModelBackend;
import sqlrec.api.model.ModelDefinition;
import sqlrec.api.table.Field;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.extension.Extensions;
import sqlrec.runtime.secret.Secrets;
import sqlrec.runtime.service.ModelFolder;
import sqlrec.runtime.service.ModelFolders;
import sqlrec.runtime.service.ServicePlan;

/**
 * Makes the entries of models and services, from statements and from stored records.
 *
 * @param isStored false for a folder of SQL, which has no checkpoints to check and no cluster
 */
public record ModelEntries(Extensions extensions, Settings settings, boolean isStored) {
  /** They choose files, programs or places in a cluster. */
  private static final Pattern ADMIN_OPTION =
      Pattern.compile("(?s)MODEL_PATH|NAMESPACE|image|version|server_path|kubernetes\\..*");

  public ModelFolders folders() {
    return new ModelFolders(
        settings,
        extensions.connectors().get("filesystem") instanceof RemoteFolders remote ? remote : null);
  }

  /** Replaces any model of that name, whose folder and checkpoints it keeps. */
  public Entry.Model model(Statement.CreateModel create, Definitions definitions) {
    String name = create.name().key();
    ModelDefinition given = new ModelDefinition(name, create.columns(), create.options());
    List<SqlText> sources = List.of(create.source());
    if (!isStored) {
      return new Entry.Model(given, new ModelRecord.Model(name, ddl(given), 0, 0), sources);
    }
    Entry.Model old = (Entry.Model) definitions.find(Entry.key(Definition.Kind.MODEL, name));
    ModelFolder folder = folders().of(old == null ? given : old.definition());
    if (given.options().containsKey(ModelFolder.OPTION) && !folders().of(given).equals(folder)) {
      throw invalid("model `" + name + "` lies in " + folder.location() + ", and cannot move");
    }
    ModelDefinition placed = ModelFolders.placed(given, folder.location());
    String stored = ddl(ModelFolders.placed(given, folders().toStored(name, folder)));
    long now = System.currentTimeMillis();
    long created = old == null ? now : old.record().createdAt();
    return new Entry.Model(placed, new ModelRecord.Model(name, stored, created, now), sources);
  }

  /** One that needs servers in a cluster gets the usual URL, and as yet no manifest. */
  public Entry.Service service(Statement.CreateService create, Definitions definitions) {
    Entry.Model model =
        (Entry.Model) definitions.require(Entry.key(Definition.Kind.MODEL, create.model().key()));
    String name = create.name().key();
    String checkpoint = create.checkpoint() == null ? "" : create.checkpoint().key();
    String modelDdl = model.record().ddl();
    String url = create.options().getOrDefault("url", "");
    if (extensions.models().trains(model.definition())) {
      if (isStored) {
        modelDdl = servable(model.key().name(), checkpoint, definitions).modelDdl();
      }
      url =
          isInCluster(model.definition(), create.options())
              ? ServicePlan.clusterUrl(name, create.options(), settings)
              : "";
    }
    long now = isStored ? System.currentTimeMillis() : 0;
    Entry.Service old = (Entry.Service) definitions.find(Entry.key(Definition.Kind.SERVICE, name));
    return new Entry.Service(
        definitionOf(modelDdl),
        create.options(),
        new ModelRecord.Service(
            name,
            model.key().name(),
            modelDdl,
            checkpoint,
            create.source().text(),
            "",
            url,
            old == null ? now : old.record().createdAt(),
            old == null || !isStored ? now : Math.max(now, old.record().updatedAt() + 1)),
        List.of(create.source()));
  }

  public boolean needsDeployment(Entry.Service service) {
    return isStored
        && !service.record().url().isEmpty()
        && service.record().manifest().isEmpty()
        && extensions.models().trains(service.model());
  }

  public ModelDefinition definitionOf(String modelDdl) {
    return folders().fromStored(parse(modelDdl));
  }

  /** A stored statement as users see it, with the whole path of the model's folder. */
  public String shown(String modelDdl) {
    ModelDefinition stored = parse(modelDdl);
    ModelDefinition here = folders().fromStored(stored);
    return here.equals(stored) ? modelDdl : ddl(here);
  }

  /** Refuses options that only an admin may give. */
  public void requireRights(Caller caller, ModelDefinition model, Map<String, String> options) {
    if (Secrets.areReferredToIn(options) || Secrets.areReferredToIn(model.options())) {
      caller.require(Role.ADMIN, "a reference to a secret");
      if (extensions.models().trains(model)) {
        throw new SqlRecException(
            ErrorCode.UNSUPPORTED,
            "a model that is trained here cannot refer to a secret, since its jobs' files would hold it");
      }
    }
    if (caller.has(Role.ADMIN)) {
      return;
    }
    options.forEach(
        (key, value) -> {
          if (ADMIN_OPTION.matcher(key).matches()
              && !(key.equals(ModelFolder.OPTION)
                  && value.equals(folders().standard(model.name()).location()))) {
            caller.require(Role.ADMIN, "the option '" + key + "'");
          }
        });
    ModelBackend backend = extensions.models().backendOf(model);
    if (backend.needsAdmin(options)) {
      caller.require(
          Role.ADMIN,
          "the type `"
              + backend.name()
              + "` could reach the server's own files or run code on it, so it");
    }
  }

  /** Refuses a job that is too large for a developer, in any way that an admin has not granted. */
  public void requireShare(
      Caller caller,
      ModelDefinition model,
      Map<String, String> options,
      Map<String, String> granted) {
    if (!caller.has(Role.ADMIN)) {
      ModelBackend backend = extensions.models().backendOf(model);
      List<String> allowed = granted.isEmpty() ? List.of() : backend.excesses(model, granted);
      backend.excesses(model, options).stream()
          .filter(excess -> !allowed.contains(excess))
          .forEach(excess -> caller.require(Role.ADMIN, excess));
    }
  }

  /** Rights come first, so that a refusal tells nothing of the server's files. */
  public void admit(Caller caller, Edit edit, Definitions before) {
    Definitions after = before.with(edit.changed(), edit.removed());
    for (Entry entry : edit.changed()) {
      if (entry instanceof Entry.Service service) {
        requireRights(caller, service.model(), service.options());
      } else if (entry instanceof Entry.Model model) {
        requireRights(caller, model.definition(), model.definition().options());
        requireShare(caller, model.definition(), model.definition().options(), Map.of());
        if (before.find(model.key()) == null) {
          requireOwnFolder(model, after);
        }
      }
    }
  }

  /** A record that cannot be read spares the rest. */
  public List<Entry> restore(List<ModelRecord> records) {
    List<Entry> entries = new ArrayList<>();
    for (ModelRecord record : records) {
      try {
        entries.add(restore(record));
      } catch (SqlRecException failure) {
        LoggerFactory.getLogger(ModelEntries.class)
            .warn("{} cannot be read: {}", Entry.describe(record.key()), failure.reason());
      }
    }
    return entries;
  }

  private Entry restore(ModelRecord record) {
    String ddl = record instanceof ModelRecord.Model ? shown(record.ddl()) : record.ddl();
    SqlText source = new SqlText(ddl, Entry.describe(record.key()), 1, 1);
    return switch (record) {
      case ModelRecord.Model model ->
          new Entry.Model(definitionOf(model.ddl()), model, List.of(source));
      case ModelRecord.Checkpoint checkpoint -> new Entry.Checkpoint(checkpoint);
      case ModelRecord.Service service -> {
        if (!(extensions.parse(source) instanceof Statement.CreateService create)) {
          throw invalid("it is not a CREATE SERVICE statement");
        }
        yield new Entry.Service(
            definitionOf(service.modelDdl()), create.options(), service, List.of(source));
      }
    };
  }

  private ModelDefinition parse(String modelDdl) {
    if (extensions.parse(SqlText.of(modelDdl)) instanceof Statement.CreateModel create) {
      return new ModelDefinition(create.name().key(), create.columns(), create.options());
    }
    throw invalid("its stored model is not a CREATE MODEL statement");
  }

  private boolean isInCluster(ModelDefinition model, Map<String, String> options) {
    Optional<String> scoring = ServicePlan.scoring(options);
    if (scoring.equals(Optional.of(ServicePlan.IN_PROCESS))) {
      return false;
    }
    return !isStored
        || (extensions.models().hasCluster(settings)
            && (scoring.isPresent() || extensions.models().backendOf(model).server().isPresent()));
  }

  private void requireOwnFolder(Entry.Model model, Definitions definitions) {
    ModelFolder folder = folders().of(model.definition());
    String where = "the folder of " + Entry.describe(model.key()) + ", " + folder.location() + ", ";
    boolean bringsCheckpoints =
        !definitions.names(Definition.Kind.CHECKPOINT, model.key().name()).isEmpty();
    if (!bringsCheckpoints && folders().exists(folder, "")) {
      throw new SqlRecException(ErrorCode.ALREADY_EXISTS, where + "exists already");
    }
    for (Entry.Model other : definitions.all(Entry.Model.class)) {
      if (!other.key().equals(model.key())
          && ModelFolder.overlap(folder.location(), folders().of(other.definition()).location())) {
        throw invalid(where + "overlaps that of " + Entry.describe(other.key()));
      }
    }
  }

  private static ModelRecord.Checkpoint servable(
      String model, String name, Definitions definitions) {
    if (name.isEmpty()) {
      throw invalid("a service on model `" + model + "` needs CHECKPOINT = 'an exported one'");
    }
    ModelRecord.Checkpoint checkpoint = Entry.Checkpoint.succeeded(definitions, model, name);
    if (!checkpoint.isExport()) {
      throw invalid(
          Entry.describe(checkpoint.key()) + " is no export; serve what EXPORT MODEL makes of it");
    }
    return checkpoint;
  }

  public static String ddl(ModelDefinition model) {
    return "CREATE MODEL "
        + DdlText.quoted(model.name())
        + (model.columns().size() == 0
            ? ""
            : " " + DdlText.block(model.columns().fields().stream().map(Field::toString).toList()))
        + DdlText.with(model.options());
  }

  private static SqlRecException invalid(String reason) {
    return new SqlRecException(ErrorCode.INVALID, reason);
  }
}
