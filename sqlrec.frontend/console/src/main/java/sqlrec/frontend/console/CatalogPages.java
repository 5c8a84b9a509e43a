package sqlrec.frontend.console;

import static sqlrec.frontend.console.Answers.object;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sqlrec.api.catalog.Definition.Kind;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.inspect.FunctionView;
import sqlrec.api.inspect.Inspector;
import sqlrec.api.inspect.TableView;
import sqlrec.api.table.Field;
import sqlrec.api.table.Table;
import sqlrec.codec.script.Quotes;

/** The data of the pages on tables, functions and APIs. */
final class CatalogPages {
  private CatalogPages() {}

  static Object list(Visit visit, Kind kind) {
    return visit.catalog().names(kind).stream()
        .map(name -> object("id", name).and("name", name))
        .toList();
  }

  /** The engine keeps no owner or time for a table, though clients expect the members. */
  static Object tables(Visit visit, String database) {
    return visit.catalog().tables(database).stream()
        .map(
            name ->
                object("id", name)
                    .and("name", name)
                    .and("database", database)
                    .and("owner", "")
                    .and("tableType", "MANAGED_TABLE")
                    .and("createTime", 0))
        .toList();
  }

  static Object table(Visit visit, String database, String name) {
    TableView table = visit.catalog().table(database, name);
    Map<Boolean, List<Field>> byIsKey =
        table.columns().fields().stream()
            .collect(
                Collectors.partitioningBy(field -> table.partitionKeys().contains(field.name())));
    Described rows = new Described().section("Columns").add(byIsKey.getOrDefault(false, List.of()));
    if (!table.partitionKeys().isEmpty()) {
      rows.section("Partition Keys").add(byIsKey.getOrDefault(true, List.of()));
    }
    return object("tableData", rows.rows());
  }

  static Object function(Visit visit, String name) {
    Inspector catalog = visit.catalog();
    FunctionView function = catalog.function(name);
    Described rows =
        new Described().section("Function Information").add("Function Name:", function.name());
    catalog.failure(Kind.SQL_FUNCTION, name).ifPresent(reason -> rows.add("Failure:", reason));
    rows.section("SQL Statements");
    for (int i = 0; i < function.statements().size(); i++) {
      rows.add("SQL " + (i + 1) + ":", function.statements().get(i));
    }
    return rows.rows();
  }

  static Object functionInputs(Visit visit, String name) {
    return inputs(visit.catalog().function(name).inputs());
  }

  static Object api(Visit visit, String given) {
    Inspector catalog = visit.catalog();
    String function = catalog.functionOf(given);
    String name = given.strip().toLowerCase(Locale.ROOT);
    List<String> times = versionTimes(visit, name);
    Described rows =
        new Described()
            .section("API Information")
            .add("API Name:", name)
            .add("Function Name:", function)
            .add("Created At:", times.isEmpty() ? "" : times.getFirst())
            .add("Updated At:", times.isEmpty() ? "" : times.getLast());
    catalog.failure(Kind.API, name).ifPresent(reason -> rows.add("Failure:", reason));
    return object("tableData", rows.rows())
        .and(
            "inputs",
            visit.engine().apis().stream()
                .filter(api -> api.name().equals(name))
                .findFirst()
                .map(api -> inputs(api.inputs()))
                .orElse(List.of()));
  }

  /** Oldest first, to the second. */
  private static List<String> versionTimes(Visit visit, String api) {
    Table versions = visit.run("SHOW API VERSIONS " + Quotes.name(api));
    int column = versions.schema().indexOf("created_at");
    return IntStream.range(0, versions.rowCount())
        .filter(row -> !versions.column(column).isNull(row))
        .mapToObj(row -> String.valueOf(Grid.text(versions, row, column)))
        .map(time -> time.replaceFirst("\\.\\d+$", ""))
        .sorted()
        .toList();
  }

  private static List<Answers.Members> inputs(List<ApiRequest.Input> inputs) {
    return inputs.stream()
        .map(input -> object("name", input.name()).and("columns", Answers.columns(input.schema())))
        .toList();
  }
}
