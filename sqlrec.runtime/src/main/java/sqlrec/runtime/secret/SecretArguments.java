package sqlrec.runtime.secret;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.function.TableFunction;
import sqlrec.parser.outline.Outline;
import sqlrec.parser.outline.StringArgument;

/** Puts placeholders for the secrets that a statement passes to functions. */
public record SecretArguments(Map<String, TableFunction> functions, Placeholders placeholders) {
  public String hide(String owner, String statement) {
    StringBuilder hidden = new StringBuilder();
    int done = 0;
    for (StringArgument argument : argumentsIn(statement)) {
      String name = nameOf(argument);
      if (name != null) {
        String value = statement.substring(argument.start(), argument.end());
        hidden.append(statement, done, argument.start());
        hidden.append(placeholders.hideValue(owner, name, value));
        done = argument.end();
      }
    }
    return hidden.append(statement, done, statement.length()).toString();
  }

  /** The name by which it is judged, as an option's value is. */
  private @Nullable String nameOf(StringArgument argument) {
    TableFunction function = functions.get(argument.function());
    if (function != null && function.isSecret(argument.position())) {
      return "secret";
    }
    boolean takesPairs = List.of("map", "get_or_default").contains(argument.function());
    return takesPairs && argument.position() % 2 == 1 ? argument.previous() : null;
  }

  private static List<StringArgument> argumentsIn(String statement) {
    try {
      return new Outline(SqlText.of(statement)).stringArguments();
    } catch (SqlRecException quoteLeftOpen) {
      return List.of();
    }
  }
}
