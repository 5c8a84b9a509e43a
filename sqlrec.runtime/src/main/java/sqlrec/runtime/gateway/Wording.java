package sqlrec.runtime.gateway;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.dialect.Lexicon;
import sqlrec.api.dialect.Translator;
import sqlrec.api.dialect.Translators;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Role;
import sqlrec.parser.outline.Outline;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.extension.Extensions;

/**
 * A statement as Flink must be given it. Flink is told only of a dialect that it knows, and never
 * reads a query of another.
 *
 * @param dialect Flink's name for it
 */
record Wording(String text, String dialect) {
  private static final Pattern QUOTED = Pattern.compile("`[^`]*+`|'((?:[^']++|'')*+)'");
  private static final Pattern DEFINITION =
      Pattern.compile(
          "(?is)(CREATE|ALTER|DROP)\\s+(?:EXTERNAL\\s+)?(TABLE|VIEW|DATABASE)\\b(?!.*\\bWITH\\s*\\().*");

  static Wording of(SqlText written, Extensions extensions, Caller caller) {
    if (written.dialect().equals(Dialect.DEFAULT)) {
      return new Wording(new Outline(written).flinkText(), Dialect.DEFAULT);
    }
    Translator translator = extensions.translators().require(written.dialect());
    Statement parsed = orNull(written, extensions);
    // A table with no options is a Hive table only in Hive's dialect.
    boolean isItsOwn =
        translator.nameInFlink().isPresent()
            && parsed instanceof Statement.CreateTable create
            && create.options().isEmpty();
    if (parsed != null && parsed.source().dialect().equals(Dialect.DEFAULT) && !isItsOwn) {
      return of(parsed.source(), extensions, caller);
    }
    String name =
        translator
            .nameInFlink()
            .orElseThrow(
                () ->
                    new SqlRecException(
                        ErrorCode.UNSUPPORTED,
                        "this statement runs in Flink, which has no dialect `%s`; SET '%s' = 'default' for it"
                            .formatted(written.dialect(), Dialect.VARIABLE)));
    if (parsed == null) {
      // It could run a script or write any folder, or give a table options that nobody has checked.
      caller.require(
          Role.ADMIN, "passing " + name + " syntax that the engine cannot read to Flink");
    }
    String text = new Outline(written).flinkText();
    return new Wording(
        translator.lexicon().has(Lexicon.Rule.BACKSLASH_ESCAPES) ? withEscapedQuotes(text) : text,
        name);
  }

  /** A definition in the own syntax of a dialect that Flink knows, such as {@code STORED AS}. */
  static Optional<Statement.ForFlink> definition(SqlText text, Translators translators) {
    Matcher words = DEFINITION.matcher(text.text().strip());
    return nameInFlink(text.dialect(), translators)
        .filter(name -> !name.equals(Dialect.DEFAULT) && words.matches())
        .map(
            _ ->
                new Statement.ForFlink(
                    text, (words.group(1) + " " + words.group(2)).toUpperCase(Locale.ROOT), null));
  }

  static Optional<String> nameInFlink(String dialect, Translators translators) {
    return dialect.equals(Dialect.DEFAULT)
        ? Optional.of(dialect)
        : Optional.ofNullable(translators.byName().get(dialect)).flatMap(Translator::nameInFlink);
  }

  /** The session's variables, with this statement's dialect in place of the session's. */
  Map<String, String> options(Map<String, String> variables) {
    Map<String, String> options = new HashMap<>(variables);
    if (options.containsKey(Dialect.VARIABLE) || !dialect.equals(Dialect.DEFAULT)) {
      options.put(Dialect.VARIABLE, dialect);
    }
    return options;
  }

  /** To Hive, a doubled quote ends one string and begins the next. */
  private static String withEscapedQuotes(String text) {
    return QUOTED
        .matcher(text)
        .replaceAll(
            quoted ->
                Matcher.quoteReplacement(
                    quoted.group(1) == null
                        ? quoted.group()
                        : "'" + quoted.group(1).replace("''", "\\'") + "'"));
  }

  private static @Nullable Statement orNull(SqlText text, Extensions extensions) {
    try {
      return extensions.parse(text);
    } catch (SqlRecException doesNotParse) {
      return null;
    }
  }
}
