package sqlrec.dialect.common;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sqlrec.api.dialect.Token;
import sqlrec.api.dialect.Tokens;

/** Finds and rewrites the parts of a query that several dialects have. */
public final class Clauses {
  /** What follows ORDER BY. */
  public static final Set<String> AFTER_ORDER =
      Set.of("LIMIT", "OFFSET", "FETCH", "UNION", "INTERSECT", "EXCEPT", "INTO");

  /** What follows WHERE, GROUP BY and HAVING. */
  public static final Set<String> AFTER_GROUPS =
      with(AFTER_ORDER, "ORDER", "QUALIFY", "SORT", "DISTRIBUTE", "CLUSTER");

  private static final Set<String> AFTER_FROM =
      with(AFTER_GROUPS, "WHERE", "GROUP", "HAVING", "WINDOW");
  private static final Set<String> AFTER_LIST = with(AFTER_FROM, "FROM");
  private static final Set<String> WITH_BY =
      Set.of("GROUP", "ORDER", "SORT", "DISTRIBUTE", "CLUSTER");
  private static final Set<String> AFTER_DURATIONS = Set.of("PRECEDING", "FOLLOWING", "OPEN");

  private Clauses() {}

  /** Like {@link Tokens#find}, passing over words that begin no clause where they stand. */
  public static int next(Tokens tokens, int from, Set<String> words) {
    int found = tokens.find(from, words);
    while ((WITH_BY.contains(tokens.word(found)) && !tokens.is(found + 1, "BY"))
        || (tokens.is(found - 1, "DISTINCT", "FROM") && !tokens.is(found - 2, "SELECT"))) {
      found = tokens.find(found + 1, words);
    }
    return found;
  }

  public static int endOfSelectList(Tokens tokens, int start) {
    return next(tokens, start, AFTER_LIST);
  }

  /**
   * Moves a call that makes rows from the list of the SELECT at an index to the end of its FROM.
   *
   * @param columns the names of the columns that each such function gives when it has no alias
   * @param unnest what the call becomes in FROM, with holes for its name, as a string, and its
   *     argument
   */
  public static void moveGenerator(
      Tokens tokens, int select, Map<String, List<String>> columns, String unnest) {
    int end = endOfSelectList(tokens, select + 1);
    int call = findCall(tokens, select + 1, end, columns.keySet());
    if (call >= end) {
      return;
    }
    int close = tokens.closing(call + 1);
    int itemEnd = Math.min(tokens.find(close + 1, Set.of(",")), end);
    List<Token> alias = tokens.range(close + 1, itemEnd);
    int fromEnd = next(tokens, end, AFTER_FROM);
    if (findCall(tokens, itemEnd, end, columns.keySet()) < end
        || !List.of("SELECT", "DISTINCT", "ALL", ",").contains(tokens.word(call - 1))
        || alias.stream().anyMatch(token -> !token.isName() && !"(,)".contains(token.text()))
        || hasStar(tokens, select + 1, end)) {
      throw tokens.refusal(
          call,
          tokens.word(call) + " beside *, another or an operator in a select list",
          "put it in FROM");
    }
    if (IntStream.range(select, end).anyMatch(at -> tokens.is(at, ")", "OVER"))) {
      // In FROM it would multiply the rows that the window sees.
      throw tokens.refusal(
          call, tokens.word(call) + " beside a window function", "put the window in a subquery");
    }
    List<Token> names =
        new ArrayList<>(
            alias.stream().filter(token -> token.isName() && !token.word().equals("AS")).toList());
    if (names.isEmpty()) {
      requireNonNull(columns.get(tokens.word(call)))
          .forEach(name -> names.add(tokens.get(call).as(Token.Kind.QUOTED_NAME, name)));
    }
    List<String> inner =
        IntStream.range(0, names.size()).mapToObj(i -> "`made$" + i + "`").toList();
    tokens.replace(
        fromEnd,
        fromEnd,
        (fromEnd == end ? "FROM " : "CROSS JOIN ")
            + unnest
            + " AS `made$` ( "
            + String.join(" , ", inner)
            + " )",
        List.of(tokens.string(call, tokens.word(call)), tokens.range(call + 2, close)));
    tokens.replace(
        call,
        itemEnd,
        String.join(" AS ? , ", inner) + " AS ?",
        names.stream().map(List::of).toList());
  }

  /** Gives the SELECT at an index a row to filter, if it has WHERE and no FROM. */
  public static void supplyFrom(Tokens tokens, int select) {
    int end = endOfSelectList(tokens, select + 1);
    if (tokens.is(end, "WHERE")) {
      tokens.replace(end, end, "FROM ( VALUES ( 0 ) )");
    }
  }

  /** Turns the {@code GROUP BY ... WITH ROLLUP} at an index into {@code GROUP BY ROLLUP (...)}. */
  public static void rewriteRollup(Tokens tokens, int group) {
    int with = next(tokens, group + 2, with(AFTER_GROUPS, "WITH"));
    if (tokens.is(with, "WITH", "ROLLUP") || tokens.is(with, "WITH", "CUBE")) {
      tokens.replace(
          group + 2,
          with + 2,
          tokens.word(with + 1) + " ( ? )",
          List.of(tokens.range(group + 2, with)));
    }
  }

  /**
   * Turns the call at an index, whose arguments may begin with DISTINCT and end with ORDER BY, into
   * LISTAGG. The order ends at {@code end}.
   */
  public static void toListAgg(
      Tokens tokens, int at, List<Token> value, List<Token> separator, int end) {
    int order = Math.min(next(tokens, at + 2, Set.of("ORDER")), end);
    boolean isDistinct = tokens.is(at + 2, "DISTINCT");
    List<Token> keys = order < end ? tokens.range(order + 2, end) : isDistinct ? value : List.of();
    if (!keys.isEmpty() && keys.getFirst().kind() == Token.Kind.NUMBER && order < end) {
      throw tokens.refusal(
          order, "ORDER BY a position in " + tokens.word(at), "name the expression");
    }
    tokens.replace(
        at,
        tokens.closing(at + 1) + 1,
        "LISTAGG ( "
            + (isDistinct ? "DISTINCT " : "")
            + "? , ? )"
            + (keys.isEmpty() ? "" : " WITHIN GROUP ( ORDER BY ? )"),
        List.of(value, separator, keys));
  }

  /** Turns the {@code EXTRACT(unit FROM x)} at an index into {@code $EXTRACT('unit', x)}. */
  public static void rewriteExtract(Tokens tokens, int at) {
    if (tokens.is(at + 3, "FROM")) {
      tokens.replace(
          at,
          at + 4,
          "`$extract` ( ? ,",
          List.of(tokens.string(at + 2, tokens.get(at + 2).text())));
    }
  }

  /** Makes a keyword of ours the plain name of a function. */
  public static void asFunction(Tokens tokens, int at) {
    if (tokens.is(at + 1, "(")) {
      tokens.set(at, tokens.get(at).as(Token.Kind.QUOTED_NAME, tokens.word(at)));
    }
  }

  /** Whether letters touch the number at an index. Our grammar would take them for an alias. */
  public static boolean hasSuffix(Tokens tokens, int at) {
    return tokens.get(at).kind() == Token.Kind.NUMBER
        && tokens.get(at + 1).kind() == Token.Kind.WORD
        && tokens.get(at + 1).isAttached()
        && !AFTER_DURATIONS.contains(tokens.word(at + 2));
  }

  public static void refuseSuffix(Tokens tokens, int at) {
    if (hasSuffix(tokens, at)) {
      throw tokens.refusal(
          at,
          "the number " + tokens.get(at).text() + tokens.get(at + 1).text(),
          "write it in decimal digits");
    }
  }

  /** Whether a string touches that letter at an index. It would be taken for an alias. */
  public static boolean isPrefix(Tokens tokens, int at, String letter) {
    return tokens.is(at, letter)
        && tokens.get(at + 1).kind() == Token.Kind.STRING
        && tokens.get(at + 1).isAttached();
  }

  /** Joins the string at an index and one that follows it. */
  public static void joinStrings(Tokens tokens, int at) {
    if (tokens.get(at).kind() == Token.Kind.STRING
        && tokens.get(at + 1).kind() == Token.Kind.STRING) {
      tokens.replace(
          at,
          at + 2,
          "?",
          List.of(tokens.string(at, tokens.get(at).text() + tokens.get(at + 1).text())));
    }
  }

  /** Refuses any of some phrases that starts at an index. Each has its advice. */
  public static void refuse(Tokens tokens, int at, Map<String, String> phrases) {
    if (tokens.word(at).isEmpty() || !tokens.is(at, tokens.word(at))) {
      return;
    }
    String two = tokens.word(at) + " " + tokens.word(at + 1);
    for (String phrase : List.of(tokens.word(at), two, two + " " + tokens.word(at + 2))) {
      String advice = phrases.get(phrase);
      if (advice != null) {
        throw tokens.refusal(at, phrase.replace(" (", ""), advice);
      }
    }
  }

  /** Whether a value is expected at an index, so that an operator there is a prefix. */
  public static boolean startsOperand(Tokens tokens, int at) {
    Token before = tokens.get(at - 1);
    return before.kind() == Token.Kind.SYMBOL
        ? !List.of(")", "]").contains(before.word())
        : before
            .word()
            .matches(
                "SELECT|DISTINCT|WHERE|ON|HAVING|BY|AND|OR|NOT|XOR|CASE|WHEN|THEN|ELSE|BETWEEN|LIKE|DIV|MOD");
  }

  private static boolean hasStar(Tokens tokens, int from, int to) {
    return tokens.items(from, to).stream()
        .anyMatch(item -> item.size() == 1 && item.getFirst().word().equals("*"));
  }

  private static int findCall(Tokens tokens, int from, int to, Set<String> names) {
    int found = tokens.find(from, names);
    while (found < to && !tokens.is(found + 1, "(")) {
      found = tokens.find(found + 1, names);
    }
    return found;
  }

  private static Set<String> with(Set<String> words, String... more) {
    return Stream.concat(words.stream(), Stream.of(more)).collect(Collectors.toUnmodifiableSet());
  }
}
