package sqlrec.dialect.common;

import java.util.Map;
import sqlrec.api.dialect.Term;

/**
 * The settings by which a server changes what a query means. Our SET would take one for a variable,
 * and the queries after it would answer as if it had never been set.
 *
 * @param harmless for each pattern of names, that of the values which mean what we do anyway
 */
public record ServerSettings(Map<String, String> harmless) {
  public static final String UTC = "(Etc/)?(UTC|GMT)|\\+00:00";
  public static final String NONE = "(?!)";

  public void check(String name, String value) {
    harmless.forEach(
        (names, values) -> {
          if (name.matches("(?is)((session|local|global)\\s+)?(" + names + ")")
              && !value.matches("(?i)" + values)) {
            throw Term.refusal("SET " + name, values.equals(UTC) ? "times are in UTC" : "");
          }
        });
  }
}
