package sqlrec.api.connector;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import sqlrec.api.ErrorCode;
import sqlrec.api.Setting;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Schema;

/**
 * What {@code CREATE TABLE} said. Names keep their spelling.
 *
 * @param keyColumn position of the primary key in the schema, or -1 when there is none
 * @param options the {@code WITH} clause, in its order; keys are case-sensitive
 */
public record TableDefinition(
    String database, String name, Schema schema, int keyColumn, Map<String, String> options) {
  public TableDefinition {
    options = Collections.unmodifiableMap(new LinkedHashMap<>(options));
  }

  /** The name in messages and metrics: bare in {@code default}, otherwise with its database. */
  public String displayName() {
    return database.equalsIgnoreCase("default") ? name : database + "." + name;
  }

  /** An option's value, or its fallback; a malformed one is an error that names it. */
  public <T> T option(Setting<T> option) {
    return option.parse(options.getOrDefault(option.name(), option.fallback()));
  }

  /** An option that has no fallback; a missing or blank one is an error that names it. */
  public String requiredOption(String option) {
    String value = options.getOrDefault(option, "");
    if (value.isBlank()) {
      throw new SqlRecException(ErrorCode.INVALID, "the option '" + option + "' is required");
    }
    return value;
  }

  /** The options whose names start with a prefix, with the prefix taken off. */
  public Map<String, String> optionsUnder(String prefix) {
    Map<String, String> found = new LinkedHashMap<>();
    options.forEach(
        (option, value) -> {
          if (option.startsWith(prefix)) {
            found.put(option.substring(prefix.length()), value);
          }
        });
    return found;
  }

  /** Leaves the options out, since they hold secrets. */
  @Override
  public String toString() {
    return displayName() + " " + schema;
  }
}
