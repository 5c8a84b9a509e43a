package sqlrec.dialect.postgresql;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import sqlrec.api.dialect.Lexicon;
import sqlrec.api.dialect.Lexicon.Precedence;
import sqlrec.api.dialect.Lexicon.Rule;
import sqlrec.api.dialect.Term;
import sqlrec.api.dialect.Tokens;
import sqlrec.api.dialect.Translator;
import sqlrec.dialect.common.Escapes;
import sqlrec.dialect.common.Meanings;
import sqlrec.dialect.common.ServerSettings;

/** The SQL of PostgreSQL, with the collation {@code C} and the time zone UTC. */
@Component
public final class PostgresDialect implements Translator {
  private static final ServerSettings SETTINGS =
      new ServerSettings(
          Map.of(
              "timezone",
              ServerSettings.UTC,
              "search_path",
              "public|default",
              "datestyle",
              "iso(,\\s*mdy)?|default"));

  private static final Lexicon LEXICON =
      new Lexicon(
          Set.of(Rule.ESCAPES_AFTER_E, Rule.DOLLAR_QUOTED_STRINGS, Rule.NESTED_COMMENTS),
          operators(),
          Set.of(
              "->>", "#>", "#>>", "@@", "<->", "<=>", "<#>", "~~", "~~*", "!~~", "!~~*", "^@", "|/",
              "||/", "?|", "?&", "@?", "#-"));

  private static final Pattern ESCAPE =
      Pattern.compile("(?s)\\\\(u\\p{XDigit}{4}|U\\p{XDigit}{8}|x\\p{XDigit}{1,2}|[0-7]{3}|.)");
  private static final Map<String, String> ESCAPES =
      Map.of("b", "\b", "f", "\f", "n", "\n", "r", "\r", "t", "\t");

  @Override
  public String name() {
    return "postgresql";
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
    new PostgresSyntax(statement).rewrite();
  }

  @Override
  public void checkSetting(String name, String value) {
    SETTINGS.check(name, value);
  }

  @Override
  public Term translate(Term.Call call) {
    return PostgresFunctions.MEANINGS.translate(call);
  }

  @Override
  public boolean sortsByInputColumns() {
    return true;
  }

  @Override
  public Optional<String> columnName(Term written, String text, int position) {
    return written instanceof Term.Other(String kind) && kind.equals("SELECT")
        ? Optional.empty()
        : Optional.of(nameOf(written).orElse("?column?"));
  }

  private static Optional<String> nameOf(Term term) {
    return switch (term) {
      case Term.Column(String name) -> Optional.of(name);
      case Term.Other(String kind) when kind.equals("CASE") -> Optional.of("case");
      case Term.Call call ->
          switch (call.name()) {
            case "::", "$CAST" ->
                nameOf(call.argument(0))
                    .or(() -> Optional.of(PostgresTypes.nameOf(Meanings.literal(call, 1))));
            case "ITEM" -> nameOf(call.argument(0));
            case "LISTAGG" -> Optional.of("string_agg");
            case "$EXTRACT" -> Optional.of("extract");
            case "AND", "OR", "NOT", "IN", "LIKE", "ILIKE" -> Optional.empty();
            default ->
                Optional.of(call.name().toLowerCase(Locale.ROOT))
                    .filter(name -> name.matches("\\w+"));
          };
      default -> Optional.empty();
    };
  }

  /**
   * PostgreSQL gives all operators but the arithmetical ones and the comparisons one precedence.
   */
  private static Map<String, Precedence> operators() {
    Map<String, Precedence> operators =
        new HashMap<>(
            Map.of(
                "::",
                Precedence.CAST,
                "^",
                Precedence.POWER,
                PostgresSyntax.QUANTIFIED,
                Precedence.COMPARISON));
    Stream.of("||", "~", "~*", "!~", "!~*", "&", "|", "#", "<<", ">>", "@>", "<@", "&&")
        .forEach(operator -> operators.put(operator, Precedence.BIT_AND));
    return operators;
  }
}
