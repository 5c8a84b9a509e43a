package sqlrec.parser.grammar;

import java.util.ArrayList;
import java.util.List;
import sqlrec.api.SqlText;
import sqlrec.parser.grammar.Lexeme.Kind;

/**
 * {@code SET a.b = c d}: with no single quote and one {@code =}, both sides are taken literally.
 */
final class UnquotedSet {
  private UnquotedSet() {}

  /** The lexemes, with each side of every such statement joined into one. */
  static List<Lexeme> quote(SqlText source, List<Lexeme> lexemes) {
    List<Lexeme> result = new ArrayList<>(lexemes.size());
    int index = 0;
    while (index < lexemes.size()) {
      Lexeme lexeme = lexemes.get(index);
      result.add(lexeme);
      boolean isSet =
          lexeme.word().equals("SET") && (index == 0 || lexemes.get(index - 1).word().equals("("));
      index++;
      if (isSet) {
        List<Lexeme> assignment = lexemes.subList(index, end(lexemes, index));
        result.addAll(join(source, assignment));
        index += assignment.size();
      }
    }
    return result;
  }

  /** In a branch of IF, the statement ends at the branch's parenthesis. */
  private static int end(List<Lexeme> lexemes, int first) {
    boolean inBranch = first > 1;
    int depth = 0;
    for (int index = first; inBranch && index < lexemes.size(); index++) {
      String word = lexemes.get(index).word();
      depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
      if (depth < 0) {
        return index;
      }
    }
    return lexemes.size() - 1;
  }

  private static List<Lexeme> join(SqlText source, List<Lexeme> assignment) {
    List<Lexeme> signs = assignment.stream().filter(lexeme -> lexeme.text().contains("=")).toList();
    if (signs.size() != 1 || assignment.stream().anyMatch(lexeme -> lexeme.text().contains("'"))) {
      return assignment;
    }
    Lexeme sign = signs.getFirst();
    int at = assignment.indexOf(sign);
    if (at == 0 || !sign.word().equals("=")) {
      return assignment;
    }
    Lexeme key = literal(source, assignment.subList(0, at));
    Lexeme value =
        at == assignment.size() - 1
            ? new Lexeme(
                Kind.LITERAL_TEXT,
                "",
                "",
                sign.offset() + 1,
                sign.line(),
                sign.column(),
                sign.line(),
                sign.column())
            : literal(source, assignment.subList(at + 1, assignment.size()));
    return List.of(key, sign, value);
  }

  private static Lexeme literal(SqlText source, List<Lexeme> side) {
    Lexeme first = side.getFirst();
    Lexeme last = side.getLast();
    return new Lexeme(
        Kind.LITERAL_TEXT,
        first.through(last, source).text(),
        "",
        first.offset(),
        first.line(),
        first.column(),
        last.endLine(),
        last.endColumn());
  }
}
