package sqlrec.dialect.postgresql;

import static sqlrec.api.table.DataType.VARCHAR;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.dialect.Token;
import sqlrec.api.dialect.Tokens;
import sqlrec.api.table.TypeKind;
import sqlrec.dialect.common.DateBounds;
import sqlrec.dialect.common.Meanings;

/** PostgreSQL gives a string the type of the value beside it, where we would make that text. */
final class PostgresLiterals {
  /** What may spell a number, a time, a truth value or an array. */
  private static final Pattern TYPED =
      Pattern.compile("(?is)[-+]?\\.?\\d[-+\\d.: T]*|t|true|y|yes|on|f|false|n|no|off|\\{.*}");

  private static final Set<String> OF_CASE = Set.of("CASE", "WHEN", "THEN", "ELSE", "END");

  /** A translation cannot see a CASE, so each branch beside such a string vouches for itself. */
  private static final OwnFunction BRANCH =
      Meanings.byType(
          "case",
          type -> {
            if (!type.equals(VARCHAR) && type.kind() != TypeKind.NULL) {
              throw Term.refusal("a string beside " + type + " in CASE", "cast the string");
            }
            return OwnFunction.cast(VARCHAR);
          });

  private PostgresLiterals() {}

  static void addTo(Meanings meanings) {
    meanings
        .own("$BRANCH", BRANCH)
        .of("COALESCE", PostgresLiterals::coalesce)
        .of(
            "LAG, LEAD",
            call ->
                call.count() == 3
                    ? call.with(
                        call.argument(0),
                        call.argument(1),
                        like(call.argument(2), call.argument(0)))
                    : call);
    DateBounds.addTo(meanings);
  }

  /** Wraps the other results of the CASE at an index, if one is a string that may not be text. */
  static void markBranches(Tokens tokens, int start) {
    record Branch(int from, int to) {}
    List<Branch> others = new ArrayList<>();
    boolean hasTyped = false;
    for (int at = nextWord(tokens, start);
        OF_CASE.contains(tokens.word(at)) && !tokens.is(at, "END"); ) {
      int end = nextWord(tokens, at);
      boolean isResult = !tokens.is(at, "WHEN");
      if (isResult && end == at + 2 && tokens.get(at + 1).kind() == Token.Kind.STRING) {
        hasTyped |= TYPED.matcher(tokens.get(at + 1).text()).matches();
      } else if (isResult && !tokens.is(at + 1, "NULL")) {
        others.addFirst(new Branch(at + 1, end));
      }
      at = end;
    }
    if (hasTyped) {
      others.forEach(
          branch ->
              tokens.replace(
                  branch.from,
                  branch.to,
                  "`$branch` ( ? )",
                  List.of(tokens.range(branch.from, branch.to))));
    }
  }

  /** The word of a CASE that follows the one at an index, passing over any CASE within. */
  private static int nextWord(Tokens tokens, int at) {
    int next = tokens.find(at + 1, OF_CASE);
    for (int depth = 0;
        OF_CASE.contains(tokens.word(next)) && (depth > 0 || tokens.is(next, "CASE"));
        next = tokens.find(next + 1, OF_CASE)) {
      depth += tokens.is(next, "CASE") ? 1 : tokens.is(next, "END") ? -1 : 0;
    }
    return next;
  }

  private static Term coalesce(Term.Call call) {
    return call.arguments().stream()
        .filter(each -> !(each instanceof Term.Text))
        .findFirst()
        .map(typed -> Meanings.each(call, each -> like(each, typed)))
        .orElse(call);
  }

  private static Term like(Term value, Term typed) {
    return value instanceof Term.Text(String text) && TYPED.matcher(text).matches()
        ? PostgresTypes.likeOther(value, typed, "value", type -> type.kind() != TypeKind.NULL)
        : value;
  }
}
