package sqlrec.dialect.postgresql;

import static sqlrec.api.table.DataType.DATE;
import static sqlrec.api.table.DataType.TIMESTAMP;
import static sqlrec.api.table.DataType.VARCHAR;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.dialect.OwnFunction;
import sqlrec.api.dialect.Term;
import sqlrec.api.dialect.Token;
import sqlrec.api.dialect.Tokens;
import sqlrec.api.table.TypeKind;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.Times;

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
                    : call)
        .of("<, <=, >, >=", PostgresLiterals::ordering)
        .of("BETWEEN ASYMMETRIC", PostgresLiterals::between)
        .of(
            "NOT BETWEEN ASYMMETRIC",
            call -> timeOfDay(call.argument(1)) == null ? call : Term.call("NOT", between(call)));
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

  private static Term ordering(Term.Call call) {
    return call.with(
        atTimeOf(call.argument(0), call.argument(1)), atTimeOf(call.argument(1), call.argument(0)));
  }

  /** A time of day in the upper bound leaves the same dates in. */
  private static Term between(Term.Call call) {
    Term value = call.argument(0);
    return timeOfDay(call.argument(1)) == null
        ? call
        : Term.call(
            "AND",
            ordering(Term.call(">=", value, call.argument(1))),
            Term.call("<=", value, call.argument(2)));
  }

  /**
   * Beside a date a string loses its time of day. Giving that to the date compares alike, and
   * leaves a condition on a timestamp as it was, for a store to answer.
   */
  private static Term atTimeOf(Term value, Term other) {
    LocalTime time = timeOfDay(other);
    return time == null || value instanceof Term.Text
        ? value
        : Meanings.byType(
                "at_" + time.toNanoOfDay(),
                type ->
                    type.equals(DATE)
                        ? OwnFunction.strict(
                            TIMESTAMP,
                            List.of(DATE),
                            cells ->
                                Times.cell(LocalDate.ofEpochDay((Integer) cells[0]).atTime(time)))
                        : OwnFunction.cast(type))
            .on(value);
  }

  /** Null unless the term is the string of a time after midnight. */
  private static @Nullable LocalTime timeOfDay(Term term) {
    LocalDateTime time =
        term instanceof Term.Text(String text) && text.contains(":") ? Times.parse(text) : null;
    return time == null || time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? null
        : time.toLocalTime();
  }
}
