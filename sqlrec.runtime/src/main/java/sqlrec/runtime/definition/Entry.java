package sqlrec.runtime.definition;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Position;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.ApiState;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Declared;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.catalog.Rollout;
import sqlrec.api.catalog.TableLayout;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.model.ModelDefinition;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.service.ServicePlan;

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
        DialectText.statementsOf(sources()),
        this instanceof Api api ? api.function() : "",
        switch (this) {
          case Database database -> new Declared.Database(database.comment());
          case StoredTable table -> new Declared.Table(table.definition(), table.layout());
          case JavaClass function -> new Declared.JavaFunction(function.className());
          case Api api -> new Declared.Api(api.state());
          default -> null;
        });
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
    if (key.kind() == Definition.Kind.CHECKPOINT) {
      return "checkpoint `" + key.name() + "` of model `" + key.database() + "`";
    }
    String kind =
        switch (key.kind()) {
          case DATABASE -> "database";
          case TABLE -> "table";
          case SQL_FUNCTION -> "SQL function";
          case JAVA_FUNCTION -> "Java function";
          case API -> "API";
          case MODEL -> "model";
          case CHECKPOINT -> "checkpoint";
          case SERVICE -> "service";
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
  record Database(String name, String comment, List<SqlText> sources) implements Entry {
    public static Database named(String name) {
      return named(name, "");
    }

    public static Database named(String name, String comment) {
      String remark = comment.isEmpty() ? "" : " COMMENT " + DdlText.literal(comment);
      return new Database(
          name, comment, List.of(SqlText.of("CREATE DATABASE " + DdlText.quoted(name) + remark)));
    }

    @Override
    public Definition.Key key() {
      return Entry.key(Definition.Kind.DATABASE, name);
    }
  }

  /** A stored table. */
  record StoredTable(TableDefinition definition, TableLayout layout, List<SqlText> sources)
      implements Entry {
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
          statement.layout(),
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

  /** A SQL function, from its {@code CREATE} to its {@code RETURN}, or one {@code DEPLOY}. */
  record SqlFunction(String name, List<SqlText> sources) implements Entry {
    public boolean isDeployment() {
      return sources.size() == 1;
    }

    /** The API that comes with a deployment. */
    public Api api() {
      String create = "CREATE API " + DdlText.quoted(name) + " WITH " + DdlText.quoted(name);
      return new Api(
          name,
          name,
          ApiState.NONE,
          List.of(sources.getFirst().saying(create).in(SqlText.DEFAULT_DIALECT)));
    }

    @Override
    public Definition.Key key() {
      return Entry.key(Definition.Kind.SQL_FUNCTION, name);
    }
  }

  /** What the catalog keeps as a record, and not as statements alone. */
  sealed interface Recorded extends Entry {
    ModelRecord record();

    @Override
    default Definition.Key key() {
      return record().key();
    }
  }

  /** A model. */
  record Model(ModelDefinition definition, ModelRecord.Model record, List<SqlText> sources)
      implements Recorded {}

  /** A checkpoint. */
  record Checkpoint(ModelRecord.Checkpoint record) implements Recorded {
    public static ModelRecord.Checkpoint require(
        Definitions definitions, String model, String name) {
      return ((Checkpoint) definitions.require(Entry.key(Definition.Kind.CHECKPOINT, model, name)))
          .record;
    }

    /** Like {@link #require}, for one whose files are whole. */
    public static ModelRecord.Checkpoint succeeded(
        Definitions definitions, String model, String name) {
      ModelRecord.Checkpoint found = require(definitions, model, name);
      if (found.status() != ModelRecord.Status.SUCCEEDED) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            Entry.describe(found.key())
                + (found.status() == ModelRecord.Status.FAILED
                    ? " has failed"
                    : " is still being made"));
      }
      return found;
    }

    @Override
    public List<SqlText> sources() {
      return List.of(SqlText.of(record.ddl()));
    }
  }

  /** A service, with the model as it was when its checkpoint was made. */
  record Service(
      ModelDefinition model,
      Map<String, String> options,
      ModelRecord.Service record,
      List<SqlText> sources)
      implements Recorded {
    public ServicePlan plan() {
      return new ServicePlan(record.name(), model, record.checkpoint(), options, record.url());
    }
  }

  /** An API, and the function that it publishes. */
  record Api(String name, String function, ApiState state, List<SqlText> sources) implements Entry {
    public static Api of(Statement.CreateApi statement) {
      return new Api(
          statement.name().key(),
          statement.function().key(),
          ApiState.NONE,
          List.of(statement.source()));
    }

    /** This in place of an existing API. Its rollout goes on, unless this takes its function. */
    public Api over(@Nullable Entry existing) {
      if (!(existing instanceof Api old)) {
        return this;
      }
      Rollout rollout = old.state.rollout();
      boolean isTaken =
          rollout != null && rollout.function().equals(function) && !old.function.equals(function);
      return with(old.state.unpinned().with(isTaken ? null : rollout));
    }

    public Api with(ApiState other) {
      return new Api(name, function, other, sources);
    }

    /** Whether it is rolled back, and has not been given another function behind our back. */
    public boolean isPinned() {
      ApiVersion version = state.version();
      return state.isPinned()
          && version != null
          && version.function().equals(function)
          && version.functions().containsKey(function);
    }

    /** Whether it runs an earlier version of this object. */
    public boolean pins(Definition.Key key) {
      ApiVersion version = state.version();
      return key.kind() == Definition.Kind.SQL_FUNCTION
          && isPinned()
          && version != null
          && version.functions().containsKey(key.name());
    }

    @Override
    public Definition.Key key() {
      return Entry.key(Definition.Kind.API, name);
    }
  }
}
