package sqlrec.parser.translation;

import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.dialect.Lexicon;
import sqlrec.api.dialect.ParsedStatement;
import sqlrec.api.dialect.Translator;
import sqlrec.api.dialect.Translators;
import sqlrec.parser.grammar.Lexeme;
import sqlrec.parser.statement.Statement;

/**
 * Reads each text in its own dialect.
 *
 * @param grammar parses lexemes as our dialect does, without asking Flink's parser
 */
public record InstalledDialects(
    Dialect ours, BiFunction<SqlText, List<Lexeme>, Statement> grammar, Translators translators)
    implements Dialect {
  /** With no query in it, such a statement is the same in every dialect but for its strings. */
  private static final Set<String> ON_CATALOG =
      Set.of("CREATE", "ALTER", "DROP", "SHOW", "DESC", "DESCRIBE", "USE", "LOAD", "STOP");

  /** These hold no expression, and may stand in a function, whose text has one dialect. */
  private static final Set<String> WITHOUT_EXPRESSIONS = Set.of("SET", "RESET", "DEFINE", "CALL");

  private static final Set<String> OF_QUERIES = Set.of("SELECT", "WHERE", "VALUES");

  @Override
  public Dialect with(Translators others) {
    return new InstalledDialects(ours, grammar, others);
  }

  @Override
  public List<SqlText> split(SqlText script) {
    return new ScriptSplitter(this, script).statements();
  }

  @Override
  public SqlText requote(SqlText statement) {
    Lexicon lexicon = lexiconOf(statement.dialect());
    return lexicon.rules().isEmpty()
        ? statement
        : statement.saying(new Quoting(statement.text(), lexicon).requoted(statement));
  }

  @Override
  public ParsedStatement parse(SqlText statement) {
    if (statement.dialect().equals(DEFAULT)) {
      return ours.parse(statement);
    }
    Translator translator = translators.byName().get(statement.dialect());
    return translator == null ? inUnknownDialect(statement) : parse(requote(statement), translator);
  }

  Lexicon lexiconOf(String dialect) {
    Translator translator = translators.byName().get(dialect);
    return translator == null ? Lexicon.OURS : translator.lexicon();
  }

  private ParsedStatement parse(SqlText text, Translator translator) {
    Transcript transcript = new Transcript(text, translator);
    boolean hasQuery = transcript.mentions(OF_QUERIES);
    if (!hasQuery && ON_CATALOG.contains(transcript.firstWord())) {
      return ours.parse(transcript.inOurDialect());
    }
    try {
      Statement statement =
          grammar.apply(
              text,
              WITHOUT_EXPRESSIONS.contains(transcript.firstWord())
                  ? transcript.lexemes()
                  : transcript.rewritten());
      if (statement instanceof Statement.SetVariable set && set.value() != null) {
        checkSetting(translator, set.name(), set.value(), text);
      }
      return statement;
    } catch (SqlRecException failure) {
      if (failure.code() == ErrorCode.SYNTAX
          && orNull(transcript.inOurDialect()) instanceof Statement.ForFlink flink) {
        // A query stays in its dialect, which the gateway is then told or cannot be given.
        return hasQuery ? new Statement.ForFlink(text, flink.kind(), flink.table()) : flink;
      }
      throw failure;
    }
  }

  private static void checkSetting(Translator translator, String name, String value, SqlText text) {
    try {
      translator.checkSetting(name, value);
    } catch (SqlRecException refusal) {
      throw refusal.at(text.start());
    }
  }

  /**
   * A session must be able to leave a dialect that has been uninstalled, and a stored function in
   * it must keep its name until the dialect is back.
   */
  private ParsedStatement inUnknownDialect(SqlText text) {
    return switch (orNull(text.in(DEFAULT))) {
      case Statement.SetVariable set when set.name().equals(VARIABLE) -> set;
      case Statement.CreateSqlFunction create -> create;
      case Statement.Inquiring inquiring -> inquiring;
      case Statement.OnBundles onBundles -> onBundles;
      case null, default -> throw translators.unknown(text.dialect()).at(text.start());
    };
  }

  private @Nullable ParsedStatement orNull(SqlText text) {
    try {
      return ours.parse(text);
    } catch (SqlRecException doesNotParse) {
      return null;
    }
  }
}
