package sqlrec.runtime.definition;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.service.ModelFolder;

/** Writes and reads {@code ALTER MODEL ... ADD CHECKPOINT}, which records files that exist. */
public final class AddedCheckpoints {
  private static final String TYPE = "type";
  private static final String MADE_FROM = "made_from";
  private static final String METRIC = "metric.";

  private AddedCheckpoints() {}

  /** The earlier model is empty if the checkpoint was made from the present one. */
  public static String statement(ModelRecord.Checkpoint checkpoint, String earlierModel) {
    Map<String, String> options = new LinkedHashMap<>();
    options.put(TYPE, checkpoint.type());
    checkpoint.metrics().forEach((name, value) -> options.put(METRIC + name, value.toString()));
    if (!earlierModel.isEmpty()) {
      options.put(MADE_FROM, earlierModel);
    }
    return statement(checkpoint.model(), checkpoint.name(), options);
  }

  /** Only an admin may ask, since the answer tells of the server's files. */
  public static Entry.Checkpoint entry(
      Statement.AddCheckpoint add, Definitions definitions, ModelEntries models) {
    Entry.Model model =
        (Entry.Model) definitions.require(Entry.key(Definition.Kind.MODEL, add.model().key()));
    String name = add.checkpoint().key();
    ModelFolder.requireCheckpointName(name);
    for (String other : definitions.names(Definition.Kind.CHECKPOINT, model.key().name())) {
      if (ModelFolder.overlap(name, other)) {
        throw new SqlRecException(
            ErrorCode.ALREADY_EXISTS,
            Entry.describe(Entry.key(Definition.Kind.CHECKPOINT, model.key().name(), other))
                + " has that folder already");
      }
    }
    String type = add.options().getOrDefault(TYPE, "");
    if (!type.equals("origin") && !type.equals("export")) {
      throw new SqlRecException(
          ErrorCode.BAD_VALUE, "the option '" + TYPE + "' must be 'origin' or 'export'");
    }
    ModelFolder folder = models.folders().of(model.definition());
    if (!models.folders().exists(folder, name)) {
      throw new SqlRecException(
          ErrorCode.NOT_FOUND,
          "there is no folder " + folder.locationOf(name) + "; copy the checkpoint's files there");
    }
    long now = System.currentTimeMillis();
    return new Entry.Checkpoint(
        new ModelRecord.Checkpoint(
            model.key().name(),
            name,
            madeFrom(add, model, definitions, models).record().ddl(),
            statement(model.key().name(), name, Map.of(TYPE, type)),
            type.equals("export"),
            "",
            ModelRecord.Status.SUCCEEDED,
            metrics(add.options()),
            "",
            now,
            now));
  }

  private static String statement(String model, String name, Map<String, String> options) {
    return "ALTER MODEL %s ADD CHECKPOINT = %s%s"
        .formatted(DdlText.quoted(model), DdlText.literal(name), DdlText.with(options));
  }

  private static Entry.Model madeFrom(
      Statement.AddCheckpoint add,
      Entry.Model model,
      Definitions definitions,
      ModelEntries models) {
    String given = add.options().get(MADE_FROM);
    if (given == null) {
      return model;
    }
    if (models.extensions().parse(new SqlText(given, "'" + MADE_FROM + "'", 1, 1))
            instanceof Statement.CreateModel create
        && create.name().key().equals(model.key().name())) {
      return models.model(create, definitions);
    }
    throw new SqlRecException(
        ErrorCode.BAD_VALUE,
        "the option '" + MADE_FROM + "' must be a CREATE MODEL of `" + model.key().name() + "`");
  }

  private static Map<String, Double> metrics(Map<String, String> options) {
    Map<String, Double> metrics = new HashMap<>();
    options.forEach(
        (option, value) -> {
          try {
            if (option.startsWith(METRIC)) {
              metrics.put(option.substring(METRIC.length()), Double.valueOf(value));
            }
          } catch (NumberFormatException e) {
            throw new SqlRecException(
                ErrorCode.BAD_VALUE, "the option '" + option + "' must be a number", e);
          }
        });
    return metrics;
  }
}
