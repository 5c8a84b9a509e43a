package sqlrec.runtime.definition;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sqlrec.api.SqlText;
import sqlrec.api.dialect.Dialect;

/** Writes a definition's statements as a script that is read in their dialect again. */
public final class DialectText {
  private static final Pattern CHOICE =
      Pattern.compile("SET '" + Pattern.quote(Dialect.VARIABLE) + "' = '(.*)'");

  private DialectText() {}

  /** The reverse of {@link #statementsOf}. */
  public static List<SqlText> sourcesOf(List<String> statements, String origin) {
    Matcher choice = CHOICE.matcher(statements.isEmpty() ? "" : statements.getFirst());
    boolean isOurs = !choice.matches();
    String dialect = isOurs ? Dialect.DEFAULT : choice.group(1);
    return statements.stream()
        .skip(isOurs ? 0 : 1)
        .map(text -> new SqlText(text, origin, 1, 1, dialect))
        .toList();
  }

  /** The statements, after one that chooses their dialect unless it is ours. */
  public static List<String> statementsOf(List<SqlText> sources) {
    Stream<String> choice =
        isOurs(sources)
            ? Stream.of()
            : Stream.of(
                "SET '" + Dialect.VARIABLE + "' = " + DdlText.literal(sources.getLast().dialect()));
    return Stream.concat(choice, sources.stream().map(SqlText::text)).toList();
  }

  /** The same, leaving whatever is run after them in our dialect. */
  public static List<String> enclosed(List<SqlText> sources) {
    Stream<String> reset =
        isOurs(sources) ? Stream.of() : Stream.of("RESET '" + Dialect.VARIABLE + "'");
    return Stream.concat(statementsOf(sources).stream(), reset).toList();
  }

  /** A function's first statement is always ours, and its last is in the dialect of its body. */
  private static boolean isOurs(List<SqlText> sources) {
    return sources.getLast().dialect().equals(Dialect.DEFAULT);
  }
}
