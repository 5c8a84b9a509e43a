package sqlrec.parser.grammar;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.parser.grammar.Lexeme.Kind;

/** Boils a JavaCC parser's list of expected tokens down to a short error. */
public final class SyntaxErrors {
  private static final String QUOTING =
      "; to use this reserved word as a name, put it in backticks";
  private static final String NAME = "<IDENTIFIER>";
  private static final String STRING = "<QUOTED_STRING>";
  private static final String INTEGER = "<UNSIGNED_INTEGER_LITERAL>";
  private static final String END = "<EOF>";
  private static final int MOST_LISTED = 8;
  private static final int LONGEST_SHOWN = 40;

  /** Of many expected tokens, those that a writer most likely left out. */
  private static final List<String> LIKELY =
      List.of(
          ",",
          ")",
          "]",
          "THEN",
          "END",
          "BY",
          "FROM",
          "AS",
          "=",
          "(",
          "SELECT",
          "TABLE",
          "DATABASE",
          "DATABASES",
          "TABLES",
          "FUNCTION",
          "VIEW",
          "WITH",
          END);

  private SyntaxErrors() {}

  /** The error for a parser that stopped before that lexeme and expected any of the sequences. */
  public static SqlRecException unexpected(
      SqlText source, List<Lexeme> lexemes, int index, int[][] sequences, String[] images) {
    // A parser that looks ahead stops early: the fault is where the longest match ends.
    int longest = 0;
    Set<String> expected = new TreeSet<>();
    for (int[] sequence : sequences) {
      int matched = 0;
      while (matched < sequence.length
          && matches(lexemes.get(index + matched), unquote(images[sequence[matched]]))) {
        matched++;
      }
      if (matched < sequence.length && matched >= longest) {
        if (matched > longest) {
          longest = matched;
          expected.clear();
        }
        expected.add(unquote(images[sequence[matched]]));
      }
    }
    Lexeme found = lexemes.get(index + longest);
    if (index + longest == 0) {
      return unexpected(source, found, "a statement");
    }
    if (mayBeInValue(lexemes, index + longest)) {
      return new SqlRecException(
              ErrorCode.SYNTAX,
              "syntax error: found text outside quotes, expected "
                  + summary(expected)
                  + "; put a value in single quotes, and double any within it")
          .at(found.position(source));
    }
    SqlRecException error = unexpected(source, found, summary(expected));
    boolean isReserved =
        found.kind() == Kind.WORD
            && expected.contains(NAME)
            && !expected.contains("CALL")
            && Vocabulary.kindOf(found.word(), -1) >= 0;
    return isReserved ? error.noting(QUOTING) : error;
  }

  static boolean advisesQuotes(SqlRecException error) {
    return error.getMessage().contains(QUOTING);
  }

  static SqlRecException unexpected(SqlText source, Lexeme found, String expected) {
    String reason =
        "syntax error: found "
            + describe(found)
            + (expected.isEmpty() ? "" : ", expected " + expected);
    return new SqlRecException(ErrorCode.SYNTAX, reason).at(found.position(source));
  }

  /** After {@code 'option' =}, or touching the string after that, text may be part of a secret. */
  private static boolean mayBeInValue(List<Lexeme> lexemes, int index) {
    Lexeme found = lexemes.get(index);
    if (found.kind() != Kind.WORD && found.kind() != Kind.NUMBER) {
      return false;
    }
    int first = index;
    while (first > 0 && !followsOption(lexemes, first) && touchesPrevious(lexemes, first)) {
      first--;
    }
    return followsOption(lexemes, first);
  }

  private static boolean followsOption(List<Lexeme> lexemes, int index) {
    return index >= 2
        && lexemes.get(index - 1).word().equals("=")
        && lexemes.get(index - 2).kind() == Kind.STRING;
  }

  private static boolean touchesPrevious(List<Lexeme> lexemes, int index) {
    Lexeme previous = lexemes.get(index - 1);
    return previous.offset() + previous.text().length() == lexemes.get(index).offset();
  }

  private static boolean matches(Lexeme lexeme, String image) {
    return switch (lexeme.kind()) {
      case WORD ->
          image.equals(lexeme.word())
              || (image.equals(NAME) && Vocabulary.kindOf(lexeme.word(), -1) < 0);
      case SYMBOL -> image.equals(lexeme.word());
      case QUOTED_NAME -> image.equals(NAME);
      case STRING, LITERAL_TEXT -> image.equals(STRING);
      case NUMBER -> image.equals(INTEGER);
      case PREFIXED_STRING, OPERATOR, UNCLOSED, END -> false;
    };
  }

  /** Never a string's content, which may be a secret. */
  private static String describe(Lexeme lexeme) {
    return switch (lexeme.kind()) {
      case STRING, PREFIXED_STRING, LITERAL_TEXT, UNCLOSED -> "a string";
      case QUOTED_NAME -> "a quoted name";
      case END -> "the end of the statement";
      case WORD, NUMBER, SYMBOL, OPERATOR ->
          lexeme.text().length() > LONGEST_SHOWN
              ? "`" + lexeme.text().substring(0, LONGEST_SHOWN) + "...`"
              : "`" + lexeme.text() + "`";
    };
  }

  private static String summary(Set<String> expected) {
    if (expected.contains("CALL")) {
      return expected.contains("INSERT")
          ? "a statement that a function can hold"
          : expected.contains("SELECT") ? "a query or CALL" : "CALL";
    }
    if (expected.contains("CASE") && expected.contains(INTEGER)) {
      return "an expression";
    }
    if (expected.contains("BOOLEAN") && expected.contains("BIGINT")) {
      return "a type";
    }
    if (expected.contains("+")) {
      // Any expression can go on, which is seldom what was meant.
      expected.removeAll(List.of("=", "("));
    }
    List<String> all =
        expected.stream()
            .filter(image -> !isClass(image) || List.of(STRING, INTEGER, END).contains(image))
            .toList();
    List<String> shown = new ArrayList<>();
    if (expected.contains(NAME)) {
      shown.add(NAME);
      List.of(STRING, ",", ")", "(", END).stream().filter(expected::contains).forEach(shown::add);
    } else if (expected.contains("APIS")) {
      // Whatever SHOW can list is as likely as the rest.
      shown.addAll(all);
    } else if (all.size() <= MOST_LISTED || LIKELY.stream().noneMatch(expected::contains)) {
      all.stream().limit(MOST_LISTED).forEach(shown::add);
    } else {
      LIKELY.stream().filter(expected::contains).limit(MOST_LISTED).forEach(shown::add);
    }
    shown.replaceAll(SyntaxErrors::inWords);
    return shown.size() < 2
        ? String.join("", shown)
        : String.join(", ", shown.subList(0, shown.size() - 1)) + " or " + shown.getLast();
  }

  private static String inWords(String image) {
    return switch (image) {
      case NAME -> "a name";
      case STRING -> "a string";
      case INTEGER -> "a number";
      case END -> "the end of the statement";
      default -> Character.isLetter(image.charAt(0)) ? image : "`" + image + "`";
    };
  }

  /** Whether an image stands for many texts, as that of a name does. */
  private static boolean isClass(String image) {
    return image.length() > 2 && image.startsWith("<");
  }

  private static String unquote(String image) {
    return image.startsWith("\"") ? image.substring(1, image.length() - 1) : image;
  }
}
