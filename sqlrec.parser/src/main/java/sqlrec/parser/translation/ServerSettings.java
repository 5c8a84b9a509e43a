package sqlrec.parser.translation;

import java.util.regex.Pattern;
import sqlrec.api.dialect.Term;
import sqlrec.parser.statement.Statement;

/**
 * The settings by which other servers change what a query means. Our SET would take one for a
 * variable, and the queries after it would answer as if it had never been set.
 */
final class ServerSettings {
  private static final String SCOPE = "(?i)((session|local|global)\\s+)?";
  private static final Pattern ZONE =
      Pattern.compile(
          SCOPE + "(time_?zone|hive\\.local\\.time\\.zone|spark\\.sql\\.session\\.timeZone)");
  private static final Pattern UTC = Pattern.compile("(?i)UTC|GMT|\\+00:00");
  private static final Pattern OTHERS =
      Pattern.compile(SCOPE + "(@.*|sql_mode|search_path|datestyle|spark\\.sql\\.ansi\\.enabled)");

  private static final String NULLS_LAST = "hive.default.nulls.last";

  private ServerSettings() {}

  static void refuse(Statement.SetVariable set) {
    boolean isZone = ZONE.matcher(set.name()).matches() && !UTC.matcher(set.value()).matches();
    boolean movesNulls = set.name().equals(NULLS_LAST) && !"false".equalsIgnoreCase(set.value());
    if (isZone || movesNulls || OTHERS.matcher(set.name()).matches()) {
      throw Term.refusal("SET " + set.name(), isZone ? "times are in UTC" : "")
          .at(set.source().start());
    }
  }
}
