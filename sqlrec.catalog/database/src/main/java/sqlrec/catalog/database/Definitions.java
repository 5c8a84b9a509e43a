package sqlrec.catalog.database;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.Script;
import sqlrec.codec.script.Quotes;

/** Definitions to rows, and rows to scripts, for any database. The caller holds the transaction. */
final class Definitions {
  private static final String DEFAULT_DATABASE = "default";
  private static final int LONGEST_NAME = 255;

  /** On a line of its own, or a statement's trailing comment would swallow it. */
  private static final String SEPARATOR = "\n;\n";

  private final DefinitionMapper mapper;

  Definitions(DefinitionMapper mapper) {
    this.mapper = mapper;
  }

  /** A row that cannot be read is reported and left out. */
  List<Script> load(Consumer<String> damage) {
    List<Script> scripts = new ArrayList<>();
    for (Row row : mapper.selectDatabases()) {
      scripts.add(script(row.content(), "database " + row.name(), DEFAULT_DATABASE));
    }
    for (Row row : mapper.selectTables()) {
      scripts.add(script(row.content(), "table " + qualified(row), row.database()));
    }
    for (Row row : mapper.selectJavaFunctions()) {
      scripts.add(script(row.content(), "Java function " + qualified(row), row.database()));
    }
    for (Row row : mapper.selectFunctions()) {
      try {
        String text = String.join(SEPARATOR, StatementList.read(row));
        scripts.add(script(text, "function " + row.name(), DEFAULT_DATABASE));
      } catch (SqlRecException unreadable) {
        damage.accept(unreadable.reason());
      }
    }
    for (Row row : mapper.selectApis()) {
      scripts.add(
          script(
              "CREATE API " + Quotes.name(row.name()) + " WITH " + Quotes.name(row.content()),
              "API " + row.name(),
              DEFAULT_DATABASE));
    }
    return scripts;
  }

  /** Replacing a definition keeps the time of its creation. */
  void put(Definition definition, long now) {
    Definition.Key key = definition.key();
    List.of(key.database(), key.name(), definition.target()).forEach(Definitions::requireShort);
    Row row = new Row(key.database(), key.name(), content(definition));
    switch (key.kind()) {
      case DATABASE -> {
        if (mapper.updateDatabase(row, now) == 0) {
          mapper.insertDatabase(row, now);
        }
      }
      case TABLE -> {
        if (mapper.updateTable(row, now) == 0) {
          mapper.insertTable(row, now);
        }
      }
      case JAVA_FUNCTION -> {
        if (mapper.updateJavaFunction(row, now) == 0) {
          mapper.insertJavaFunction(row, now);
        }
      }
      case SQL_FUNCTION -> {
        if (mapper.updateFunction(row, now) == 0) {
          mapper.insertFunction(row, now);
        }
      }
      case API -> {
        if (mapper.updateApi(row, now) == 0) {
          mapper.insertApi(row, now);
        }
      }
      case MODEL, CHECKPOINT, SERVICE ->
          throw new IllegalArgumentException(key + " is stored as a ModelRecord");
    }
  }

  static void requireShort(String name) {
    if (name.length() > LONGEST_NAME) {
      throw new SqlRecException(
          ErrorCode.LIMIT, "a stored name has at most " + LONGEST_NAME + " characters");
    }
  }

  /** Leaves models, checkpoints and services to {@link ModelRecords}. */
  void remove(Definition.Key key) {
    switch (key.kind()) {
      case DATABASE -> mapper.deleteDatabase(key.name());
      case TABLE -> mapper.deleteTable(key.database(), key.name());
      case JAVA_FUNCTION -> mapper.deleteJavaFunction(key.database(), key.name());
      case SQL_FUNCTION -> mapper.deleteFunction(key.name());
      case API -> mapper.deleteApi(key.name());
      case MODEL, CHECKPOINT, SERVICE -> {}
    }
  }

  private static String content(Definition definition) {
    return switch (definition.key().kind()) {
      case SQL_FUNCTION -> StatementList.write(definition.statements());
      case API -> definition.target();
      default -> String.join(SEPARATOR, definition.statements());
    };
  }

  private static String qualified(Row row) {
    return row.database().equals(DEFAULT_DATABASE) ? row.name() : row.database() + "." + row.name();
  }

  private static Script script(String text, String origin, String database) {
    return new Script(new SqlText(text, origin, 1, 1), database);
  }
}
