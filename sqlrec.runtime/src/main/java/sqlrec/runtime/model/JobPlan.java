package sqlrec.runtime.model;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.engine.Caller;
import sqlrec.api.model.Job;
import sqlrec.api.model.ModelBackend;
import sqlrec.api.model.ModelDefinition;
import sqlrec.api.model.Trainer;
import sqlrec.api.table.Field;
import sqlrec.codec.json.Json;
import sqlrec.parser.statement.Name;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.ModelEntries;
import sqlrec.runtime.service.ModelFolder;
import sqlrec.runtime.service.ModelProviders;

/**
 * What a {@code TRAIN}, {@code EXPORT} or {@code IMPORT} asks for, checked against the catalog.
 *
 * @param name the checkpoint that the statement names
 * @param output the folder that the job makes, within the model's
 * @param base the checkpoint that the job reads, or empty
 * @param file what an import reads, or empty
 */
record JobPlan(
    String verb, String ddl, String name, String output, String base, String file, Recipe recipe) {
  static final String LABELS = "label_columns";
  static final String EXPORT_SUFFIX = "_export";

  private static final String TRAIN = "train";

  private static final int CONFIG_FORMAT = 1;

  /** A model, and how one statement has it run. It holds nothing of the back end's bundle. */
  record Recipe(
      String type,
      ModelDefinition model,
      String modelDdl,
      ModelFolder folder,
      Map<String, String> options,
      Trainer trainer,
      List<String> exportParts) {
    static Recipe of(
        String modelDdl, Map<String, String> given, ModelEntries entries, Caller caller) {
      ModelDefinition model = entries.definitionOf(modelDdl);
      entries.requireRights(caller, model, given);
      ModelBackend backend = entries.extensions().models().backendOf(model);
      Set<String> fixed = Set.of(ModelProviders.TYPE_OPTION, ModelFolder.OPTION, LABELS);
      Map<String, String> options = new LinkedHashMap<>(model.options());
      given.forEach(
          (key, value) -> {
            if (!fixed.contains(key) && !backend.isFixed(key)) {
              options.put(key, value);
            }
          });
      entries.requireShare(caller, model, options, model.options());
      Trainer trainer =
          backend
              .trainer(model, options)
              .orElseThrow(
                  () ->
                      new SqlRecException(
                          ErrorCode.UNSUPPORTED,
                          "model `%s` has the type `%s`, which cannot be trained, exported or imported"
                              .formatted(model.name(), backend.name())));
      ModelFolder folder = entries.folders().of(model);
      return new Recipe(
          backend.name(), model, modelDdl, folder, options, trainer, backend.exportParts());
    }
  }

  JobPlan {
    ModelFolder.requireCheckpointName(name);
    Path _ = recipe.folder().checkpoint(output);
    if (!base.isEmpty() && ModelFolder.overlap(base, output)) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          "checkpoint `" + output + "` would replace its own base; give it another name");
    }
  }

  static JobPlan of(
      Statement.TrainModel train, Definitions definitions, ModelEntries entries, Caller caller) {
    String name = train.checkpoint().key();
    Recipe recipe = Recipe.of(ddlOf(train.model(), definitions), train.options(), entries, caller);
    String base =
        train.base() == null ? "" : trained(train.model(), train.base(), definitions).name();
    return new JobPlan(TRAIN, train.source().text(), name, name, base, "", recipe);
  }

  static JobPlan of(
      Statement.ExportModel export, Definitions definitions, ModelEntries entries, Caller caller) {
    // A type that cannot be exported says so before its lack of checkpoints shows.
    Recipe.of(ddlOf(export.model(), definitions), export.options(), entries, caller);
    ModelRecord.Checkpoint source = trained(export.model(), export.checkpoint(), definitions);
    Recipe recipe = Recipe.of(source.modelDdl(), export.options(), entries, caller);
    String name = source.name();
    return new JobPlan(
        "export", export.source().text(), name, name + EXPORT_SUFFIX, name, "", recipe);
  }

  static JobPlan of(
      Statement.ImportModel imported,
      Definitions definitions,
      ModelEntries entries,
      Caller caller) {
    String name = imported.checkpoint().key();
    Recipe recipe =
        Recipe.of(ddlOf(imported.model(), definitions), imported.options(), entries, caller);
    Path file = Path.of(imported.file()).toAbsolutePath().normalize();
    if (imported.file().isBlank() || !Files.isReadable(file)) {
      throw new SqlRecException(ErrorCode.NOT_FOUND, "the server cannot read " + file);
    }
    if (liesIn(file, recipe.folder().checkpoint(name))) {
      throw new SqlRecException(
          ErrorCode.INVALID, file + " lies in the checkpoint that it would replace");
    }
    return new JobPlan("import", imported.source().text(), name, name, "", file.toString(), recipe);
  }

  String model() {
    return recipe.model().name();
  }

  boolean isExport() {
    return !verb.equals(TRAIN);
  }

  /** The checkpoints that it makes. */
  List<String> targets() {
    return isExport() && !recipe.exportParts().isEmpty()
        ? recipe.exportParts().stream().map(part -> output + "/" + part).toList()
        : List.of(output);
  }

  List<ModelRecord.Checkpoint> records(long now) {
    return targets().stream()
        .map(
            target ->
                new ModelRecord.Checkpoint(
                    model(),
                    target,
                    recipe.modelDdl(),
                    ddl,
                    isExport(),
                    "",
                    ModelRecord.Status.CREATED,
                    Map.of(),
                    "",
                    now,
                    now))
        .toList();
  }

  /** Where the job reads its base. */
  Path baseFolder(long began) {
    ModelFolder folder = recipe.folder();
    return folder.isLocal() ? folder.checkpoint(base) : folder.work(began).resolve("base");
  }

  /** Only training is shared among nodes. Several that export would write the same files. */
  Job job(long began, List<Path> data) {
    Trainer trainer = recipe.trainer();
    return new Job(
        model() + "-" + name + (isExport() ? "-" + verb : ""),
        isExport() ? new Trainer(trainer.module(), trainer.sources(), trainer.image(), 0) : trainer,
        verb,
        Json.capture(json -> writeConfig(json, began, data)),
        recipe.options());
  }

  private void writeConfig(JsonGenerator json, long began, List<Path> data) throws IOException {
    json.writeStartObject();
    json.writeNumberField("format", CONFIG_FORMAT);
    json.writeStringField("type", recipe.type());
    json.writeArrayFieldStart("columns");
    for (Field column : recipe.model().columns().fields()) {
      json.writeStartObject();
      json.writeStringField("name", column.name());
      json.writeStringField("type", column.type().toString());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeObjectFieldStart("options");
    for (Map.Entry<String, String> option : recipe.options().entrySet()) {
      json.writeStringField(option.getKey(), option.getValue());
    }
    json.writeEndObject();
    json.writeFieldName("data");
    json.writeArray(data.stream().map(Path::toString).toArray(String[]::new), 0, data.size());
    json.writeStringField("base", base.isEmpty() ? null : baseFolder(began).toString());
    json.writeStringField("output", recipe.folder().output(began).toString());
    if (!file.isEmpty()) {
      json.writeStringField("file", file);
    }
    json.writeEndObject();
  }

  /** A link may give either of the two another name. */
  private static boolean liesIn(Path file, Path folder) {
    try {
      return file.startsWith(folder)
          || (Files.exists(folder) && file.toRealPath().startsWith(folder.toRealPath()));
    } catch (IOException e) {
      throw new SqlRecException(ErrorCode.STORE, "the server cannot read " + file + ": " + e, e);
    }
  }

  private static String ddlOf(Name model, Definitions definitions) {
    return ((Entry.Model) definitions.require(Entry.key(Definition.Kind.MODEL, model.key())))
        .record()
        .ddl();
  }

  private static ModelRecord.Checkpoint trained(Name model, Name name, Definitions definitions) {
    ModelRecord.Checkpoint checkpoint =
        Entry.Checkpoint.succeeded(definitions, model.key(), name.key());
    if (checkpoint.isExport()) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          Entry.describe(checkpoint.key()) + " is an export; name one that TRAIN has made");
    }
    return checkpoint;
  }
}
