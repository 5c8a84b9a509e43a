package sqlrec.dialect.postgresql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import sqlrec.api.dialect.Token;
import sqlrec.api.dialect.Tokens;
import sqlrec.dialect.common.Clauses;

/**
 * In a UNION PostgreSQL gives a string the type of the other side, where we would make that text. A
 * translation cannot see that type, so a string that may be a number or a time needs a cast.
 */
final class SetOperands {
  private static final Set<String> OPERATORS = Set.of("UNION", "INTERSECT", "EXCEPT");
  private static final Pattern TYPED = Pattern.compile("\\s*[-+]?\\.?\\d[-+\\d.: T]*");

  private SetOperands() {}

  static void refuseUntyped(Tokens tokens) {
    for (int start = 0; start < tokens.size(); start++) {
      if ((start == 0 || tokens.is(start - 1, "("))
          && OPERATORS.contains(tokens.word(tokens.find(start, OPERATORS)))) {
        List<List<List<Token>>> lists = selectLists(tokens, start);
        for (List<List<Token>> list : lists) {
          for (int column = 0; column < list.size(); column++) {
            if (isString(list.get(column))
                && TYPED.matcher(list.get(column).getFirst().text()).matches()
                && hasOtherThanStrings(lists, column)) {
              throw tokens.refusal(
                  tokens.find(start, OPERATORS),
                  "'%s' without a type in UNION, INTERSECT or EXCEPT"
                      .formatted(list.get(column).getFirst().text()),
                  "cast the string");
            }
          }
        }
      }
    }
  }

  /** The items of each operand, from an index to the bracket that closes around it. */
  private static List<List<List<Token>>> selectLists(Tokens tokens, int start) {
    List<List<List<Token>>> lists = new ArrayList<>();
    int end = start - 1;
    do {
      int first = end + (tokens.is(end + 1, "ALL") || tokens.is(end + 1, "DISTINCT") ? 2 : 1);
      end = tokens.find(first, OPERATORS);
      int select = tokens.find(first, Set.of("SELECT"));
      if (select < end) {
        int item = select + (tokens.is(select + 1, "DISTINCT") ? 2 : 1);
        lists.add(tokens.items(item, Clauses.endOfSelectList(tokens, item)));
      } else {
        int open = bracketedQuery(tokens, first, end);
        lists.addAll(open < 0 ? List.of(List.of()) : selectLists(tokens, open + 1));
      }
    } while (OPERATORS.contains(tokens.word(end)));
    return lists;
  }

  /** Where it opens, or -1. Words such as RETURN or a WITH clause may come before it. */
  private static int bracketedQuery(Tokens tokens, int first, int end) {
    for (int at = first; at < end; at++) {
      if (tokens.is(at, "(") && (at == first || tokens.closing(at) == end - 1)) {
        return at;
      }
    }
    return -1;
  }

  private static boolean hasOtherThanStrings(List<List<List<Token>>> lists, int column) {
    return lists.stream().anyMatch(list -> column >= list.size() || !isString(list.get(column)));
  }

  /** A string alone, with or without an alias. */
  private static boolean isString(List<Token> item) {
    return !item.isEmpty()
        && item.getFirst().kind() == Token.Kind.STRING
        && item.stream().skip(1).allMatch(Token::isName)
        && (item.size() < 3 || item.get(1).word().equals("AS"));
  }
}
