package sqlrec.dialect.mysql;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;
import sqlrec.api.dialect.Lexicon;
import sqlrec.api.dialect.Lexicon.Precedence;
import sqlrec.api.dialect.Lexicon.Rule;
import sqlrec.api.dialect.Term;
import sqlrec.api.dialect.Tokens;
import sqlrec.api.dialect.Translator;
import sqlrec.api.function.ScalarFunction;
import sqlrec.dialect.common.Escapes;
import sqlrec.dialect.common.ServerSettings;

/** The SQL of MySQL and MariaDB, in their default modes and with {@code utf8mb4_general_ci}. */
@Component
public final class MySqlDialect implements Translator {
  private static final ServerSettings SETTINGS =
      new ServerSettings(
          Map.of(
              "time_zone", ServerSettings.UTC, "sql_mode", "default", "@.*", ServerSettings.NONE));

  private static final Lexicon LEXICON =
      new Lexicon(
          Set.of(
              Rule.DOUBLE_QUOTED_STRINGS,
              Rule.BACKSLASH_ESCAPES,
              Rule.HASH_COMMENTS,
              Rule.SPACED_DASH_COMMENTS,
              Rule.EXECUTABLE_COMMENTS),
          Map.ofEntries(
              Map.entry("XOR", Precedence.EXCLUSIVE_OR),
              Map.entry("<=>", Precedence.COMPARISON),
              Map.entry("RLIKE", Precedence.COMPARISON),
              Map.entry(MySqlSyntax.NOT_RLIKE, Precedence.COMPARISON),
              Map.entry("|", Precedence.BIT_OR),
              Map.entry("&", Precedence.BIT_AND),
              Map.entry("<<", Precedence.SHIFT),
              Map.entry(">>", Precedence.SHIFT),
              Map.entry("DIV", Precedence.PRODUCT),
              Map.entry("MOD", Precedence.PRODUCT),
              Map.entry("^", Precedence.POWER),
              Map.entry(MySqlSyntax.PREFIX, Precedence.CAST)),
          Set.of("&&", ":=", "->>"));

  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)");
  private static final Map<String, String> ESCAPES =
      Map.of(
          "0", "\0", "b", "\b", "n", "\n", "r", "\r", "t", "\t", "Z", "\032", "%", "\\%", "_",
          "\\_");

  @Override
  public String name() {
    return "mysql";
  }

  @Override
  public Lexicon lexicon() {
    return LEXICON;
  }

  @Override
  public String unescape(String content) {
    return Escapes.resolve(content, ESCAPE, ESCAPES);
  }

  @Override
  public void rewrite(Tokens statement) {
    new MySqlSyntax(statement).rewrite();
  }

  @Override
  public void checkSetting(String name, String value) {
    SETTINGS.check(name, value);
  }

  @Override
  public Term translate(Term.Call call) {
    return MySqlFunctions.MEANINGS.translate(call);
  }

  @Override
  public Term condition(Term term) {
    return MySqlTypes.truth(term);
  }

  @Override
  public boolean sortsByInputColumns() {
    return true;
  }

  @Override
  public Optional<String> columnName(Term written, String text, int position) {
    return Optional.of(written instanceof Term.Text(String value) ? value : text);
  }

  @Override
  public boolean isNullLowest() {
    return true;
  }

  @Override
  public Optional<ScalarFunction> collationKey() {
    return Optional.of(MySqlText.KEY);
  }
}
