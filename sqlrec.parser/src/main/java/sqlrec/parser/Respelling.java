package sqlrec.parser;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.Position;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.parser.ddl.FlinkText;
import sqlrec.parser.grammar.Lexeme;
import sqlrec.parser.grammar.Lexeme.Kind;
import sqlrec.parser.grammar.SyntaxErrors;
import sqlrec.parser.statement.Statement;

/**
 * Quotes what we accept bare and Flink does not: names that it reserves, option keys and values.
 */
public final class Respelling implements FlinkText {
  private static final Set<String> MODIFIERS =
      Set.of(
          "OR",
          "REPLACE",
          "TEMPORARY",
          "SYSTEM",
          "MATERIALIZED",
          "CURRENT",
          "FULL",
          "USER",
          "CREATE",
          "STATEMENT");
  private static final Set<String> NOT_COLUMNS = Set.of("PRIMARY", "UNIQUE", "CONSTRAINT");
  private static final Map<String, String> TYPE_ALIASES =
      Map.of("BOOL", "BOOLEAN", "INT16", "SMALLINT", "INT32", "INT", "INT64", "BIGINT");
  private static final Pattern BARE_KEY = Pattern.compile("[\\p{L}\\p{N}_.-]+");
  private static final Pattern BARE_VALUE =
      Pattern.compile("(?i)true|false|[-+]?[0-9.]+(e[-+]?[0-9]+)?");
  private static final Pattern COMMENT = Pattern.compile("(?s)--[^\r\n]*|/\\*.*?\\*/");
  private static final Pattern LINE_BREAK = Pattern.compile("\r\n|\r|\n");

  private final SqlText source;
  private final List<Lexeme> lexemes;
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder inPlace = new StringBuilder();

  /** The offset in the source up to which {@link #inPlace} is written. */
  private int copied;

  /** For each line of the text, the index of its lexeme. */
  private final List<Integer> lines = new ArrayList<>();

  public Respelling(SqlText source, List<Lexeme> lexemes) {
    this.source = source;
    this.lexemes = lexemes;
    copied = lexemes.getFirst().offset();
    int index = 0;
    if (word(0).equals("CREATE") && word(1).equals("TABLE")) {
      index = appendTableHead();
    }
    while (index < lexemes.size() - 1) {
      append(index, isName(index));
      index =
          word(index).equals("WITH") && word(index + 1).equals("(")
              ? appendOptions(index + 1)
              : index + 1;
    }
  }

  @Override
  public SqlText source() {
    return source;
  }

  @Override
  public String text() {
    return text.toString();
  }

  /** The same tokens as {@link #text}, with the user's spacing and hints between them. */
  public String inPlace() {
    return inPlace.toString();
  }

  @Override
  public Position position(int line) {
    return lexemes.get(indexOf(line)).position(source);
  }

  @Override
  public String expressionAfter(int line) {
    return ColumnExpression.after(indexOf(line), lexemes);
  }

  @Override
  public SqlRecException unexpected(int line, int[][] expectedSequences, String[] tokenImages) {
    return SyntaxErrors.unexpected(source, lexemes, indexOf(line), expectedSequences, tokenImages);
  }

  @Override
  public Statement.ForFlink forFlink(Statement.@Nullable FlinkTable table) {
    List<String> words = new ArrayList<>(List.of(word(0)));
    for (int index = 1; lexeme(index).kind() == Kind.WORD; index++) {
      words.add(word(index));
      if (!MODIFIERS.contains(word(index))) {
        break;
      }
    }
    return new Statement.ForFlink(source, String.join(" ", words), table);
  }

  /** Appends CREATE TABLE through its columns, and returns the index after them. */
  private int appendTableHead() {
    int index = 0;
    int nameIndex = word(2).equals("IF") && word(3).equals("NOT") ? 5 : 2;
    for (;
        index < lexemes.size() - 1
            && (index <= nameIndex || word(index).equals(".") || isDotted(index));
        index++) {
      append(index, index >= nameIndex);
    }
    if (!word(index).equals("(")) {
      return index;
    }
    int depth = 0;
    int typeDepth = 0;
    boolean inKey = false;
    do {
      boolean startsItem = word(index - 1).equals("(") || word(index - 1).equals(",");
      boolean startsColumn = startsItem && depth == 1 && typeDepth == 0 && isColumn(index);
      boolean isName = startsColumn || (startsItem && inKey) || isName(index);
      String type = isName || !endsType(index + 1) ? null : TYPE_ALIASES.get(word(index));
      if (type != null) {
        appendLine(index, index, type);
      } else {
        append(index, isName);
      }
      switch (word(index)) {
        case "(" -> {
          depth++;
          inKey = word(index - 1).equals("KEY");
        }
        case ")" -> {
          depth--;
          inKey = false;
        }
        case "<" ->
            typeDepth +=
                List.of("ARRAY", "MAP", "ROW", "MULTISET").contains(word(index - 1)) ? 1 : 0;
        case ">" -> typeDepth = Math.max(0, typeDepth - 1);
        default -> {}
      }
      index++;
    } while (depth > 0 && index < lexemes.size() - 1);
    return index;
  }

  private boolean endsType(int index) {
    return List.of(",", ")", ">", "NOT", "NULL", "COMMENT", "PRIMARY", "ARRAY")
        .contains(word(index));
  }

  private boolean isColumn(int index) {
    return !NOT_COLUMNS.contains(word(index)) && !word(index + 1).equals("FOR");
  }

  /**
   * Appends a list of options from its parenthesis up to the closing one, whose index it returns.
   */
  private int appendOptions(int open) {
    int index = open;
    while (List.of("(", ",", "=").contains(word(index))) {
      append(index, false);
      boolean isValue = word(index).equals("=");
      int first = ++index;
      while (index < lexemes.size() - 1 && !List.of(",", "=", ")").contains(word(index))) {
        index++;
      }
      String bare = index == first ? "" : lexeme(first).through(lexeme(index - 1), source).text();
      if ((isValue ? BARE_VALUE : BARE_KEY).matcher(bare).matches()) {
        appendLine(first, index - 1, "'" + (isValue ? bare.toLowerCase(Locale.ROOT) : bare) + "'");
      } else {
        for (int each = first; each < index; each++) {
          append(each, false);
        }
      }
    }
    return index;
  }

  private boolean isName(int index) {
    boolean namesDropped =
        word(0).equals("DROP")
            && word(1).equals("TABLE")
            && index > 1
            && index == lexemes.size() - 2;
    boolean namesDatabase =
        word(1).equals("DATABASE")
            && index == (word(2).equals("IF") ? (word(3).equals("NOT") ? 5 : 4) : 2);
    return isDotted(index)
        || namesDropped
        || namesDatabase
        || lexeme(index).text().chars().anyMatch(character -> character > 127);
  }

  private boolean isDotted(int index) {
    return word(index - 1).equals(".") || word(index + 1).equals(".");
  }

  private void append(int index, boolean isName) {
    Lexeme lexeme = lexeme(index);
    boolean quote = lexeme.kind() == Kind.QUOTED_NAME || (isName && lexeme.kind() == Kind.WORD);
    appendLine(index, index, quote ? lexeme.backQuoted() : lexeme.text());
  }

  /** The spelling stands for the lexemes from {@code index} to {@code last}. */
  private void appendLine(int index, int last, String spelling) {
    String gap = source.text().substring(copied, lexeme(index).offset());
    inPlace.append(COMMENT.matcher(gap).replaceAll(Respelling::blanked)).append(spelling);
    copied = lexeme(last).offset() + lexeme(last).text().length();
    text.append(spelling).append('\n');
    lines.add(index);
    LINE_BREAK.matcher(spelling).results().forEach(_ -> lines.add(index));
  }

  /** Flink ends some comments elsewhere than we do, and must not run what we took for one. */
  private static String blanked(MatchResult comment) {
    return comment.group().startsWith("/*+")
        ? Matcher.quoteReplacement(comment.group())
        : comment.group().replaceAll("[^\r\n]", " ");
  }

  private int indexOf(int line) {
    return line > lines.size() ? lexemes.size() - 1 : lines.get(Math.max(line, 1) - 1);
  }

  private Lexeme lexeme(int index) {
    return lexemes.get(index < 0 || index >= lexemes.size() ? lexemes.size() - 1 : index);
  }

  private String word(int index) {
    return lexeme(index).word();
  }
}
