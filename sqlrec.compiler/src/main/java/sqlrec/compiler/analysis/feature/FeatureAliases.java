package sqlrec.compiler.analysis.feature;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlText;

/** OpenMLDB's functions that are standard ones under another name, or with a condition. */
public final class FeatureAliases {
  private static final List<String> CONDITIONAL =
      List.of("count_where", "sum_where", "avg_where", "min_where", "max_where");

  private static final List<String> OTHER_AGGREGATES = List.of("at", "distinct_count", "std");

  private FeatureAliases() {}

  /** In lower case. */
  public static Stream<String> names() {
    return Stream.of(
            CONDITIONAL, OTHER_AGGREGATES, List.of("identity", "if_null", "is_null", "isnull"))
        .flatMap(List::stream);
  }

  static boolean isAggregate(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return CONDITIONAL.contains(lower) || OTHER_AGGREGATES.contains(lower);
  }

  /** The standard spelling of a call, which is the call itself unless it is one of these. */
  static SqlCall standard(SqlCall call, SqlText source) {
    if (!(call.getOperator() instanceof SqlUnresolvedFunction function)
        || !function.getNameAsId().isSimple()) {
      return call;
    }
    String name = function.getName().toLowerCase(Locale.ROOT);
    SqlParserPos place = call.getParserPosition();
    SqlLiteral quantifier = call.getFunctionQuantifier();
    List<SqlNode> operands = call.getOperandList();
    if (CONDITIONAL.contains(name)) {
      if (operands.size() != 2) {
        throw FeatureSyntaxTree.error(
            ErrorCode.INVALID, name + " takes a value and a condition", call, source);
      }
      SqlNode value =
          new SqlCase(
              place,
              null,
              SqlNodeList.of(operands.getLast()),
              SqlNodeList.of(operands.getFirst()),
              SqlLiteral.createNull(place));
      return named(name.replace("_where", ""), quantifier, List.of(value), place);
    }
    return switch (name) {
      case "distinct_count" ->
          named("COUNT", SqlSelectKeyword.DISTINCT.symbol(place), operands, place);
      case "identity" ->
          operands.size() == 1 ? named("COALESCE", quantifier, operands, place) : call;
      case "if_null" -> named("IFNULL", quantifier, operands, place);
      case "is_null", "isnull" ->
          operands.size() == 1 ? SqlStdOperatorTable.IS_NULL.createCall(place, operands) : call;
      case "std" -> named("STDDEV_SAMP", quantifier, operands, place);
      default -> call;
    };
  }

  /** The same for the functions that exist only with {@code OVER}. */
  static SqlCall standardOver(SqlCall call) {
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    SqlParserPos place = call.getParserPosition();
    if (name.equals("AT")) {
      return named("LAG", call.getFunctionQuantifier(), call.getOperandList(), place);
    }
    if ((name.equals("FIRST_VALUE") || name.equals("LAST_VALUE"))
        && call.operandCount() == 2
        && call.operand(1) instanceof SqlLiteral flag
        && flag.getValue() instanceof Boolean ignoresNulls) {
      SqlCall plain = named(name, null, call.getOperandList().subList(0, 1), place);
      return ignoresNulls ? SqlStdOperatorTable.IGNORE_NULLS.createCall(place, plain) : plain;
    }
    return call;
  }

  private static SqlCall named(
      String name, @Nullable SqlLiteral quantifier, List<SqlNode> operands, SqlParserPos place) {
    SqlOperator function =
        new SqlUnresolvedFunction(
            new SqlIdentifier(name.toUpperCase(Locale.ROOT), place),
            null,
            null,
            null,
            null,
            SqlFunctionCategory.USER_DEFINED_FUNCTION);
    return new SqlBasicCall(function, operands, place, quantifier);
  }
}
