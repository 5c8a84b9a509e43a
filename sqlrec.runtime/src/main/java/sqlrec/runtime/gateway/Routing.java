package sqlrec.runtime.gateway;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.event.EventStore;
import sqlrec.api.table.Table;
import sqlrec.parser.outline.Outline;
import sqlrec.parser.outline.TableUse;
import sqlrec.parser.statement.JobStatement;
import sqlrec.parser.statement.Statement;
import sqlrec.parser.statement.TableName;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.table.TableHandle;

/**
 * Decides whether the engine or the gateway runs a statement.
 *
 * @param cacheTables the session's, in lower case
 */
public record Routing(SqlText text, Passage passage, Set<String> cacheTables) {
  /** Who has a table that a statement names. */
  private enum Home {
    CACHE,
    ENGINE,
    FLINK,
    UNKNOWN
  }

  public Table run(Statement statement, Supplier<Table> inEngine) {
    boolean isAway = passage.remote().isAway();
    boolean isInSet = passage.remote().isInSet();
    return switch (statement) {
      case Statement.ForFlink flink -> passage.pass(flink);
      case Statement.CreateTable create when EventStore.isAskedFor(create.options()) ->
          inEngine.get();
      case JobStatement.ShowJobs _ -> passAs("SHOW JOBS");
      case Statement.CreateTable create -> create(create, inEngine);
      case Statement.Use _ when isAway || isInSet -> passAs("USE");
      case Statement.Use use -> new Confirmation(passage, inEngine).of(use);
      case Statement.SetVariable set -> new Confirmation(passage, inEngine).of(set);
      case Statement.CreateDatabase _ when isAway -> passAs("CREATE DATABASE");
      case Statement.DropDatabase _ when isAway -> passAs("DROP DATABASE");
      case Statement.Show show
          when isAway
              && (show.listing() == Statement.Listing.TABLES
                  || show.listing() == Statement.Listing.DATABASES) ->
          passage.pass(text);
      case Statement.DropTable drop -> drop(drop, inEngine);
      case Statement.DescribeTable describe when isDefined(describe.name()) -> inEngine.get();
      case Statement.ShowCreateTable show when passage.stored(pathOf(show.name())) != null ->
          inEngine.get();
      case Statement.ShowCreateTable show ->
          byTables(show, inEngine, () -> passAs("SHOW CREATE TABLE"));
      default -> byTables(statement, inEngine, () -> passage.pass(text));
    };
  }

  /** Whether a query or a write is known to need the gateway. */
  public boolean isForFlink(Statement statement) {
    return !at(Home.FLINK, tablesOf(statement)).isEmpty()
        || (statement instanceof Statement.Write && passage.remote().isInSet());
  }

  /** A query of Flink's tables may use syntax that only Flink knows. Any other keeps our error. */
  public Table runUnparsed(SqlRecException ours) {
    if (ours.code() != ErrorCode.SYNTAX) {
      throw ours;
    }
    Optional<Statement.ForFlink> definition =
        Wording.definition(text, passage.generation().dialects());
    if (definition.isPresent()) {
      return passage.pass(definition.get());
    }
    List<TableUse> tables = new Outline(text).tables();
    if (at(Home.FLINK, tables).isEmpty() || !at(Home.CACHE, tables).isEmpty()) {
      throw ours;
    }
    return passage.pass(text);
  }

  private Table byTables(Statement statement, Supplier<Table> inEngine, Supplier<Table> inFlink) {
    List<TableUse> tables = tablesOf(statement);
    List<TableUse> cached = at(Home.CACHE, tables);
    if (isForFlink(statement)) {
      if (!cached.isEmpty()) {
        throw new SqlRecException(
            ErrorCode.INVALID,
            "this statement runs in Flink, and Flink cannot see the cache table `"
                + cached.getFirst().path().getLast()
                + "`");
      }
      return inFlink.get();
    }
    List<TableUse> unknown = at(Home.UNKNOWN, tables);
    try {
      return inEngine.get();
    } catch (SqlRecException ours) {
      if (ours.code() == ErrorCode.NOT_FOUND
          && !unknown.isEmpty()
          && cached.isEmpty()
          && !seesAllTables()
          && flinkKnows(unknown, ours)) {
        return inFlink.get();
      }
      throw ours;
    }
  }

  /** With no metastore between them, Flink has tables that the engine has not heard of. */
  private boolean seesAllTables() {
    return !passage.channel().settings().get(Settings.HIVE_METASTORE_URI).isEmpty();
  }

  private boolean flinkKnows(List<TableUse> tables, SqlRecException ours) {
    try {
      return tables.stream().allMatch(use -> passage.knows(use.path()));
    } catch (SqlRecException failure) {
      throw failure.code() == ErrorCode.CANCELLED
          ? failure
          : ours.noting(" (Flink may have it, but " + failure.reason() + ")");
    }
  }

  private Table create(Statement.CreateTable create, Supplier<Table> inEngine) {
    Supplier<Table> inFlink =
        () ->
            passAs(
                "CREATE TABLE",
                new Statement.FlinkTable(pathOf(create.name()), create.options(), List.of()));
    String connector = create.options().get("connector");
    Set<String> installed = passage.generation().extensions().connectors().keySet();
    if (connector == null || passage.remote().isAway()) {
      return inFlink.get();
    }
    if (!installed.contains(connector)) {
      // Flink would store a misspelled name unchecked. One such as mongodb-cdc is no slip.
      boolean isMisspelled =
          !connector.contains("-") && !Spelling.hint(connector, installed).isEmpty();
      return (isMisspelled ? inEngine : inFlink).get();
    }
    try {
      return inEngine.get();
    } catch (SqlRecException ours) {
      if (ours.code() == ErrorCode.UNSUPPORTED
          && (create.primaryKey().size() < 2 || worksWithoutKey(create))) {
        return inFlink.get();
      }
      throw ours;
    }
  }

  private Table drop(Statement.DropTable drop, Supplier<Table> inEngine) {
    Statement.FlinkTable table = new Statement.FlinkTable(pathOf(drop.name()), Map.of(), List.of());
    Supplier<Table> inFlink = () -> passAs("DROP TABLE", table);
    boolean mayBeFlinks =
        drop.ifExists() && !seesAllTables() && !at(Home.UNKNOWN, tablesOf(drop)).isEmpty();
    return mayBeFlinks ? inFlink.get() : byTables(drop, inEngine, inFlink);
  }

  /** A key of several columns is fine for Flink, unless the store is one that needs our key. */
  private boolean worksWithoutKey(Statement.CreateTable create) {
    Statement.CreateTable keyless =
        new Statement.CreateTable(
            create.source(),
            create.name(),
            create.columns(),
            List.of(),
            create.options(),
            create.layout(),
            false);
    String database = passage.keyOf(pathOf(create.name())).database();
    try {
      passage
          .generations()
          .rehearse(passage.caller(), _ -> Edit.put(Entry.StoredTable.of(keyless, database)));
      return true;
    } catch (SqlRecException refusal) {
      return refusal.code() == ErrorCode.UNSUPPORTED;
    }
  }

  private Table passAs(String kind) {
    return passage.pass(new Statement.ForFlink(text, kind, null));
  }

  private Table passAs(String kind, Statement.FlinkTable table) {
    return passage.pass(new Statement.ForFlink(text, kind, table));
  }

  private List<TableUse> tablesOf(Statement statement) {
    return switch (statement) {
      case Statement.Query _, Statement.Write _, Statement.Explain _ -> new Outline(text).tables();
      case Statement.DropTable drop -> List.of(new TableUse(pathOf(drop.name()), false));
      case Statement.DescribeTable show -> List.of(new TableUse(pathOf(show.name()), false));
      case Statement.ShowCreateTable show -> List.of(new TableUse(pathOf(show.name()), false));
      default -> List.of();
    };
  }

  private List<TableUse> at(Home home, List<TableUse> tables) {
    return tables.stream().filter(use -> homeOf(use) == home).toList();
  }

  private Home homeOf(TableUse use) {
    List<String> path = use.path();
    if (path.size() == 1 && cacheTables.contains(path.getFirst().toLowerCase(Locale.ROOT))) {
      return Home.CACHE;
    }
    if (!passage.isShared(path)) {
      return Home.FLINK;
    }
    Definition.Key key = passage.keyOf(path);
    TableHandle table = passage.generation().table(key.database(), key.name());
    if (table == null) {
      return Home.UNKNOWN;
    }
    List<SqlRecException> failures = passage.generation().failures().get(key);
    if (failures != null) {
      return failures.getFirst().code() == ErrorCode.UNSUPPORTED ? Home.FLINK : Home.ENGINE;
    }
    return use.isRead() && !table.canRead() ? Home.FLINK : Home.ENGINE;
  }

  private boolean isDefined(TableName name) {
    List<String> path = pathOf(name);
    return passage.isShared(path)
        && passage.generation().definitions().find(passage.keyOf(path)) != null;
  }

  private static List<String> pathOf(TableName name) {
    return name.database() == null
        ? List.of(name.table().text())
        : List.of(name.database().text(), name.table().text());
  }
}
