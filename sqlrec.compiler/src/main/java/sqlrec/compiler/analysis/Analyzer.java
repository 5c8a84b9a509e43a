package sqlrec.compiler.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.compiler.Environment;

/** Validates a query and turns it into relational algebra. Errors point into the user's text. */
public final class Analyzer {
  private static final Pattern NO_COLUMN =
      Pattern.compile(
          "(?:Column|Unknown identifier|Unknown field) '(.*?)'(?: not found in (?:any table|table '(.*)'))?");
  private static final Pattern NO_TABLE =
      Pattern.compile("(?:Object|Table) '(.*?)' not found(?: within '(.*)')?.*");
  private static final Pattern NO_FUNCTION =
      Pattern.compile("No match found for function signature (.*?)(\\(.*)");

  private final Environment environment;
  private final String database;
  private final Collection<Source> cacheTables;

  public Analyzer(Environment environment, String database, Collection<Source> cacheTables) {
    this.environment = environment;
    this.database = database;
    this.cacheTables = cacheTables;
  }

  public RelRoot analyze(SqlNode query, SqlText source) {
    TypeRules types = new TypeRules();
    NameResolver names = NameResolver.of(query, environment, database, cacheTables, types);
    try {
      Validator validator = new Validator(new OperatorTable(environment), names, types);
      SqlNode validated = validator.validate(query);
      return new Converter(validator, names, newCluster(types))
          .convertQuery(validated, false, true);
    } catch (PackFunction.Misplaced e) {
      throw SqlRecException.from(e).at(source.at(e.place.getLineNum(), e.place.getColumnNum()));
    } catch (CalciteContextException e) {
      throw explain(String.valueOf(requireNonNull(e.getCause()).getMessage()), names)
          .at(e.getPosLine() > 0 ? source.at(e.getPosLine(), e.getPosColumn()) : source.start());
    }
  }

  public static RelOptCluster newCluster(RelDataTypeFactory types) {
    VolcanoPlanner planner = new VolcanoPlanner();
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    RelOptCluster cluster = RelOptCluster.create(planner, new RexBuilder(types));
    // The default handlers are compiled on first use, which would add a second to start-up.
    cluster.setMetadataQuerySupplier(
        () ->
            new RelMetadataQuery(
                new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE)));
    return cluster;
  }

  private SqlRecException explain(String message, NameResolver names) {
    Matcher column = NO_COLUMN.matcher(message);
    if (column.matches()) {
      String table =
          column.group(2) != null
              ? column.group(2)
              : names.named().size() == 1 ? names.named().getFirst().name() : null;
      List<String> known =
          names.named().stream().flatMap(source -> source.schema().names().stream()).toList();
      return notFound(
          "no column `" + column.group(1) + "`" + (table == null ? "" : " in `" + table + "`"),
          column.group(1),
          known);
    }
    Matcher table = NO_TABLE.matcher(message);
    if (table.matches()) {
      List<String> known =
          new ArrayList<>(
              environment.tableNames(table.group(2) == null ? database : table.group(2)));
      cacheTables.forEach(cached -> known.add(cached.name()));
      return notFound(
          "no table `"
              + table.group(1)
              + "`"
              + (table.group(2) == null ? "" : " in database `" + table.group(2) + "`"),
          table.group(1),
          known);
    }
    Matcher function = NO_FUNCTION.matcher(message);
    if (function.matches()) {
      String name = function.group(1).toLowerCase(Locale.ROOT);
      List<String> known =
          Stream.concat(
                  environment.scalarFunctions().keySet().stream(), OperatorTable.standardNames())
              .sorted()
              .toList();
      if (environment.tableFunctions().containsKey(name)) {
        return new SqlRecException(
            ErrorCode.INVALID, "`" + name + "` is a table function; use it with CALL");
      }
      return known.contains(name)
          ? new SqlRecException(
              ErrorCode.INVALID, "function `" + name + "` does not take " + function.group(2))
          : notFound("no function `" + function.group(1) + "`", name, known);
    }
    return new SqlRecException(
        ErrorCode.INVALID, message.replace("RecordType", "ROW").replaceAll("\\s*\\R\\s*", " or "));
  }

  private static SqlRecException notFound(String message, String name, List<String> known) {
    return new SqlRecException(ErrorCode.NOT_FOUND, message + Spelling.hint(name, known));
  }
}
