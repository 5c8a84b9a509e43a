package sqlrec.dialect.mysql;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import sqlrec.api.dialect.Token;
import sqlrec.api.dialect.Tokens;
import sqlrec.dialect.common.CastSyntax;
import sqlrec.dialect.common.Clauses;
import sqlrec.dialect.common.Intervals;

/** Rewrites MySQL's clauses and operators in one statement, from its end to its start. */
record MySqlSyntax(Tokens tokens) {
  static final String NOT_RLIKE = "NOT~";

  /** An infix operator whose left operand names a prefix operator, which binds as tightly. */
  static final String PREFIX = "PREFIX~";

  private static final Pattern INTRODUCER =
      Pattern.compile("(?i)_(utf\\d\\w*|latin\\d|ascii|binary|ucs2)\\b");
  private static final Set<String> MODIFIERS =
      Set.of(
          "SQL_NO_CACHE",
          "SQL_CACHE",
          "SQL_SMALL_RESULT",
          "SQL_BIG_RESULT",
          "SQL_BUFFER_RESULT",
          "HIGH_PRIORITY",
          "LOW_PRIORITY");
  private static final Set<String> BEFORE_MODIFIERS =
      Set.of(
          "SELECT",
          "INSERT",
          "REPLACE",
          "UPDATE",
          "DELETE",
          "ALL",
          "DISTINCT",
          "DISTINCTROW",
          "STRAIGHT_JOIN");
  private static final String REPLACES = "INSERT replaces the row with the same key";
  private static final Map<String, String> REFUSED =
      Map.ofEntries(
          Map.entry("ON DUPLICATE KEY", REPLACES),
          Map.entry("INSERT IGNORE", REPLACES),
          Map.entry("FOR UPDATE", "there are no transactions"),
          Map.entry("LOCK IN SHARE", "there are no transactions"),
          Map.entry("@", "use SET 'name' = 'value' and get('name') for variables"),
          Map.entry(":=", "use a window function"),
          Map.entry("->", "use JSON_QUERY"),
          Map.entry("->>", "use JSON_VALUE"),
          Map.entry("~", "there are no unsigned integers"),
          Map.entry("COLLATE", "use BINARY to tell upper from lower case"),
          Map.entry("CHARACTER SET", "all text is Unicode"),
          Map.entry("UPDATE IGNORE", ""),
          Map.entry("DELETE IGNORE", ""),
          Map.entry("PARTITION (", "the engine's tables have no partitions"),
          Map.entry("WEIGHT_STRING (", ""),
          Map.entry("GET_FORMAT (", "write the format out"),
          Map.entry("JSON_TABLE (", "use JSON_VALUE or JSON_QUERY"),
          Map.entry("\\ N", "write NULL"),
          Map.entry("AGAINST (", "there is no full-text search"),
          Map.entry("SQL_CALC_FOUND_ROWS", "use COUNT(*) OVER ()"));

  void rewrite() {
    for (int at = tokens.size() - 1; at >= 0; at--) {
      Clauses.refuse(tokens, at, REFUSED);
      Clauses.refuseSuffix(tokens, at);
      refusePrefixedString(at);
      Clauses.joinStrings(tokens, at);
      if (tokens.is(at, tokens.word(at))) {
        rewriteOperator(at);
        rewriteClause(at);
      }
      if (tokens.is(at, tokens.word(at), "(")) {
        rewriteCall(at);
      }
    }
  }

  private void rewriteOperator(int at) {
    switch (tokens.word(at)) {
      case "||" -> tokens.replace(at, at + 1, "OR");
      case "&&" -> tokens.replace(at, at + 1, "AND");
      case "!", "BINARY" -> {
        if (tokens.is(at + 2, PREFIX)) {
          throw tokens.refusal(at, tokens.word(at) + " before another prefix", "add parentheses");
        }
        if (!tokens.is(at - 1, "AS") && !tokens.is(at + 1, ")")) {
          tokens.replace(at, at + 1, "'" + tokens.word(at) + "' " + PREFIX);
          tokens.set(at + 1, tokens.get(at + 1).as(Token.Kind.SYMBOL, PREFIX));
        }
      }
      case "RLIKE", "REGEXP" -> {
        if (tokens.is(at - 1, "NOT") && !Clauses.startsOperand(tokens, at - 1)) {
          tokens.replace(
              at - 1,
              at + 1,
              "?",
              List.of(List.of(tokens.get(at).as(Token.Kind.SYMBOL, NOT_RLIKE))));
        } else if (!Clauses.startsOperand(tokens, at)) {
          tokens.replace(at, at + 1, "RLIKE");
        }
      }
      case "INTERVAL" -> {
        if (tokens.is(at + 1, "(") && tokens.is(tokens.find(at + 2, Set.of(",")), ",")) {
          throw tokens.refusal(at, "the function INTERVAL", "use CASE");
        }
        Intervals.rewrite(tokens, at);
      }
      default -> {}
    }
  }

  private void rewriteClause(int at) {
    String before = tokens.word(at - 1);
    if (MODIFIERS.contains(tokens.word(at))
        && (MODIFIERS.contains(before) || BEFORE_MODIFIERS.contains(before))) {
      tokens.replace(at, at + 1, "");
      return;
    }
    switch (tokens.word(at)) {
      case "SELECT" -> Clauses.supplyFrom(tokens, at);
      case "GROUP" -> {
        refuseSortedGroups(at);
        Clauses.rewriteRollup(tokens, at);
      }
      case "INSERT", "REPLACE" -> insert(at);
      case "UPDATE" -> checkAssignments(at);
      case "STRAIGHT_JOIN" ->
          tokens.replace(at, at + 1, Clauses.startsOperand(tokens, at) ? "" : "JOIN");
      case "DELAYED", "QUICK" -> {
        if (at == 1
            && (tokens.is(0, "INSERT", "DELAYED") || tokens.is(0, "DELETE", "QUICK", "FROM"))) {
          tokens.replace(at, at + 1, "");
        }
      }
      case "UTC_DATE", "UTC_TIME", "UTC_TIMESTAMP" -> asCall(at, tokens.word(at));
      case "FROM" -> {
        if (tokens.is(at + 1, "DUAL")) {
          tokens.replace(at, at + 2, "");
        }
      }
      case "DISTINCTROW" -> tokens.replace(at, at + 1, "DISTINCT");
      case "IN" -> refuseBinaryList(at);
      case "CURRENT_TIME" -> asCall(at, "CURTIME");
      case "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP" -> asCall(at, "NOW");
      case "USE", "FORCE", "IGNORE" -> {
        if ((tokens.is(at + 1, "INDEX") || tokens.is(at + 1, "KEY"))
            && (tokens.is(at + 2, "(") || tokens.is(at + 2, "FOR"))) {
          tokens.replace(at, tokens.closing(tokens.find(at, Set.of("("))) + 1, "");
        }
      }
      case "AS" -> {
        if (tokens.get(at + 1).kind() == Token.Kind.STRING) {
          tokens.set(
              at + 1, tokens.get(at + 1).as(Token.Kind.QUOTED_NAME, tokens.get(at + 1).text()));
        }
      }
      default -> {}
    }
  }

  private void rewriteCall(int at) {
    switch (tokens.word(at)) {
      case "CAST" -> CastSyntax.rewrite(tokens, at, "AS", MySqlTypes::isKnown);
      case "CONVERT" -> {
        CastSyntax.rewrite(tokens, at, ",", MySqlTypes::isKnown);
        if (tokens.is(at, "CONVERT")) {
          throw tokens.refusal(at, "CONVERT to this type or character set", "all text is Unicode");
        }
      }
      case "CHAR" -> {
        if (tokens.is(tokens.find(at + 2, Set.of("USING")), "USING")) {
          throw tokens.refusal(at, "CHAR with USING", "use chr");
        }
      }
      case "GROUP_CONCAT" -> groupConcat(at);
      case "EXTRACT" -> Clauses.rewriteExtract(tokens, at);
      case "TIMESTAMPDIFF", "TIMESTAMPADD" ->
          tokens.replace(
              at,
              at + 3,
              "`" + tokens.word(at) + "` ( ?",
              List.of(tokens.string(at + 2, tokens.word(at + 2))));
      case "CURRENT_DATE" -> {
        if (tokens.is(at + 2, ")")) {
          tokens.replace(at + 1, at + 3, "");
        }
      }
      case "DATE", "TIME", "TIMESTAMP", "INSERT", "DATEDIFF" -> Clauses.asFunction(tokens, at);
      default -> {}
    }
  }

  /** INTO may be left out, and VALUE stands for VALUES. */
  private void insert(int at) {
    boolean hasInto = tokens.is(at + 1, "INTO");
    if (!hasInto && !(at == 0 && tokens.get(1).isName())) {
      return;
    }
    tokens.replace(at, at + (hasInto ? 2 : 1), "INSERT INTO");
    int rows = tokens.find(at + 3, Set.of("VALUE", "VALUES", "SELECT", "SET"));
    if (tokens.is(rows, "VALUE", "(")) {
      tokens.replace(rows, rows + 1, "VALUES");
    }
  }

  private void refusePrefixedString(int at) {
    if (Clauses.isPrefix(tokens, at, "B")) {
      throw tokens.refusal(at, "a string of bits", "write the number in decimal digits");
    }
    Token token = tokens.get(at);
    boolean isBeforeString =
        token.kind() == Token.Kind.WORD && tokens.get(at + 1).kind() == Token.Kind.STRING;
    if ((isBeforeString || token.kind() == Token.Kind.PREFIXED_STRING)
        && INTRODUCER.matcher(token.text()).lookingAt()) {
      throw tokens.refusal(at, "a character set before a string", "all text is Unicode");
    }
  }

  private void refuseSortedGroups(int group) {
    int end = Clauses.next(tokens, group + 2, Clauses.AFTER_GROUPS);
    int direction = tokens.find(group + 2, Set.of("ASC", "DESC"));
    if (tokens.is(group + 1, "BY") && direction < end) {
      throw tokens.refusal(direction, "ASC or DESC in GROUP BY", "add ORDER BY");
    }
  }

  private void asCall(int at, String function) {
    tokens.replace(at, at + 1, tokens.is(at + 1, "(") ? function : function + " ( )");
  }

  /** A translation cannot reach the values of a list, to make them all binary. */
  private void refuseBinaryList(int in) {
    if (tokens.is(in + 1, "(")
        && tokens.items(in + 2, tokens.closing(in + 1)).stream()
            .anyMatch(
                item ->
                    item.size() > 1
                        && item.get(1).text().equals(PREFIX)
                        && item.getFirst().text().equals("BINARY"))) {
      throw tokens.refusal(in, "BINARY in a list of IN", "use = and OR");
    }
  }

  /** {@code GROUP_CONCAT([DISTINCT] x, ... [ORDER BY ...] [SEPARATOR 's'])}. */
  private void groupConcat(int at) {
    int close = tokens.closing(at + 1);
    int first = tokens.is(at + 2, "DISTINCT") ? at + 3 : at + 2;
    int limit = tokens.find(first, Set.of("LIMIT"));
    if (limit < close) {
      throw tokens.refusal(limit, "LIMIT in GROUP_CONCAT", "use SUBSTRING_INDEX on its result");
    }
    int separator = tokens.find(first, Set.of("SEPARATOR"));
    int end = Math.min(Clauses.next(tokens, first, Set.of("ORDER")), separator);
    List<Token> value = tokens.range(first, end);
    if (tokens.items(first, end).size() > 1) {
      Tokens joined = new Tokens(value, _ -> requireNonNull(tokens.refusal(at, "", "").position()));
      joined.replace(0, value.size(), "CONCAT ( ? )", List.of(value));
      value = joined.range(0, joined.size());
    }
    Clauses.toListAgg(
        tokens,
        at,
        value,
        separator < close ? tokens.range(separator + 1, close) : tokens.string(close, ","),
        separator);
  }

  /** MySQL assigns from left to right, and the engine all at once. */
  private void checkAssignments(int update) {
    int set = tokens.find(update, Set.of("SET"));
    Set<String> assigned = new HashSet<>();
    for (List<Token> item :
        tokens.items(Math.min(set + 1, tokens.size()), tokens.find(set, Set.of("WHERE")))) {
      List<String> names =
          item.stream()
              .map(token -> token.isName() ? token.text().toLowerCase(Locale.ROOT) : token.word())
              .toList();
      int equals = names.indexOf("=");
      for (String name : names.subList(equals + 1, names.size())) {
        if (assigned.contains(name)) {
          throw tokens.refusal(
              set, "reading `" + name + "` after assigning it in one UPDATE", "assign it last");
        }
      }
      if (equals > 0) {
        assigned.add(names.get(equals - 1));
      }
    }
  }
}
