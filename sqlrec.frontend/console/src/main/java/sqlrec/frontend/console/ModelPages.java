package sqlrec.frontend.console;

import static sqlrec.frontend.console.Answers.object;

import java.util.List;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.inspect.Curves;
import sqlrec.codec.script.Quotes;

/** The data of the pages on models, checkpoints and services. */
final class ModelPages {
  private static final int PAGE_SIZE = 10;

  private ModelPages() {}

  static Object model(Visit visit, String name) {
    return object(
            "tableData",
            Described.of(visit.run("DESCRIBE FORMATTED MODEL " + Quotes.name(name))).rows())
        .and("ddl", Grid.text(visit.run("DESCRIBE MODEL " + Quotes.name(name)), 0, 0));
  }

  static Object checkpoints(Visit visit, String model) {
    List<ModelRecord.Checkpoint> all = visit.catalog().checkpoints(model);
    int page = visit.count("page", 1);
    int size = visit.count("pageSize", PAGE_SIZE);
    return object(
            "items",
            all.stream().skip((page - 1L) * size).limit(size).map(ModelPages::item).toList())
        .and("total", all.size())
        .and("page", page)
        .and("pageSize", size)
        .and("totalPages", Math.ceilDiv(all.size(), size));
  }

  static Object checkpoint(Visit visit, String model, String name) {
    ModelRecord.Checkpoint checkpoint = visit.catalog().checkpoint(model, name);
    return item(checkpoint)
        .and("modelName", checkpoint.model())
        .and("ddl", checkpoint.ddl())
        .and("modelDdl", checkpoint.modelDdl())
        .and("yaml", checkpoint.manifest())
        .and("metrics", checkpoint.metrics())
        .and("failure", checkpoint.failure());
  }

  static Object curves(Visit visit, String model, String checkpoint) {
    Curves curves =
        visit.catalog().curves(model, checkpoint).orElse(new Curves("", List.of(), List.of()));
    return object("axis", curves.axis())
        .and("steps", curves.steps())
        .and(
            "series",
            curves.series().stream()
                .map(series -> object("name", series.name()).and("values", series.values()))
                .toList());
  }

  static Object service(Visit visit, String name) {
    ModelRecord.Service service = visit.catalog().service(name);
    return object(
            "tableData",
            Described.of(visit.run("DESCRIBE FORMATTED SERVICE " + Quotes.name(name))).rows())
        .and("ddl", service.ddl())
        .and("yaml", service.manifest());
  }

  private static Answers.Members item(ModelRecord.Checkpoint checkpoint) {
    return object("checkpointName", checkpoint.name())
        .and("checkpointType", checkpoint.type())
        .and("status", checkpoint.status().toString())
        .and("createdAt", checkpoint.createdAt())
        .and("updatedAt", checkpoint.updatedAt());
  }
}
