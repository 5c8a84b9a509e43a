package sqlrec.parser;

import java.util.List;
import sqlrec.parser.grammar.Lexeme;

/** Whose parser a statement is meant for, judged by its first words. */
enum Audience {
  /** Flink is not asked. */
  ENGINE,
  /** Flink knows more forms of it; if it fails too, our error is the one to show. */
  EITHER,
  /** Flink's error is the one to show. */
  FLINK;

  static Audience of(List<Lexeme> lexemes) {
    return switch (word(lexemes, 0)) {
      case "CREATE" -> ofDefinition(word(lexemes, word(lexemes, 1).equals("OR") ? 3 : 1));
      case "DROP" -> ofDefinition(word(lexemes, 1));
      case "DESC", "DESCRIBE", "RESET", "SET", "SHOW", "USE" -> EITHER;
      // A query or a write goes by its tables, so a mistake in one of ours keeps our error.
      case "INSERT" -> word(lexemes, 1).equals("OVERWRITE") ? EITHER : ENGINE;
      case "EXPLAIN" ->
          List.of("SELECT", "WITH", "INSERT", "WHY", "ANALYZE").contains(word(lexemes, 1))
              ? ENGINE
              : EITHER;
      // Flink calls procedures, which are named with their database.
      case "CALL" -> word(lexemes, 2).equals(".") ? EITHER : ENGINE;
      case "ALTER" -> List.of("API", "MODEL").contains(word(lexemes, 1)) ? ENGINE : FLINK;
      // Other SQL has these words too, and our error names them.
      case "BEGIN", "EXECUTE", "TRUNCATE" ->
          List.of("STATEMENT", "INSERT", "PLAN", "TABLE").contains(word(lexemes, 1))
              ? FLINK
              : EITHER;
      case "ADD",
          "ANALYZE",
          "COMPILE",
          "END",
          "LOAD",
          "MERGE",
          "REMOVE",
          "REPLACE",
          "STOP",
          "UNLOAD" ->
          FLINK;
      default -> ENGINE;
    };
  }

  private static Audience ofDefinition(String noun) {
    return List.of("SQL", "API", "MODEL", "SERVICE").contains(noun) ? ENGINE : FLINK;
  }

  private static String word(List<Lexeme> lexemes, int index) {
    return lexemes.get(Math.min(index, lexemes.size() - 1)).word();
  }
}
