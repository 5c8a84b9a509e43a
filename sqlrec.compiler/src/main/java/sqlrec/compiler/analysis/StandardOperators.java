package sqlrec.compiler.analysis;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlBasicAggFunction;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlStringContextVariable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeTransforms;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;
import sqlrec.compiler.summary.FeatureFunction;

/** The functions that need no pack: Calcite's standard ones, with additions and replacements. */
final class StandardOperators implements SqlOperatorTable {
  /** Ends the names of {@code FIRST_VALUE} and {@code LAST_VALUE} where they have no OVER. */
  static final String OF_GROUP = "_OF_GROUP";

  private static final SqlOperatorTable OURS =
      SqlOperatorTables.of(
          SqlBasicFunction.create(
                  "IF",
                  StandardOperators::typeOfIf,
                  OperandTypes.family(SqlTypeFamily.BOOLEAN, SqlTypeFamily.ANY, SqlTypeFamily.ANY))
              .withKind(SqlKind.IF),
          firstPresent("IFNULL"),
          firstPresent("NVL"),
          SqlBasicFunction.create(
              SqlKind.GREATEST, ReturnTypes.LEAST_RESTRICTIVE, OperandTypes.SAME_VARIADIC),
          SqlBasicFunction.create(
              SqlKind.LEAST, ReturnTypes.LEAST_RESTRICTIVE, OperandTypes.SAME_VARIADIC),
          rounding("ROUND"),
          rounding("TRUNCATE"),
          ofGroup(SqlKind.FIRST_VALUE),
          ofGroup(SqlKind.LAST_VALUE),
          SqlBasicAggFunction.create(
              "CORR",
              SqlKind.OTHER_FUNCTION,
              ReturnTypes.DOUBLE.andThen(SqlTypeTransforms.FORCE_NULLABLE),
              OperandTypes.NUMERIC_NUMERIC),
          ofPredictions("AUC"),
          ofPredictions("LOG_LOSS"),
          // Calcite's has the type of the sort key, and so would cut the median of 2 and 3 to 2.
          SqlBasicAggFunction.create(
                  SqlKind.PERCENTILE_CONT,
                  ReturnTypes.DOUBLE.andThen(SqlTypeTransforms.FORCE_NULLABLE),
                  OperandTypes.UNIT_INTERVAL_NUMERIC_LITERAL)
              .withFunctionType(SqlFunctionCategory.SYSTEM)
              .withGroupOrder(Optionality.MANDATORY)
              .withPercentile(true)
              .withAllowsFraming(false),
          SqlLibraryOperators.TRY_CAST,
          SqlLibraryOperators.ARRAY_AGG,
          SqlLibraryOperators.BOOL_AND,
          SqlLibraryOperators.BOOL_OR,
          SqlLibraryOperators.MAX_BY,
          SqlLibraryOperators.MIN_BY);

  private static final SqlOperatorTable FEATURES = SqlOperatorTables.of(FeatureFunction.ALL);

  /** Those that the manual describes. Calcite's table also holds its internals. */
  static final List<String> NAMES =
      List.of(
          """
          abs acos any_value approx_count_distinct arg_max arg_min array_agg ascii asin atan atan2
          auc avg bit_and bit_or bit_xor bitand bitnot bitor bitxor bool_and bool_or cardinality
          cast cbrt ceil char_length coalesce collect corr cos cot count covar_pop covar_samp
          cume_dist current_date current_time current_timestamp dayofmonth dayofweek dayofyear
          degrees dense_rank element exp extract first_value floor greatest grouping hour if ifnull
          initcap json_array json_arrayagg json_exists json_object json_objectagg json_query
          json_value lag last_day last_value lead least listagg ln log10 log_loss lower max max_by
          min min_by minute mod mode month nth_value ntile nullif nvl octet_length overlay
          percent_rank percentile_cont percentile_disc pi position power quarter radians rand
          rand_integer rank replace round row_number second sign sin sqrt stddev_pop stddev_samp
          substring sum tan timestampadd timestampdiff trim truncate try_cast upper var_pop var_samp
          week year
          """
              .strip()
              .split("\\s+"));

  @Override
  public void lookupOperatorOverloads(
      SqlIdentifier name,
      @Nullable SqlFunctionCategory category,
      SqlSyntax syntax,
      List<SqlOperator> found,
      SqlNameMatcher matcher) {
    OURS.lookupOperatorOverloads(name, category, syntax, found, matcher);
    FEATURES.lookupOperatorOverloads(name, category, syntax, found, matcher);
    if (found.isEmpty()) {
      SqlStdOperatorTable.instance()
          .lookupOperatorOverloads(name, category, syntax, found, matcher);
    }
    // CURRENT_USER and its kin mean nothing here, so their names are free for columns.
    found.removeIf(operator -> operator instanceof SqlStringContextVariable);
  }

  @Override
  public List<SqlOperator> getOperatorList() {
    return SqlOperatorTables.chain(OURS, FEATURES, SqlStdOperatorTable.instance())
        .getOperatorList();
  }

  private static SqlOperator firstPresent(String name) {
    return SqlBasicFunction.create(name, ReturnTypes.LEAST_RESTRICTIVE, OperandTypes.SAME_SAME)
        .withKind(SqlKind.NVL);
  }

  private static SqlAggFunction ofGroup(SqlKind kind) {
    return SqlBasicAggFunction.create(
        kind.name() + OF_GROUP, kind, ReturnTypes.ARG0_FORCE_NULLABLE, OperandTypes.ANY);
  }

  private static SqlAggFunction ofPredictions(String name) {
    return SqlBasicAggFunction.create(
        name,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.DOUBLE.andThen(SqlTypeTransforms.FORCE_NULLABLE),
        OperandTypes.family(SqlTypeFamily.BOOLEAN, SqlTypeFamily.NUMERIC)
            .or(OperandTypes.NUMERIC_NUMERIC));
  }

  private static SqlOperator rounding(String name) {
    return SqlBasicFunction.create(
        name,
        ReturnTypes.cascade(StandardOperators::typeOfRounded, SqlTypeTransforms.TO_NULLABLE),
        OperandTypes.NUMERIC.or(OperandTypes.NUMERIC_INTEGER),
        SqlFunctionCategory.NUMERIC);
  }

  /** A decimal loses the places that are rounded off, and gains one for 9.99 to become 10.0. */
  private static RelDataType typeOfRounded(SqlOperatorBinding call) {
    RelDataType number = call.getOperandType(0);
    if (!SqlTypeUtil.isDecimal(number)) {
      return number;
    }
    Long places =
        call.getOperandCount() == 1
            ? Long.valueOf(0)
            : call.isOperandLiteral(1, false) && !call.isOperandNull(1, false)
                ? call.getOperandLiteralValue(1, Long.class)
                : null;
    int scale = places == null ? number.getScale() : Math.clamp(places, 0, number.getScale());
    return call.getTypeFactory()
        .createSqlType(
            SqlTypeName.DECIMAL,
            Math.min(
                TypeRules.DECIMAL_DIGITS, number.getPrecision() - number.getScale() + scale + 1),
            scale);
  }

  private static @Nullable RelDataType typeOfIf(SqlOperatorBinding binding) {
    return binding.getTypeFactory().leastRestrictive(binding.collectOperandTypes().subList(1, 3));
  }
}
