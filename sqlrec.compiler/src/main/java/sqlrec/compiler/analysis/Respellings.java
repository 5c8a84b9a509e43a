package sqlrec.compiler.analysis;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/**
 * Rewrites calls that Calcite would get wrong into ones that it gets right, before validation, and
 * refuses syntax that its parser takes and we do not run.
 */
final class Respellings {
  /** The aggregates to which a NULL argument is the same as no row. */
  private static final Set<String> SKIPPING_NULLS =
      Set.of(
          "COUNT",
          "SUM",
          "AVG",
          "MIN",
          "MAX",
          "LISTAGG",
          "STDDEV",
          "STDDEV_POP",
          "STDDEV_SAMP",
          "VARIANCE",
          "VAR_POP",
          "VAR_SAMP");

  /** The calls seen under OVER, which is visited before its operands. */
  private final List<SqlNode> windowed = new ArrayList<>();

  /** Those of TUMBLE and its like, which may be named. */
  private final List<SqlNode> argumentsOfWindows = new ArrayList<>();

  SqlNode apply(SqlCall call) {
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    switch (call.getKind()) {
      case OVER -> {
        if (call.operand(0) instanceof SqlCall filter && filter.getKind() == SqlKind.FILTER) {
          call.setOperand(0, foldFilter(filter.operand(0), filter.operand(1)));
        }
        windowed.add(call.operand(0));
      }
      case IGNORE_NULLS, RESPECT_NULLS -> windowed.add(call.operand(0));
      case CAST, SAFE_CAST -> {
        if (call.operandCount() > 2) {
          throw refusal(call, "CAST with FORMAT is not supported; use date_format or to_timestamp");
        }
        return toWholeSeconds(call);
      }
      case ORDER_BY -> checkPaging((SqlOrderBy) call);
      case WITHIN_GROUP -> {
        String aggregate =
            call.<SqlCall>operand(0).getOperator().getName().toUpperCase(Locale.ROOT);
        if (aggregate.matches("MODE|(DENSE_|PERCENT_)?RANK|CUME_DIST")) {
          throw refusal(call, aggregate + " with WITHIN GROUP is not supported");
        }
      }
      case DEFAULT ->
          throw refusal(call, "DEFAULT as a value is not supported; columns have no defaults");
      case ARGUMENT_ASSIGNMENT -> {
        if (!argumentsOfWindows.contains(call)) {
          throw refusal(call, "a named argument is not supported; give the arguments in order");
        }
      }
      case SNAPSHOT ->
          throw refusal(call, "FOR SYSTEM_TIME is not supported; a plain JOIN looks rows up");
      case COLLECTION_TABLE -> {
        if (!(call.operand(0) instanceof SqlCall function
            && function.getOperator().getName().matches("(?i)TUMBLE|HOP|SESSION"))) {
          throw refusal(
              call,
              "TABLE(...) takes no such function; use UNNEST for an array, and CALL for a table function");
        }
        argumentsOfWindows.addAll(function.getOperandList());
      }
      case TABLESAMPLE ->
          throw refusal(call, "TABLESAMPLE is not supported; use WHERE RAND() < fraction");
      case WITHIN_DISTINCT -> throw refusal(call, "WITHIN DISTINCT is not supported");
      case MATCH_RECOGNIZE -> throw refusal(call, "MATCH_RECOGNIZE is not supported");
      case MULTISET_VALUE_CONSTRUCTOR, MULTISET_QUERY_CONSTRUCTOR ->
          throw refusal(call, "MULTISET is not supported; use ARRAY");
      case RLIKE -> throw refusal(call, "RLIKE is not supported; use regexp(text, pattern)");
      case WITH_ITEM -> {
        if (call instanceof SqlWithItem item && item.recursive.booleanValue()) {
          throw refusal(call, "WITH RECURSIVE is not supported");
        }
      }
      default -> {
        return named(call, name);
      }
    }
    return call;
  }

  private SqlNode named(SqlCall call, String name) {
    if (call instanceof SqlAsofJoin) {
      throw refusal(call, "ASOF JOIN is not supported");
    }
    return switch (name) {
      case "ILIKE", "NOT ILIKE" ->
          throw refusal(call, "ILIKE is not supported; use LOWER(text) LIKE pattern");
      // Calcite's would wrap around on overflow.
      case "<<", "LEFTSHIFT" -> throw refusal(call, name + " is not supported; multiply instead");
      case "TUMBLE_START", "TUMBLE_END", "HOP_START", "HOP_END", "$TUMBLE", "$HOP", "$SESSION" ->
          throw refusal(call, "group windows are not supported; group by FLOOR(time TO unit)");
      case "COUNT" -> {
        if (call.operandCount() == 1
            && call.operand(0) instanceof SqlIdentifier column
            && column.isStar()
            && column.names.size() > 1) {
          throw refusal(call, "COUNT(table.*) is not supported; count that table's key");
        }
        yield call;
      }
      case "TRANSLATE3" -> renamed(call, "translate");
      case "PERCENTILE_CONT" -> renamed(call, name);
      case "FIRST_VALUE", "LAST_VALUE" ->
          windowed.contains(call) ? call : renamed(call, name + StandardOperators.OF_GROUP);
      default -> call;
    };
  }

  /** Of a fraction of a row, some servers round it and others fail. */
  private static void checkPaging(SqlOrderBy page) {
    for (SqlNode count : Arrays.asList(page.offset, page.fetch)) {
      if (count instanceof SqlNumericLiteral number
          && number.getValueAs(BigDecimal.class).stripTrailingZeros().scale() > 0) {
        throw refusal(count, "LIMIT or OFFSET of a fraction is not supported; give a whole number");
      }
    }
    if (page.query.getKind() == SqlKind.EXPLICIT_TABLE) {
      throw refusal(page, "TABLE with ORDER BY or LIMIT is not supported; use SELECT * FROM");
    }
  }

  private static SqlNode renamed(SqlCall call, String name) {
    SqlOperator function =
        new SqlUnresolvedFunction(
            new SqlIdentifier(name, call.getParserPosition()),
            null,
            null,
            null,
            null,
            SqlFunctionCategory.USER_DEFINED_FUNCTION);
    return new SqlBasicCall(
        function, call.getOperandList(), call.getParserPosition(), call.getFunctionQuantifier());
  }

  /** Our timestamps have no precision of their own, so a cast to TIMESTAMP(0) must round down. */
  private static SqlNode toWholeSeconds(SqlCall cast) {
    SqlParserPos place = cast.getParserPosition();
    if (!(cast.operand(1) instanceof SqlDataTypeSpec type
        && type.getTypeNameSpec() instanceof SqlBasicTypeNameSpec name
        && name.getTypeName().getSimple().startsWith("TIMESTAMP")
        && name.getPrecision() == 0)) {
      return cast;
    }
    cast.setOperand(1, Validator.timestampType(place));
    return SqlStdOperatorTable.FLOOR.createCall(
        place, cast, new SqlIntervalQualifier(TimeUnit.SECOND, null, place));
  }

  /** Calcite drops a window aggregate's FILTER, so it becomes a CASE around the first argument. */
  private static SqlNode foldFilter(SqlCall aggregate, SqlNode condition) {
    SqlParserPos place = aggregate.getParserPosition();
    String name = aggregate.getOperator().getName().toUpperCase(Locale.ROOT);
    if (!SKIPPING_NULLS.contains(name)) {
      throw refusal(aggregate, "FILTER is not supported on " + name + " with OVER");
    }
    List<SqlNode> operands = new ArrayList<>(aggregate.getOperandList());
    SqlNode first = operands.isEmpty() ? null : operands.removeFirst();
    SqlNode argument =
        first == null || (first instanceof SqlIdentifier column && column.isStar())
            ? SqlLiteral.createExactNumeric("1", place)
            : first;
    operands.addFirst(
        new SqlCase(
            place,
            null,
            SqlNodeList.of(condition),
            SqlNodeList.of(argument),
            SqlLiteral.createNull(place)));
    return aggregate.getOperator().createCall(aggregate.getFunctionQuantifier(), place, operands);
  }

  static RuntimeException refusal(SqlNode node, String reason) {
    return new PackFunction.Misplaced(
        new SqlRecException(ErrorCode.UNSUPPORTED, reason), node.getParserPosition());
  }
}
