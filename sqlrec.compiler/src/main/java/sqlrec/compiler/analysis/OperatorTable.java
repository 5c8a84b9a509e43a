package sqlrec.compiler.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.jspecify.annotations.Nullable;
import sqlrec.api.function.ScalarFunction;
import sqlrec.compiler.Environment;
import sqlrec.compiler.analysis.feature.FeatureAliases;
import sqlrec.compiler.summary.FeatureFunction;

/**
 * The functions that a query can call: those of packs, then standard SQL and a few common
 * additions.
 */
public final class OperatorTable implements SqlOperatorTable {
  private static final SqlOperatorTable STANDARD = new StandardOperators();

  private final Environment environment;
  private final String database;
  private final Map<String, ScalarFunction> ofDialect;

  OperatorTable(Environment environment, String database, Map<String, ScalarFunction> ofDialect) {
    this.ofDialect = ofDialect;
    this.environment = environment;
    this.database = database.toLowerCase(Locale.ROOT);
  }

  /** The names of the standard functions, in lower case. */
  public static Stream<String> standardNames() {
    return Stream.of(
            StandardOperators.NAMES.stream(),
            FeatureAliases.names(),
            FeatureFunction.ALL.stream().map(each -> each.getName().toLowerCase(Locale.ROOT)))
        .flatMap(names -> names);
  }

  /** Whether this is the name of an aggregate or a window function. */
  public static boolean isAggregate(String name) {
    List<SqlOperator> found = new ArrayList<>();
    STANDARD.lookupOperatorOverloads(
        new SqlIdentifier(name, SqlParserPos.ZERO),
        null,
        SqlSyntax.FUNCTION,
        found,
        SqlNameMatchers.withCaseSensitive(false));
    return found.stream().anyMatch(SqlOperator::isAggregator);
  }

  @Override
  public void lookupOperatorOverloads(
      SqlIdentifier name,
      @Nullable SqlFunctionCategory category,
      SqlSyntax syntax,
      List<SqlOperator> found,
      SqlNameMatcher matcher) {
    String spelled = String.join(".", name.names).toLowerCase(Locale.ROOT);
    ScalarFunction function = syntax == SqlSyntax.FUNCTION ? find(spelled) : null;
    if (function != null) {
      found.add(new PackFunction(spelled, function));
      return;
    }
    STANDARD.lookupOperatorOverloads(name, category, syntax, found, matcher);
  }

  @Override
  public List<SqlOperator> getOperatorList() {
    return STANDARD.getOperatorList();
  }

  private @Nullable ScalarFunction find(String name) {
    ScalarFunction function =
        ofDialect.containsKey(name) ? ofDialect.get(name) : environment.scalarFunction(name);
    return function != null ? function : environment.scalarFunction(database + "." + name);
  }
}
