package sqlrec.parser.grammar;

import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.sql.SqlOperator;
import sqlrec.api.SqlText;
import sqlrec.parser.feature.FeatureFrame;
import sqlrec.parser.grammar.Lexeme.Kind;
import sqlrec.parser.statement.Name;

/** Hands one statement's lexemes to the generated parser, in place of Calcite's own lexer. */
final class TokenFeed extends GrammarTokenManager {
  /** No production takes this token. */
  private static final int STRAY = BEL;

  private final SqlText source;
  private final FeatureSyntax features;
  private final List<Lexeme> lexemes;

  /** The word before each open parenthesis, innermost first. */
  private final Deque<String> calls = new ArrayDeque<>();

  private int next;

  /** A token that knows its lexeme. */
  private static final class Fed extends Token {
    private final int index;

    Fed(int index) {
      this.index = index;
    }
  }

  TokenFeed(SqlText source, List<Lexeme> lexemes) {
    super(new SimpleCharStream(new StringReader(""), 1, 1, 1));
    this.source = source;
    this.features = new FeatureSyntax(source, UnquotedSet.quote(source, lexemes));
    this.lexemes = features.respell();
  }

  @Override
  public Token getNextToken() {
    int index = Math.min(next++, lexemes.size() - 1);
    Lexeme lexeme = lexemes.get(index);
    Token token = new Fed(index);
    token.kind = kindOf(index);
    token.image =
        switch (token.kind) {
          case BACK_QUOTED_IDENTIFIER -> lexeme.backQuoted();
          case QUOTED_STRING ->
              lexeme.kind() == Kind.STRING ? lexeme.text() : "'" + lexeme.text() + "'";
          default -> lexeme.text();
        };
    token.beginLine = lexeme.line();
    token.beginColumn = lexeme.column();
    token.endLine = lexeme.endLine();
    token.endColumn = lexeme.endColumn();
    if (token.kind == LPAREN) {
      calls.push(lexeme(index - 1).word());
    } else if (token.kind == RPAREN) {
      calls.poll();
    }
    return token;
  }

  SqlText source() {
    return source;
  }

  /** The text of a statement; the outermost one keeps all that it was given. */
  SqlText part(Token first, Token last) {
    return index(first) == 0 ? source : lexeme(index(first)).through(lexeme(index(last)), source);
  }

  FeatureFrame frameOf(Token mark) {
    return features.frameOf(lexeme(index(mark)));
  }

  Name name(Token token) {
    Lexeme lexeme = lexeme(index(token));
    return new Name(lexeme.value(), lexeme.position(source));
  }

  SqlOperator operator(Token token) {
    return DialectOperators.of(lexeme(index(token)));
  }

  boolean isWord(String word, Token token) {
    return lexeme(index(token)).word().equals(word);
  }

  boolean isCallOf(String function, Token name) {
    return lexeme(index(name)).value().equalsIgnoreCase(function)
        && lexeme(index(name) + 1).word().equals("(");
  }

  void requireQuery(Token first) {
    if (!List.of("SELECT", "VALUES", "WITH", "TABLE", "(").contains(lexeme(index(first)).word())) {
      boolean startsStatement =
          index(first) == 0 || List.of("THEN", "ELSE").contains(lexeme(index(first) - 2).word());
      throw SyntaxErrors.unexpected(
          source, lexeme(index(first)), startsStatement ? "a statement" : "a query");
    }
  }

  RuntimeException unexpected(Token found, String expected) {
    return SyntaxErrors.unexpected(source, lexeme(index(found)), expected);
  }

  /** The error for a failure of the parser that this feeds. */
  RuntimeException explain(ParseException failure) {
    return SyntaxErrors.unexpected(
        source,
        lexemes,
        index(failure.currentToken.next),
        failure.expectedTokenSequences,
        failure.tokenImage);
  }

  private int kindOf(int index) {
    Lexeme lexeme = lexemes.get(index);
    return switch (lexeme.kind()) {
      case WORD -> kindOfWord(index);
      case QUOTED_NAME -> BACK_QUOTED_IDENTIFIER;
      case STRING, LITERAL_TEXT -> QUOTED_STRING;
      case PREFIXED_STRING ->
          switch (lexeme.text().charAt(0)) {
            case 'x', 'X' -> BINARY_STRING_LITERAL;
            case 'u', 'U' -> UNICODE_STRING_LITERAL;
            default -> PREFIXED_STRING_LITERAL;
          };
      case NUMBER -> kindOfNumber(lexeme.text());
      case SYMBOL -> Vocabulary.kindOf(lexeme.word(), STRAY);
      case OPERATOR -> DIALECT_OPERATOR;
      case UNCLOSED -> STRAY;
      case END -> EOF;
    };
  }

  private int kindOfWord(int index) {
    String word = lexeme(index).word();
    if (word.equals(sqlrec.api.dialect.Token.OVERWRITE)) {
      // No text can spell Calcite's UPSERT, so its flag is free to mark this.
      return UPSERT;
    }
    if (word.equals("USER")) {
      // Calcite takes a bare `user` for the USER function, even where a column has that name.
      return BACK_QUOTED_IDENTIFIER;
    }
    String call = calls.isEmpty() ? "" : calls.peek();
    return Vocabulary.canBeKeyword(lexeme(index - 1), word, lexeme(index + 1), call)
        ? Vocabulary.kindOf(word, IDENTIFIER)
        : IDENTIFIER;
  }

  private static int kindOfNumber(String number) {
    if (number.contains("e") || number.contains("E")) {
      return APPROX_NUMERIC_LITERAL;
    }
    return number.contains(".") ? DECIMAL_NUMERIC_LITERAL : UNSIGNED_INTEGER_LITERAL;
  }

  private Lexeme lexeme(int index) {
    return lexemes.get(index < 0 || index >= lexemes.size() ? lexemes.size() - 1 : index);
  }

  private static int index(Token token) {
    return ((Fed) token).index;
  }
}
