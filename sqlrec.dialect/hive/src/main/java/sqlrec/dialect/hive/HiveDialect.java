package sqlrec.dialect.hive;

import java.util.List;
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
import sqlrec.dialect.common.Escapes;
import sqlrec.dialect.common.ServerSettings;

/** HiveQL, and Spark SQL without its ANSI mode. Where those two differ, it follows Hive. */
@Component
public final class HiveDialect implements Translator {
  private static final ServerSettings SETTINGS =
      new ServerSettings(
          Map.of(
              "hive\\.local\\.time\\.zone|spark\\.sql\\.session\\.timeZone",
              ServerSettings.UTC,
              "hive\\.default\\.nulls\\.last|spark\\.sql\\.ansi\\.enabled",
              "false"));

  private static final Lexicon LEXICON =
      new Lexicon(
          Set.of(Rule.DOUBLE_QUOTED_STRINGS, Rule.BACKSLASH_ESCAPES),
          Map.of(
              "<=>", Precedence.COMPARISON,
              "RLIKE", Precedence.COMPARISON,
              "!~", Precedence.COMPARISON,
              "|", Precedence.BIT_OR,
              "&", Precedence.BIT_AND,
              "||", Precedence.SHIFT,
              "DIV", Precedence.PRODUCT,
              "^", Precedence.POWER),
          Set.of("==", "::"));

  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(u\\p{XDigit}{4}|[01][0-7]{2}|.)");
  private static final Map<String, String> ESCAPES =
      Map.of(
          "0", "\0", "b", "\b", "n", "\n", "r", "\r", "t", "\t", "Z", "\032", "%", "\\%", "_",
          "\\_");

  @Override
  public String name() {
    return "hive";
  }

  @Override
  public List<String> aliases() {
    return List.of("spark");
  }

  @Override
  public Optional<String> nameInFlink() {
    return Optional.of("hive");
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
    new HiveSyntax(statement).rewrite();
  }

  @Override
  public void checkSetting(String name, String value) {
    SETTINGS.check(name, value);
  }

  @Override
  public Term translate(Term.Call call) {
    return HiveFunctions.MEANINGS.translate(call);
  }

  @Override
  public Optional<String> columnName(Term written, String text, int position) {
    return Optional.of("_c" + position);
  }

  @Override
  public boolean isNullLowest() {
    return true;
  }
}
