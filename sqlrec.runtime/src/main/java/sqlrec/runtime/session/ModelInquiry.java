package sqlrec.runtime.session;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.model.ModelDefinition;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.parser.statement.Name;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.ModelEntries;
import sqlrec.runtime.generation.Generation;

/** Answers {@code DESCRIBE} for models, checkpoints and services, with secrets masked. */
final class ModelInquiry {
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");
  private static final Schema FORMATTED =
      Schema.of(new Field("col_name", DataType.VARCHAR), new Field("data_type", DataType.VARCHAR));

  private final Generation generation;
  private final TableBuilder rows = new TableBuilder(FORMATTED, 0);

  ModelInquiry(Generation generation) {
    this.generation = generation;
  }

  Table checkpoints(Name model) {
    return Results.list(
        "checkpoint",
        generation.definitions().names(Definition.Kind.CHECKPOINT, model(model).key().name()));
  }

  Table describe(Statement.DescribeModel describe) {
    Entry.Model model = model(describe.name());
    ModelRecord.Checkpoint checkpoint =
        describe.checkpoint() == null
            ? null
            : Entry.Checkpoint.require(
                generation.definitions(), model.key().name(), describe.checkpoint().key());
    if (!describe.formatted()) {
      ModelEntries models =
          new ModelEntries(generation.extensions(), generation.workers().settings(), true);
      return statement(checkpoint == null ? models.shown(model.record().ddl()) : checkpoint.ddl());
    }
    rows.addRow("# Model Information", "").addRow("Model Name:", model.key().name());
    times(model.record());
    fields(model.definition());
    if (checkpoint != null) {
      section("# Checkpoint Information");
      rows.addRow("Checkpoint Name:", checkpoint.name())
          .addRow("Checkpoint Type:", checkpoint.type())
          .addRow("Status:", checkpoint.status().toString());
      times(checkpoint);
      checkpoint
          .metrics()
          .forEach((name, value) -> rows.addRow("Metric " + name + ":", value.toString()));
      if (!checkpoint.failure().isEmpty()) {
        rows.addRow("Failure:", checkpoint.failure());
      }
    }
    return rows.build();
  }

  Table describe(Statement.DescribeService describe) {
    Entry.Service service =
        (Entry.Service)
            generation
                .definitions()
                .require(Entry.key(Definition.Kind.SERVICE, describe.name().key()));
    ModelRecord.Service record = service.record();
    if (!describe.formatted()) {
      return statement(record.ddl());
    }
    rows.addRow("# Service Information", "")
        .addRow("Service Name:", record.name())
        .addRow("Model Name:", record.model());
    if (!record.checkpoint().isEmpty()) {
      rows.addRow("Checkpoint Name:", record.checkpoint());
    }
    rows.addRow("URL:", record.url().isEmpty() ? "(none)" : DdlText.masked("url", record.url()));
    times(record);
    List<SqlRecException> failures = generation.failures().get(service.key());
    if (failures != null) {
      rows.addRow("Failure:", failures.getFirst().reason());
    }
    fields(service.model());
    return rows.build();
  }

  private Entry.Model model(Name name) {
    return (Entry.Model)
        generation.definitions().require(Entry.key(Definition.Kind.MODEL, name.key()));
  }

  private Table statement(String ddl) {
    Map<String, String> options =
        switch (generation.extensions().parse(SqlText.of(ddl))) {
          case Statement.CreateModel create -> create.options();
          case Statement.CreateService create -> create.options();
          case Statement.TrainModel train -> train.options();
          case Statement.ExportModel export -> export.options();
          case Statement.ImportModel imported -> imported.options();
          default -> Map.of();
        };
    return Results.list("create sql", List.of(DdlText.maskedIn(ddl, options)));
  }

  private void fields(ModelDefinition model) {
    columns("# Input Fields", model.columns());
    Schema outputs;
    try {
      outputs = generation.extensions().models().backendOf(model).outputs(model);
    } catch (SqlRecException unknownWithoutItsBackEnd) {
      outputs = Schema.of();
    }
    columns("# Output Fields", outputs);
    section("# Model Parameters");
    rows.addRow(
        model.options().isEmpty() ? "(none)" : "Key", model.options().isEmpty() ? "" : "Value");
    model.options().forEach((key, value) -> rows.addRow(key, DdlText.masked(key, value)));
  }

  private void columns(String title, Schema columns) {
    section(title);
    rows.addRow(columns.size() == 0 ? "(none)" : "Name", columns.size() == 0 ? "" : "Type");
    columns.fields().forEach(field -> rows.addRow(field.name(), field.type().toString()));
  }

  private void section(String title) {
    rows.addRow("", "").addRow(title, "");
  }

  private void times(ModelRecord record) {
    rows.addRow("Created At:", time(record.createdAt()))
        .addRow("Updated At:", time(record.updatedAt()));
  }

  /** What comes from a folder of SQL has no times. */
  private static String time(long millis) {
    return millis == 0
        ? ""
        : TIME.format(Instant.ofEpochMilli(millis).atZone(ZoneId.systemDefault()));
  }
}
