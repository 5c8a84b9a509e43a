package sqlrec.runtime.generation;

import java.util.List;
import java.util.Locale;
import sqlrec.api.ErrorCode;
import sqlrec.api.Position;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.connector.TableDefinition;
import sqlrec.parser.statement.Statement;

/** One object of the catalog. */
public sealed interface Entry {
  Definition.Key key();

  /** The statements that define it. */
  List<SqlText> sources();

  default Position position() {
    return sources().getFirst().start();
  }

  default Definition toDefinition() {
    return new Definition(
        key(),
        sources().stream().map(SqlText::text).toList(),
        this instanceof Api api ? api.function() : "");
  }

  /** A key of something that is in a database. */
  static Definition.Key key(Definition.Kind kind, String database, String name) {
    return new Definition.Key(
        kind, database.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
  }

  /** A key of something that is in no database. */
  static Definition.Key key(Definition.Kind kind, String name) {
    return new Definition.Key(kind, "", name.strip().toLowerCase(Locale.ROOT));
  }

  static Definition.Key tableKey(String database, String name) {
    return key(Definition.Kind.TABLE, database, name);
  }

  /** As in "SQL function `feed`". */
  static String describe(Definition.Key key) {
    String kind =
        switch (key.kind()) {
          case DATABASE -> "database";
          case TABLE -> "table";
          case SQL_FUNCTION -> "SQL function";
          case JAVA_FUNCTION -> "Java function";
          case API -> "API";
        };
    return kind
        + " `"
        + (key.database().isEmpty() || key.database().equals(Definitions.DEFAULT_DATABASE)
            ? ""
            : key.database() + ".")
        + key.name()
        + "`";
  }

  /** A database, as it was spelled. */
  record Database(String name, List<SqlText> sources) implements Entry {
    public static Database named(String name) {
      return new Database(
          name, List.of(SqlText.of("CREATE DATABASE `" + name.replace("`", "``") + "`")));
    }

    @Override
    public Definition.Key key() {
      return Entry.key(Definition.Kind.DATABASE, name);
    }
  }

  /** A stored table. */
  record StoredTable(TableDefinition definition, List<SqlText> sources) implements Entry {
    /** The database is spelled as the catalog has it, since stores put it into their keys. */
    public static StoredTable of(Statement.CreateTable statement, String database) {
      if (statement.primaryKey().size() > 1) {
        throw new SqlRecException(ErrorCode.UNSUPPORTED, "a primary key has one column")
            .at(statement.primaryKey().get(1).position());
      }
      int key =
          statement.primaryKey().isEmpty()
              ? -1
              : statement.columns().indexOf(statement.primaryKey().getFirst().text());
      return new StoredTable(
          new TableDefinition(
              database,
              statement.name().table().text(),
              statement.columns(),
              key,
              statement.options()),
          List.of(statement.source()));
    }

    @Override
    public Definition.Key key() {
      return tableKey(definition.database(), definition.name());
    }
  }

  /** A Java function. */
  record JavaClass(Definition.Key key, String className, List<SqlText> sources) implements Entry {
    public static JavaClass of(Statement.CreateFunction statement, String database) {
      return new JavaClass(
          Entry.key(Definition.Kind.JAVA_FUNCTION, database, statement.name().table().text()),
          statement.className().strip(),
          List.of(statement.source()));
    }
  }

  /** A SQL function, from its {@code CREATE} to its {@code RETURN}. */
  record SqlFunction(String name, List<SqlText> sources) implements Entry {
    @Override
    public Definition.Key key() {
      return Entry.key(Definition.Kind.SQL_FUNCTION, name);
    }
  }

  /** An API, and the function that it publishes. */
  record Api(String name, String function, List<SqlText> sources) implements Entry {
    public static Api of(Statement.CreateApi statement) {
      return new Api(
          statement.name().key(), statement.function().key(), List.of(statement.source()));
    }

    @Override
    public Definition.Key key() {
      return Entry.key(Definition.Kind.API, name);
    }
  }
}
