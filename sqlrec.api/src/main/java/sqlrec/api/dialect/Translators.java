package sqlrec.api.dialect;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** The dialects that are installed beside ours, by name and by alias. */
public record Translators(Map<String, Translator> byName) {
  public static final Translators NONE = new Translators(Map.of());

  public Translators {
    byName = Map.copyOf(byName);
  }

  /** The earlier of two wins a name, and any name wins over an alias. */
  public static Translators of(List<Translator> bestFirst) {
    Map<String, Translator> byName = new HashMap<>();
    bestFirst.forEach(each -> byName.putIfAbsent(each.name(), each));
    for (Translator each : bestFirst) {
      each.aliases().forEach(alias -> byName.putIfAbsent(alias, byName.get(each.name())));
    }
    return new Translators(byName);
  }

  /** Whether it is ours or an installed one. */
  public boolean knows(String name) {
    return name.equals(Dialect.DEFAULT) || byName.containsKey(name);
  }

  /** Throws with the installed names if there is none. */
  public Translator require(String name) {
    Translator found = byName.get(name);
    if (found == null) {
      throw unknown(name);
    }
    return found;
  }

  public SqlRecException unknown(String name) {
    TreeSet<String> names = new TreeSet<>(byName.keySet());
    names.add(Dialect.DEFAULT);
    return new SqlRecException(
        ErrorCode.NOT_FOUND,
        "unknown SQL dialect `" + name + "`; the installed ones are " + String.join(", ", names));
  }
}
