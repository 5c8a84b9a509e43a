package sqlrec.dialect.hive;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.dialect.Token;
import sqlrec.api.dialect.Tokens;
import sqlrec.dialect.common.CastSyntax;
import sqlrec.dialect.common.Clauses;
import sqlrec.dialect.common.Intervals;

/** Rewrites Hive's clauses and literals in one statement, from its end to its start. */
record HiveSyntax(Tokens tokens) {
  private static final String EXISTS = "use EXISTS or NOT EXISTS";
  private static final Map<String, String> REFUSED =
      Map.ofEntries(
          Map.entry("SEMI JOIN", EXISTS),
          Map.entry("ANTI JOIN", EXISTS),
          Map.entry("TRANSFORM (", "use a Java function"),
          Map.entry("OVERWRITE DIRECTORY", "write to a table"),
          Map.entry("OVERWRITE LOCAL DIRECTORY", "write to a table"),
          Map.entry(
              "PARTITION (",
              "the engine's tables have no partitions; select those columns instead"),
          Map.entry("GROUPING__ID", "use GROUPING(column, ...)"),
          Map.entry("LIKE ANY", "use OR"),
          Map.entry("LIKE SOME", "use OR"),
          Map.entry("LIKE ALL", "use AND"),
          Map.entry("JSON_TUPLE (", "use get_json_object"),
          Map.entry("FROM EXPLODE (", "use LATERAL VIEW"),
          Map.entry("TO WEEK", "use date_trunc('week', time)"),
          Map.entry("AS CHAR (", "use STRING or VARCHAR"),
          Map.entry("->", "there are no lambdas; use LATERAL VIEW"),
          Map.entry("::", "use CAST"),
          Map.entry("~", "use bitnot"));
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{[\\w.:]+}");
  private static final Pattern UNIT = Pattern.compile("(YEAR|MONTH|DAY|HOUR|MINUTE|SECOND)S?");
  private static final Map<String, List<String>> GENERATORS =
      Map.of(
          "EXPLODE", List.of("col"),
          "POSEXPLODE", List.of("pos", "val"),
          "EXPLODE_OUTER", List.of("col"),
          "POSEXPLODE_OUTER", List.of("pos", "val"));
  private static final String ROWS_OF = "UNNEST ( `$rows` ( ? , ? ) )";
  private static final Map<String, String> SUFFIXES =
      Map.of("Y", "tinyint", "S", "smallint", "L", "bigint", "F", "float", "D", "double");

  void rewrite() {
    if (tokens.is(0, "FROM")) {
      throw unknown(
          tokens.refusal(0, "a statement that starts with FROM", "start each INSERT by itself"));
    }
    for (int at = tokens.size() - 1; at >= 0; at--) {
      try {
        Clauses.refuse(tokens, at, REFUSED);
        refuseLiteral(at);
      } catch (SqlRecException refusal) {
        throw unknown(refusal);
      }
      Clauses.joinStrings(tokens, at);
      if (Clauses.hasSuffix(tokens, at)) {
        typedNumber(at);
      } else if (tokens.is(at, tokens.word(at))) {
        rewriteAt(at);
      }
    }
  }

  /** As a syntax error, a statement on Flink's tables still goes to Flink, which may know it. */
  private static SqlRecException unknown(SqlRecException refusal) {
    return new SqlRecException(ErrorCode.SYNTAX, refusal.reason())
        .at(requireNonNull(refusal.position()));
  }

  /** Our grammar would read most of these, with another meaning. */
  private void refuseLiteral(int at) {
    Token token = tokens.get(at);
    // The value of one of our options may name a variable of the environment.
    boolean isOption = tokens.is(at - 1, "=") && tokens.get(at - 2).kind() == Token.Kind.STRING;
    if (tokens.is(at, "$", "{")
        || (token.kind() == Token.Kind.STRING
            && !isOption
            && !tokens.is(at - 1, "OUTFILE")
            && VARIABLE.matcher(token.text()).find())) {
      throw tokens.refusal(at, "substituting ${...}", "use SET 'name' = 'value' and get('name')");
    }
    if (tokens.is(at, "_UTF", "-")) {
      throw tokens.refusal(at, "a character set before a string", "all text is Unicode");
    }
    if (Clauses.isPrefix(tokens, at, "R")) {
      throw tokens.refusal(at, "a raw string", "double its backslashes");
    }
    if (token.kind() == Token.Kind.NUMBER
        && UNIT.matcher(tokens.word(at + 1)).matches()
        && !tokens.is(at - 2, "INTERVAL")
        && (tokens.is(at - 1, "+") || tokens.is(at - 1, "-"))) {
      throw tokens.refusal(
          at, "an interval without INTERVAL", "add that word, or AS before an alias");
    }
    if (tokens.is(at, "INTERVAL")
        && tokens.get(at + 3).kind() == Token.Kind.NUMBER
        && UNIT.matcher(tokens.word(at + 2)).matches()) {
      throw tokens.refusal(at, "an INTERVAL of several units", "add one interval for each unit");
    }
  }

  private void rewriteAt(int at) {
    boolean isCall = tokens.is(at + 1, "(");
    switch (tokens.word(at)) {
      case "==" -> tokens.replace(at, at + 1, "=");
      case "!" -> tokens.replace(at, at + 1, "NOT");
      case "RLIKE", "REGEXP" -> regularExpression(at);
      case "SELECT" -> {
        Clauses.moveGenerator(tokens, at, GENERATORS, ROWS_OF);
        Clauses.supplyFrom(tokens, at);
      }
      case "STRUCT" -> {
        if (isCall && tokens.is(tokens.find(at + 2, Set.of("AS")), "AS")) {
          throw unknown(tokens.refusal(at, "AS in struct", "use named_struct"));
        }
      }
      case "INT", "BIGINT", "SMALLINT", "TINYINT", "FLOAT", "DOUBLE", "BOOLEAN", "STRING" -> {
        if (isCall && !tokens.is(at - 1, "AS")) {
          throw unknown(tokens.refusal(at, tokens.word(at) + " as a function", "use CAST"));
        }
      }
      // As aggregates, ours skip NULL and Spark's do not.
      case "FIRST_VALUE", "LAST_VALUE" -> {
        if (isCall
            && !List.of("OVER", "IGNORE", "RESPECT")
                .contains(tokens.word(tokens.closing(at + 1) + 1))) {
          throw unknown(tokens.refusal(at, tokens.word(at) + " without OVER", "use ANY_VALUE"));
        }
      }
      case "LATERAL" -> lateralView(at);
      case "DISTRIBUTE", "SORT", "CLUSTER" -> ordering(at);
      case "INSERT" -> insert(at);
      case "INTERVAL" -> Intervals.rewrite(tokens, at);
      case "GROUP" -> Clauses.rewriteRollup(tokens, at);
      case "CAST" -> {
        if (isCall) {
          CastSyntax.rewrite(tokens, at, "AS", HiveTypes::isKnown);
        }
      }
      case "COLLECT_SET" -> {
        if (isCall && !tokens.is(at + 2, "DISTINCT")) {
          tokens.replace(at + 2, at + 2, "DISTINCT");
        }
      }
      case "CURRENT_DATE", "CURRENT_TIMESTAMP" -> {
        if (tokens.is(at + 1, "(", ")")) {
          tokens.replace(at + 1, at + 3, "");
        }
      }
      case "ARRAY", "MAP", "DATE_TRUNC", "FIRST", "LAST", "DATE", "DATEDIFF" ->
          Clauses.asFunction(tokens, at);
      default -> {}
    }
  }

  private void regularExpression(int at) {
    if (tokens.is(at - 1, "NOT") && !Clauses.startsOperand(tokens, at - 1)) {
      tokens.replace(at - 1, at + 1, "!~");
    } else if (!Clauses.startsOperand(tokens, at)) {
      tokens.replace(at, at + 1, "RLIKE");
    }
  }

  private void typedNumber(int at) {
    String type = SUFFIXES.get(tokens.word(at + 1));
    if (tokens.is(at + 1, "BD")) {
      tokens.replace(at + 1, at + 2, "");
    } else if (type != null) {
      tokens.replace(
          at, at + 2, "`$cast` ( ? , '" + type + "' )", List.of(tokens.range(at, at + 1)));
    } else {
      Clauses.refuseSuffix(tokens, at);
    }
  }

  private void insert(int at) {
    int table = tokens.is(at + 2, "TABLE") ? at + 3 : at + 2;
    if (tokens.is(at + 1, "OVERWRITE")) {
      Token overwrite = tokens.get(at).as(Token.Kind.WORD, Token.OVERWRITE);
      tokens.replace(at, table, "? INTO", List.of(List.of(overwrite)));
    } else if (tokens.is(at + 1, "INTO")) {
      tokens.replace(at, table, "INSERT INTO");
    }
  }

  /** {@code LATERAL VIEW [OUTER] generator(x) table [AS column, ...]}. */
  private void lateralView(int at) {
    if (!tokens.is(at + 1, "VIEW")) {
      return;
    }
    boolean isOuter = tokens.is(at + 2, "OUTER");
    int call = at + (isOuter ? 3 : 2);
    if (!tokens.is(call + 1, "(")
        || !(GENERATORS.containsKey(tokens.word(call)) || tokens.is(call, "INLINE"))) {
      throw unknown(
          tokens.refusal(
              call, "LATERAL VIEW " + tokens.word(call), "use explode, posexplode or inline"));
    }
    int alias = tokens.closing(call + 1) + 1;
    int as = tokens.is(alias, "AS") ? alias : alias + 1;
    int end = as;
    while (tokens.is(end, end == as ? "AS" : ",") && tokens.get(end + 1).isName()) {
      end += 2;
    }
    if (end > tokens.size() || !tokens.get(alias).isName()) {
      throw tokens.error(ErrorCode.SYNTAX, alias, "syntax error: a LATERAL VIEW needs an alias");
    }
    Token table =
        as == alias
            ? tokens.get(alias).as(Token.Kind.QUOTED_NAME, "view$" + at)
            : tokens.get(alias);
    tokens.replace(
        at,
        end,
        "CROSS JOIN " + ROWS_OF + " AS ?" + (end > as ? " ( ? )" : ""),
        List.of(
            tokens.string(call, tokens.word(call) + (isOuter ? "_OUTER" : "")),
            tokens.range(call + 2, alias - 1),
            List.of(table),
            tokens.range(Math.min(as + 1, end), end)));
  }

  /**
   * The engine is one reducer, so SORT BY is the whole order, and DISTRIBUTE BY breaks its ties.
   */
  private void ordering(int at) {
    if (!tokens.is(at + 1, "BY")) {
      return;
    }
    int end = Clauses.next(tokens, at + 2, Clauses.AFTER_GROUPS);
    boolean isInWindow =
        tokens.is(at - 1, "(") && (tokens.is(at - 2, "OVER") || tokens.is(at - 2, "AS"));
    List<Token> keys = tokens.range(at + 2, end);
    switch (tokens.word(at)) {
      case "SORT" -> tokens.replace(at, at + 1, "ORDER");
      case "CLUSTER" ->
          tokens.replace(
              at, end, (isInWindow ? "PARTITION BY ? " : "") + "ORDER BY ?", List.of(keys, keys));
      default -> {
        if (isInWindow) {
          tokens.replace(at, at + 1, "PARTITION");
        } else if (tokens.is(end, "ORDER")) {
          int last = Clauses.next(tokens, end + 2, Clauses.AFTER_ORDER);
          tokens.replace(at, last, "? , ?", List.of(tokens.range(end, last), keys));
        } else {
          tokens.replace(at, at + 1, "ORDER");
        }
      }
    }
  }
}
