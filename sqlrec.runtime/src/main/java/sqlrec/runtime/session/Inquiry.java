package sqlrec.runtime.session;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.catalog.Definition;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.compiler.ProgramCompiler;
import sqlrec.parser.event.EventIndex;
import sqlrec.parser.statement.Statement;
import sqlrec.parser.statement.TableName;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.ShownSql;
import sqlrec.runtime.generation.Generation;

/** Answers {@code SHOW} and {@code DESCRIBE}. */
record Inquiry(Generation generation, String database, CacheTables cacheTables) {
  private static final String CREATE_SQL = "create sql";

  Table answer(Statement.Inquiring statement) {
    Definitions definitions = generation.definitions();
    return switch (statement) {
      case Statement.Show show -> show(show);
      case Statement.ShowCheckpoints show -> new ModelInquiry(generation).checkpoints(show.model());
      case Statement.DescribeModel describe -> new ModelInquiry(generation).describe(describe);
      case Statement.DescribeService describe -> new ModelInquiry(generation).describe(describe);
      case Statement.ShowCreateTable show -> {
        CachedTable cached = cached(show.name());
        yield Results.list(
            CREATE_SQL,
            List.of(
                cached != null
                    ? DdlText.maskedSql(cached.statement())
                    : DdlText.of(stored(show.name()))));
      }
      case Statement.DescribeTable describe -> {
        CachedTable cached = cached(describe.name());
        TableBuilder rows =
            new TableBuilder(
                Schema.of(new Field("name", DataType.VARCHAR), new Field("type", DataType.VARCHAR)),
                0);
        (cached != null ? cached.rows().schema() : stored(describe.name()).schema())
            .fields()
            .forEach(field -> rows.addRow(field.name(), DdlText.of(field.type())));
        yield cached != null ? rows.build() : withIndexes(rows.build(), stored(describe.name()));
      }
      case Statement.DescribeSqlFunction describe ->
          Results.list(
              CREATE_SQL,
              List.of(
                  DdlText.of(
                      (Entry.SqlFunction)
                          definitions.require(
                              Entry.key(Definition.Kind.SQL_FUNCTION, describe.name().text())),
                      new ShownSql(generation.extensions()))));
      case Statement.DescribeApi describe ->
          Results.list(
              CREATE_SQL,
              List.of(
                  DdlText.of(
                      (Entry.Api)
                          definitions.require(
                              Entry.key(Definition.Kind.API, describe.name().text())),
                      generation.extensions().dialect())));
    };
  }

  private Table show(Statement.Show show) {
    return switch (show.listing()) {
      case DATABASES ->
          Results.list(
              "database name",
              generation.definitions().all(Entry.Database.class).stream()
                  .map(Entry.Database::name)
                  .sorted()
                  .toList());
      case DIALECTS -> DialectChoice.list(generation.dialects());
      case SQL_FUNCTIONS -> Results.list("sql function", generation.sqlFunctionNames());
      case APIS -> Results.list("api", generation.definitions().names(Definition.Kind.API, ""));
      case MODELS ->
          Results.list("model", generation.definitions().names(Definition.Kind.MODEL, ""));
      case SERVICES ->
          Results.list("service", generation.definitions().names(Definition.Kind.SERVICE, ""));
      case FUNCTIONS ->
          Results.list(
              "function name",
              Stream.of(
                      ProgramCompiler.standardFunctions(),
                      generation.scalarFunctions().keySet(),
                      generation.tableFunctions().keySet())
                  .flatMap(Collection::stream)
                  .map(this::asCalledHere)
                  .distinct()
                  .sorted()
                  .toList());
      case TABLES -> {
        String in =
            generation
                .definitions()
                .database(show.database() == null ? database : show.database().text())
                .name();
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        if (in.equalsIgnoreCase(database)) {
          cacheTables.shapes().forEach(table -> names.add(table.name()));
        }
        names.addAll(generation.tableNames(in));
        yield Results.list("table name", names);
      }
    };
  }

  /** Each index stands beside the first column of its key, so that a row is still a column. */
  private static Table withIndexes(Table columns, TableDefinition table) {
    List<EventIndex> indexes = EventIndex.of(table);
    if (indexes.isEmpty()) {
      return columns;
    }
    String[] listed = new String[columns.rowCount()];
    for (EventIndex index : indexes) {
      int row = index.order().keys().isEmpty() ? 0 : index.order().keys().getFirst();
      String text = (index.name() + " " + index.details(table.schema())).replace("`", "");
      listed[row] = listed[row] == null ? text : listed[row] + "; " + text;
    }
    return columns.append(
        columns.schema().with(new Field("indexes", DataType.VARCHAR)),
        Column.ofObjects(DataType.VARCHAR, listed, listed.length));
  }

  private String asCalledHere(String function) {
    String here = database.toLowerCase(Locale.ROOT) + ".";
    return function.startsWith(here) ? function.substring(here.length()) : function;
  }

  private @Nullable CachedTable cached(TableName name) {
    return name.database() == null ? cacheTables.find(name.table().text()) : null;
  }

  private TableDefinition stored(TableName name) {
    return ((Entry.StoredTable)
            generation
                .definitions()
                .require(
                    Entry.tableKey(
                        name.database() == null ? database : name.database().text(),
                        name.table().text())))
        .definition();
  }
}
