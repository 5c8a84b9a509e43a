package sqlrec.dialect.postgresql;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import sqlrec.api.ErrorCode;
import sqlrec.api.dialect.Token;
import sqlrec.api.dialect.Tokens;
import sqlrec.dialect.common.CastSyntax;
import sqlrec.dialect.common.Clauses;
import sqlrec.dialect.common.Intervals;

/** Rewrites PostgreSQL's clauses and operators in one statement, from its end to its start. */
record PostgresSyntax(Tokens tokens) {
  /** Stands between a value and {@code $ELEMENTS(operator, 'ANY' or 'ALL', array)}. */
  static final String QUANTIFIED = "QUANTIFIED~";

  private static final String JSON = "use JSON_VALUE or JSON_QUERY";
  private static final Set<String> COMPARISONS = Set.of("=", "<>", "!=", "<", "<=", ">", ">=");
  private static final Map<String, String> REFUSED =
      Map.ofEntries(
          Map.entry("ON CONFLICT", "INSERT replaces the row with the same key"),
          Map.entry("FOR UPDATE", "there are no transactions"),
          Map.entry("FOR SHARE", "there are no transactions"),
          Map.entry("AT TIME ZONE", "times are in UTC; use convert_tz"),
          Map.entry("COLLATE", "text is compared by code point"),
          Map.entry("GENERATE_SERIES (", "use UNNEST of an array"),
          Map.entry("LIKE ANY", "use OR"),
          Map.entry("LIKE ALL", "use AND"),
          Map.entry("ILIKE ANY", "use OR"),
          Map.entry("ILIKE ALL", "use AND"),
          Map.entry("->", JSON),
          Map.entry("->>", JSON),
          Map.entry("#>", JSON),
          Map.entry("#>>", JSON),
          Map.entry("#-", JSON),
          Map.entry("?|", JSON),
          Map.entry("?&", JSON),
          Map.entry("@?", JSON),
          Map.entry("LIKE SOME", "use OR"),
          Map.entry("~ ANY", "use OR"),
          Map.entry("~* ANY", "use OR"),
          Map.entry("!~ ALL", "use AND"),
          Map.entry("~~", "use LIKE"),
          Map.entry("~~*", "use ILIKE"),
          Map.entry("!~~", "use NOT LIKE"),
          Map.entry("!~~*", "use NOT ILIKE"),
          Map.entry("^@", "use starts_with"),
          Map.entry("@", "use abs"),
          Map.entry("|/", "use sqrt"),
          Map.entry("||/", "use cbrt"),
          Map.entry("<=>", "use cosine"),
          Map.entry("<#>", "use ip"),
          Map.entry("<->", "use cosine or ip"),
          Map.entry("@@", "there is no full-text search"));

  void rewrite() {
    foldNames();
    SetOperands.refuseUntyped(tokens);
    for (int at = tokens.size() - 1; at >= 0; at--) {
      Clauses.refuse(tokens, at, REFUSED);
      Clauses.refuseSuffix(tokens, at);
      refuseBits(at);
      exactNumber(at);
      if (tokens.is(at, tokens.word(at))) {
        rewriteAt(at);
      }
      if (tokens.is(at, tokens.word(at), "(")) {
        rewriteCall(at);
      }
    }
  }

  /**
   * A query's names fold to lower case. The name of a cache table, before it, keeps its spelling.
   */
  private void foldNames() {
    boolean isInQuery = false;
    for (int at = 0; at < tokens.size(); at++) {
      isInQuery |= tokens.is(at, "SELECT") || tokens.is(at, "WITH");
      isInQuery &= !tokens.is(at, "INTO", "OUTFILE");
      Token token = tokens.get(at);
      if (isInQuery && token.kind() == Token.Kind.WORD) {
        tokens.set(at, token.as(Token.Kind.WORD, token.text().toLowerCase(Locale.ROOT)));
      }
    }
  }

  private void rewriteAt(int at) {
    switch (tokens.word(at)) {
      case "::" -> castType(at);
      case "[" -> {
        if (tokens.find(at + 1, Set.of(":")) < tokens.closing(at)) {
          throw tokens.refusal(at, "an array slice", "use array_slice(array, first, last)");
        }
      }
      case "ISNULL" -> tokens.replace(at, at + 1, "IS NULL");
      case "NOTNULL" -> tokens.replace(at, at + 1, "IS NOT NULL");
      case "INTERVAL" -> {
        if (!tokens.is(at - 1, "::") && !tokens.is(at - 1, "AS")) {
          Intervals.rewrite(tokens, at);
        }
      }
      case "TIMESTAMP",
          "TIMESTAMPTZ",
          "TEXT",
          "VARCHAR",
          "BOOL",
          "BOOLEAN",
          "SMALLINT",
          "INT",
          "INTEGER",
          "BIGINT",
          "INT2",
          "INT4",
          "INT8",
          "NUMERIC",
          "DECIMAL",
          "REAL",
          "FLOAT",
          "FLOAT4",
          "FLOAT8",
          "DOUBLE",
          "JSON",
          "JSONB",
          "UUID",
          "BYTEA" ->
          typedLiteral(at);
      case "PG_CATALOG" -> {
        if (tokens.is(at + 1, ".") && tokens.is(at + 3, "(")) {
          tokens.replace(at, at + 2, "");
          rewriteCall(at);
        }
      }
      case "~" -> {
        if (Clauses.startsOperand(tokens, at)) {
          throw tokens.refusal(at, "~ before a number", "use bitnot");
        }
      }
      case "?" -> {
        if (tokens.get(at + 1).kind() == Token.Kind.STRING) {
          throw tokens.refusal(at, "the operator ?", "use JSON_EXISTS");
        }
      }
      case "U" -> {
        if (tokens.is(at + 1, "&")
            && tokens.get(at + 1).isAttached()
            && tokens.get(at + 2).isAttached()
            && tokens.get(at + 2).kind() == Token.Kind.QUOTED_NAME) {
          throw tokens.refusal(at, "U& before a name", "write its characters");
        }
      }
      case "CASE" -> PostgresLiterals.markBranches(tokens, at);
      case "LIMIT" -> {
        if (tokens.is(at + 2, ",")) {
          throw tokens.refusal(at, "LIMIT a, b", "use LIMIT b OFFSET a");
        }
      }
      case "INSERT", "UPDATE", "DELETE" -> {
        int returning = tokens.find(at, Set.of("RETURNING"));
        if (tokens.is(returning, "RETURNING")) {
          throw tokens.refusal(returning, "RETURNING", "");
        }
      }
      case "MATERIALIZED" -> {
        if (tokens.is(at + 1, "(") && (tokens.is(at - 1, "AS") || tokens.is(at - 2, "AS", "NOT"))) {
          tokens.replace(tokens.is(at - 1, "NOT") ? at - 1 : at, at + 1, "");
        }
      }
      case "SELECT" -> {
        DistinctOn.rewrite(tokens, at);
        Clauses.moveGenerator(
            tokens, at, Map.of("UNNEST", List.of("unnest")), "UNNEST ( `$rows` ( ? , ? ) )");
        Clauses.supplyFrom(tokens, at);
      }
      default -> {}
    }
  }

  private void rewriteCall(int at) {
    switch (tokens.word(at)) {
      case "CAST" -> CastSyntax.rewrite(tokens, at, "AS", PostgresTypes::isKnown);
      case "EXISTS" -> {
        int end = tokens.closing(at + 1) + 1;
        if (tokens.is(end, "::")) {
          tokens.replace(at, end, "( ? )", List.of(tokens.range(at, end)));
        }
      }
      case "TRIM" -> {
        if (tokens.is(tokens.find(at + 2, Set.of(",")), ",")) {
          throw tokens.refusal(at, "trim with a comma", "use btrim, ltrim or rtrim");
        }
      }
      case "EXTRACT" -> Clauses.rewriteExtract(tokens, at);
      case "ANY", "SOME", "ALL" -> quantified(at);
      case "DATE_TRUNC", "DATE_PART", "DATE" -> Clauses.asFunction(tokens, at);
      case "ARRAY_AGG" -> {
        // PostgreSQL finds distinct values by sorting them, and queries rely on that.
        int close = tokens.closing(at + 1);
        if (tokens.is(at + 2, "DISTINCT")
            && Clauses.next(tokens, at + 2, Set.of("ORDER")) == close) {
          tokens.replace(close, close, "ORDER BY ?", List.of(tokens.range(at + 3, close)));
        }
      }
      case "STRING_AGG" -> {
        int close = tokens.closing(at + 1);
        int first = tokens.is(at + 2, "DISTINCT") ? at + 3 : at + 2;
        List<List<Token>> arguments =
            tokens.items(first, Clauses.next(tokens, first, Set.of("ORDER")));
        if (arguments.size() != 2) {
          throw tokens.error(ErrorCode.INVALID, at, "string_agg takes a value and a separator");
        }
        Clauses.toListAgg(tokens, at, arguments.getFirst(), arguments.getLast(), close);
      }
      default -> {}
    }
  }

  /** Ours would read bytes, or a column and its alias. */
  private void refuseBits(int at) {
    Token token = tokens.get(at);
    if (Clauses.isPrefix(tokens, at, "B")
        || (token.kind() == Token.Kind.PREFIXED_STRING
            && token.text().regionMatches(true, 0, "X", 0, 1))) {
      throw tokens.refusal(at, "a string of bits", "write the number in decimal digits");
    }
  }

  /** A type before a string is a cast of it. */
  private void typedLiteral(int at) {
    int text =
        at + (tokens.is(at + 1, "PRECISION") ? 2 : tokens.is(at + 2, "TIME", "ZONE") ? 4 : 1);
    if (tokens.get(text).kind() == Token.Kind.STRING) {
      tokens.replace(
          at,
          text + 1,
          "`$cast` ( ? , ? )",
          List.of(
              tokens.range(text, text + 1),
              tokens.string(at, CastSyntax.textOf(tokens.range(at, text)))));
    }
  }

  /** A literal with an exponent is a numeric too, as long as a decimal can hold it. */
  private void exactNumber(int at) {
    Token token = tokens.get(at);
    if (token.kind() == Token.Kind.NUMBER && token.text().matches("(?i)[\\d.]{1,17}e[-+]?1?\\d")) {
      String digits = new BigDecimal(token.text()).toPlainString();
      tokens.set(at, token.as(Token.Kind.NUMBER, digits.contains(".") ? digits : digits + ".0"));
    }
  }

  /** Makes one string of the type after {@code ::}. */
  private void castType(int at) {
    if (!tokens.get(at + 1).isName()) {
      throw tokens.error(ErrorCode.SYNTAX, at, "syntax error: expected a type after `::`");
    }
    int end = at + 2;
    end += tokens.is(end, "PRECISION") || tokens.is(end, "VARYING") ? 1 : 0;
    end = tokens.is(end, "(") ? tokens.closing(end) + 1 : end;
    end += tokens.is(end + 1, "TIME", "ZONE") && tokens.word(end).startsWith("WITH") ? 3 : 0;
    end += tokens.is(end, "[", "]") ? 2 : 0;
    if (tokens.is(end, "[") || tokens.is(end, "ARRAY")) {
      throw tokens.refusal(
          end, "an array type with ARRAY, a size or several dimensions", "write type[]");
    }
    String type = CastSyntax.textOf(tokens.range(at + 1, end));
    tokens.replace(at + 1, end, "?", List.of(tokens.string(end - 1, type)));
  }

  /** A list stays one, which a store can be asked for. */
  private void quantified(int at) {
    String operator = tokens.word(at - 1);
    int query = at + 2;
    while (tokens.is(query, "(")) {
      query++;
    }
    if (!COMPARISONS.contains(operator)
        || tokens.is(query, "SELECT")
        || tokens.is(query, "WITH")
        || tokens.is(query, "VALUES")) {
      return;
    }
    int close = tokens.closing(at + 1);
    boolean isAll = tokens.is(at, "ALL");
    boolean isList =
        tokens.is(at + 2, "ARRAY", "[") && tokens.closing(at + 3) == close - 1 && close > at + 5;
    if (isList && (isAll ? List.of("<>", "!=").contains(operator) : operator.equals("="))) {
      tokens.replace(
          at - 1,
          close + 1,
          (isAll ? "NOT " : "") + "IN ( ? )",
          List.of(tokens.range(at + 4, close - 1)));
      return;
    }
    tokens.replace(
        at - 1,
        at + 2,
        "? `$elements` ( ? , ? ,",
        List.of(
            List.of(tokens.get(at - 1).as(Token.Kind.SYMBOL, QUANTIFIED)),
            tokens.string(at - 1, operator),
            tokens.string(at, isAll ? "ALL" : "ANY")));
  }
}
