package sqlrec.runtime.session;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.TypeKind;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.generation.Entry;

/** Prints definitions so that they parse again, with secrets masked. */
final class DdlText {
  private static final String MASK = "******";
  private static final Pattern SECRET_OPTION =
      Pattern.compile(
          "(?i).*(password|passwd|secret|token|credential|jaas|(api|access|private|keystore)[._-]?key).*");
  private static final Pattern URL_PASSWORD =
      Pattern.compile("(?<=://)([^:/@]*:)?(?:(?![?;]\\w+=).)*(?=@)");
  private static final Pattern PARAMETER_SECRET =
      Pattern.compile(
          "(?i)(;\\s*\\w*(?:password|pwd|secret|token)=)[^;]*|((?:password|pwd|secret|token)=)[^&]*");

  private DdlText() {}

  static String of(TableDefinition table) {
    List<String> lines =
        new ArrayList<>(table.schema().fields().stream().map(Field::toString).toList());
    if (table.keyColumn() >= 0) {
      lines.add(
          "PRIMARY KEY (" + quoted(table.schema().name(table.keyColumn())) + ") NOT ENFORCED");
    }
    List<String> options =
        table.options().entrySet().stream()
            .map(
                option ->
                    literal(option.getKey())
                        + " = "
                        + literal(masked(option.getKey(), option.getValue())))
            .toList();
    return "CREATE TABLE "
        + quoted(table.database())
        + "."
        + quoted(table.name())
        + " "
        + block(lines)
        + (options.isEmpty() ? "" : " WITH " + block(options));
  }

  /** Names are bare, unless they would not parse back that way. */
  static String of(Entry.Api api, Dialect dialect) {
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
  static String of(Entry.SqlFunction function) {
    return function.sources().stream()
        .map(SqlText::text)
        .map(
            text ->
                text + (text.substring(text.lastIndexOf('\n') + 1).contains("--") ? "\n;" : ";"))
        .collect(Collectors.joining("\n\n"));
  }

  /** A type as {@code DESCRIBE} has always spelled it. */
  static String of(DataType type) {
    return type.kind() == TypeKind.ARRAY ? of(type.element()) + " ARRAY" : type.toString();
  }

  static String masked(String option, String value) {
    if (SECRET_OPTION.matcher(option).matches()) {
      return value.isEmpty() ? value : MASK;
    }
    return PARAMETER_SECRET
        .matcher(URL_PASSWORD.matcher(value).replaceFirst("$1" + MASK))
        .replaceAll("$1$2" + MASK);
  }

  private static String block(List<String> lines) {
    return lines.stream().collect(Collectors.joining(",\n  ", "(\n  ", "\n)"));
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
