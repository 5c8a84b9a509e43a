package sqlrec.runtime.definition;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.TypeKind;
import sqlrec.codec.script.Quotes;
import sqlrec.parser.event.EventIndex;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.secret.Placeholders;
import sqlrec.runtime.secret.SecretText;

/** Prints definitions so that they parse again, with secrets masked. */
public final class DdlText {
  private static final Pattern OPTION = Pattern.compile("('([\\w.-]+)' ?= ?')((?:[^']++|'')*+)'");

  private DdlText() {}

  public static String of(TableDefinition table) {
    return of(table, DdlText::masked);
  }

  /** For the catalog, and never for a user. */
  public static String unmasked(TableDefinition table) {
    return of(table, (_, value) -> value);
  }

  /** {@code shown} is given each option's name and value. */
  public static String of(TableDefinition table, BinaryOperator<String> shown) {
    List<String> lines =
        new ArrayList<>(table.schema().fields().stream().map(Field::toString).toList());
    if (table.keyColumn() >= 0) {
      lines.add(
          "PRIMARY KEY (" + quoted(table.schema().name(table.keyColumn())) + ") NOT ENFORCED");
    }
    EventIndex.of(table).forEach(index -> lines.add(index.clause(table.schema())));
    Map<String, String> options =
        new LinkedHashMap<>(EventIndex.replaceAll(table, List.of()).options());
    options.replaceAll(shown);
    return "CREATE TABLE "
        + quoted(table.database())
        + "."
        + quoted(table.name())
        + " "
        + block(lines)
        + with(options);
  }

  /** Names are bare, unless they would not parse back that way. */
  public static String of(Entry.Api api, Dialect dialect) {
    String bare = "create api " + api.name() + " with " + api.function();
    String quoted = "create api " + quoted(api.name()) + " with " + quoted(api.function());
    try {
      return dialect.parse(SqlText.of(bare)) instanceof Statement.CreateApi parsed
              && parsed.name().key().equals(api.name())
              && parsed.function().key().equals(api.function())
          ? bare
          : quoted;
    } catch (SqlRecException needsQuotes) {
      return quoted;
    }
  }

  /** A statement that ends in a line comment gets its semicolon on the next line. */
  public static String of(Entry.SqlFunction function, ShownSql shown) {
    return DialectText.enclosed(function.sources()).stream()
        .map(shown::of)
        .map(
            text ->
                text + (text.substring(text.lastIndexOf('\n') + 1).contains("--") ? "\n;" : ";"))
        .collect(Collectors.joining("\n\n"));
  }

  /** A type as {@code DESCRIBE} has always spelled it. */
  public static String of(DataType type) {
    return type.kind() == TypeKind.ARRAY ? of(type.element()) + " ARRAY" : type.toString();
  }

  public static String masked(String option, String value) {
    return SecretText.replace(option, value, _ -> SecretText.MASK);
  }

  /** SQL with the secrets masked in its options, variables, URLs and comments. */
  public static String maskedSql(String statement) {
    return Placeholders.masking().hide("", statement);
  }

  /** A statement as it was written, but for the secrets among its options. */
  public static String maskedIn(String statement, Map<String, String> options) {
    String text = statement;
    for (Map.Entry<String, String> option : options.entrySet()) {
      String value = option.getValue();
      String masked = masked(option.getKey(), value);
      if (!masked.equals(value)) {
        // A number may stand without quotes.
        text =
            text.replace(text.contains(literal(value)) ? literal(value) : value, literal(masked));
      }
    }
    return maskedSql(text);
  }

  /** Any text, with the secrets masked among its {@code 'option' = 'value'} pairs. */
  public static String maskedIn(String text) {
    return OPTION
        .matcher(text)
        .replaceAll(
            option ->
                Matcher.quoteReplacement(
                    option.group(1) + masked(option.group(2), option.group(3)) + "'"));
  }

  /** A {@code WITH} clause, with a space in front, or nothing. */
  public static String with(Map<String, String> options) {
    return options.isEmpty()
        ? ""
        : " WITH "
            + block(
                options.entrySet().stream()
                    .map(option -> literal(option.getKey()) + " = " + literal(option.getValue()))
                    .toList());
  }

  static String block(List<String> lines) {
    return lines.stream().collect(Collectors.joining(",\n  ", "(\n  ", "\n)"));
  }

  public static String quoted(String name) {
    return Quotes.name(name);
  }

  public static String literal(String text) {
    return Quotes.literal(text);
  }
}
