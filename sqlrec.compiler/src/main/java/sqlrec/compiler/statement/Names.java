package sqlrec.compiler.statement;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.table.Schema;
import sqlrec.compiler.Environment;
import sqlrec.compiler.analysis.Analyzer;
import sqlrec.compiler.analysis.Source;
import sqlrec.compiler.plan.Planner;
import sqlrec.compiler.plan.RequestPlanner;
import sqlrec.compiler.program.FunctionUse;
import sqlrec.compiler.program.Program;
import sqlrec.compiler.query.Query;
import sqlrec.compiler.query.TableAccess;
import sqlrec.parser.statement.Name;
import sqlrec.parser.statement.Statement;
import sqlrec.parser.statement.SyntaxTree;
import sqlrec.parser.statement.TableName;

/** The tables that a statement can name, and the record of what it was compiled against. */
public final class Names {
  private final FunctionRecorder environment;
  private final String database;
  private final boolean inFunction;
  private final Map<String, Source> cached = new LinkedHashMap<>();
  private final Set<TableAccess> tables = new LinkedHashSet<>();
  private final Set<Program> callees = new LinkedHashSet<>();
  private int slotCount;

  public Names(Environment environment, String database, boolean inFunction) {
    this.inFunction = inFunction;
    this.environment = new FunctionRecorder(environment);
    this.database = database;
  }

  public Environment environment() {
    return environment;
  }

  public int slotCount() {
    return slotCount;
  }

  public Set<TableAccess> tables() {
    return tables;
  }

  public Set<Program> callees() {
    return callees;
  }

  public FunctionUse functions() {
    return environment.use();
  }

  void noteCallByVariable() {
    environment.noteCallByVariable();
  }

  /** Binds a name to a new slot: rebinding never disturbs a reader of the old table. */
  public int bind(String name, @Nullable Schema schema) {
    if (schema != null) {
      cached.put(name.toLowerCase(Locale.ROOT), Source.cached(name, schema, slotCount));
    }
    return slotCount++;
  }

  /** Tells the planner how large a cache table is. */
  public void noteRowCount(String name, int rows) {
    cached.computeIfPresent(name.toLowerCase(Locale.ROOT), (_, table) -> table.withRowCount(rows));
  }

  public @Nullable Source findCached(Name name) {
    return cached.get(name.text().toLowerCase(Locale.ROOT));
  }

  Source cached(Name name) {
    Source source = findCached(name);
    if (source != null) {
      return source;
    }
    String why =
        environment.table(database, name.text()) != null
            ? "; select from the stored table of that name into one first"
            : Spelling.hint(name.text(), cached.values().stream().map(Source::name).toList());
    throw new SqlRecException(ErrorCode.NOT_FOUND, "no cache table `" + name.text() + "`" + why)
        .at(name.position());
  }

  public TableAccess stored(TableName name) {
    String in = name.database() == null ? database : name.database().text();
    TableAccess table = environment.table(in, name.table().text());
    if (table == null) {
      throw new SqlRecException(
              ErrorCode.NOT_FOUND,
              "no table `"
                  + name.table().text()
                  + "` in database `"
                  + in
                  + "`"
                  + Spelling.hint(name.table().text(), environment.tableNames(in)))
          .at(name.table().position());
    }
    tables.add(table);
    return table;
  }

  Query compile(SqlNode node, SqlText source) {
    return compile(node, source, false);
  }

  private Query compile(SqlNode node, SqlText source, boolean isCached) {
    RelRoot root = new Analyzer(environment, database, cached.values()).analyze(node, source);
    Query query = inFunction ? Planner.plan(root, true) : Planner.planForSession(root, isCached);
    tables.addAll(query.tables());
    return query;
  }

  /** Its tables are all stored ones, in this database unless it names another. */
  RequestPlanner.Served compile(Statement.Deploy deploy) {
    String in = deploy.options().database().isEmpty() ? database : deploy.options().database();
    SyntaxTree tree = deploy.query().tree();
    RequestPlanner.Served served =
        RequestPlanner.plan(
            new Analyzer(environment, in, List.of()).analyzeForRequests(tree.root(), tree.source()),
            deploy.options());
    tables.addAll(served.query().tables());
    return served;
  }

  Query compile(Statement.Query query) {
    return compile(query.tree().root(), query.tree().source());
  }

  /** For {@code CACHE TABLE}, which keeps the order of the rows. */
  Query compileInOrder(Statement.Query query) {
    return compile(query.tree().root(), query.tree().source(), true);
  }
}
