package sqlrec.compiler.analysis;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlStringContextVariable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.jspecify.annotations.Nullable;
import sqlrec.api.function.ScalarFunction;
import sqlrec.compiler.Environment;

/**
 * The functions that a query can call: those of packs, then standard SQL and a few common
 * additions.
 */
public final class OperatorTable implements SqlOperatorTable {
  private static final SqlOperatorTable STANDARD =
      SqlOperatorTables.chain(
          SqlOperatorTables.of(
              SqlBasicFunction.create(
                      "IF",
                      OperatorTable::typeOfIf,
                      OperandTypes.family(
                          SqlTypeFamily.BOOLEAN, SqlTypeFamily.ANY, SqlTypeFamily.ANY))
                  .withKind(SqlKind.IF),
              alias("IFNULL"),
              alias("NVL"),
              SqlBasicFunction.create(
                  SqlKind.GREATEST, ReturnTypes.LEAST_RESTRICTIVE, OperandTypes.SAME_VARIADIC),
              SqlBasicFunction.create(
                  SqlKind.LEAST, ReturnTypes.LEAST_RESTRICTIVE, OperandTypes.SAME_VARIADIC),
              SqlLibraryOperators.TRY_CAST,
              SqlLibraryOperators.ARRAY_AGG,
              SqlLibraryOperators.BOOL_AND,
              SqlLibraryOperators.BOOL_OR,
              SqlLibraryOperators.MAX_BY,
              SqlLibraryOperators.MIN_BY),
          SqlStdOperatorTable.instance());

  private final Environment environment;

  OperatorTable(Environment environment) {
    this.environment = environment;
  }

  /** The names of the standard functions, in lower case. */
  public static Stream<String> standardNames() {
    return STANDARD.getOperatorList().stream()
        .filter(SqlFunction.class::isInstance)
        .map(operator -> operator.getName().toLowerCase(Locale.ROOT))
        .filter(name -> Character.isLetter(name.charAt(0)));
  }

  @Override
  public void lookupOperatorOverloads(
      SqlIdentifier name,
      @Nullable SqlFunctionCategory category,
      SqlSyntax syntax,
      List<SqlOperator> found,
      SqlNameMatcher matcher) {
    ScalarFunction function =
        syntax == SqlSyntax.FUNCTION && name.isSimple()
            ? environment.scalarFunctions().get(name.getSimple().toLowerCase(Locale.ROOT))
            : null;
    if (function != null) {
      found.add(new PackFunction(function));
      return;
    }
    STANDARD.lookupOperatorOverloads(name, category, syntax, found, matcher);
    // These take no parentheses and mean nothing here, so their names are free for columns.
    found.removeIf(operator -> operator instanceof SqlStringContextVariable);
  }

  @Override
  public List<SqlOperator> getOperatorList() {
    return STANDARD.getOperatorList();
  }

  private static SqlOperator alias(String name) {
    return SqlBasicFunction.create(name, ReturnTypes.LEAST_RESTRICTIVE, OperandTypes.SAME_SAME)
        .withKind(SqlKind.NVL);
  }

  private static @Nullable RelDataType typeOfIf(SqlOperatorBinding binding) {
    return binding.getTypeFactory().leastRestrictive(binding.collectOperandTypes().subList(1, 3));
  }
}
