package sqlrec.parser;

import java.util.List;
import sqlrec.parser.grammar.Lexeme;
import sqlrec.parser.grammar.Lexeme.Kind;

/** The expression of a computed column or a watermark, which only Flink evaluates. */
final class ColumnExpression {
  private ColumnExpression() {}

  /** As it was written after the next {@code AS}, without comments and with Flink's quotes. */
  static String after(int name, List<Lexeme> lexemes) {
    int index = name;
    while (!lexemes.get(index).word().equals("AS")) {
      index++;
    }
    StringBuilder text = new StringBuilder();
    int depth = 0;
    for (index++; depth > 0 || !endsExpression(index, lexemes); index++) {
      Lexeme previous = lexemes.get(index - 1);
      Lexeme lexeme = lexemes.get(index);
      if (lexeme.offset() > previous.offset() + previous.text().length()) {
        // Pieces of one string must stand on separate lines.
        text.append(previous.kind() == Kind.STRING && lexeme.kind() == Kind.STRING ? '\n' : ' ');
      }
      text.append(lexeme.kind() == Kind.QUOTED_NAME ? lexeme.backQuoted() : lexeme.text());
      depth +=
          switch (lexeme.word()) {
            case "(", "[" -> 1;
            case ")", "]" -> -1;
            default -> 0;
          };
    }
    return text.toString().strip();
  }

  private static boolean endsExpression(int index, List<Lexeme> lexemes) {
    return switch (lexemes.get(index).word()) {
      case ",", ")" -> true;
      case "COMMENT" -> lexemes.get(index + 1).kind() == Kind.STRING;
      default -> false;
    };
  }
}
