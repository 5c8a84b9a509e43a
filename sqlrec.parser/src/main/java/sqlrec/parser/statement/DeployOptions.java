package sqlrec.parser.statement;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Position;
import sqlrec.api.SqlRecException;
import sqlrec.parser.event.TimeSpans;

/**
 * The {@code OPTIONS} of {@code DEPLOY}.
 *
 * @param written by lower-case name
 * @param longWindows in lower case
 * @param database where the query's tables are; empty for the one in use
 * @param rangeBias milliseconds to add to each TTL that is needed; {@link Long#MAX_VALUE} for ever
 * @param rowsBias the same in rows
 */
public record DeployOptions(
    Map<String, String> written,
    boolean waits,
    Set<String> longWindows,
    String database,
    long rangeBias,
    long rowsBias) {
  public static final List<String> NAMES =
      List.of("sync", "long_windows", "range_bias", "rows_bias", "skip_index_check", "database");

  /** Throws for a value that is malformed. */
  public static DeployOptions of(Map<String, List<String>> given, Position position) {
    Map<String, String> written = new LinkedHashMap<>();
    given.forEach((name, values) -> written.put(name, String.join(",", values).strip()));
    try {
      boolean _ = flag(written, "skip_index_check");
      return new DeployOptions(
          Collections.unmodifiableMap(written),
          flag(written, "sync"),
          longWindows(written.get("long_windows")),
          written.getOrDefault("database", ""),
          bias(written, "range_bias", true),
          bias(written, "rows_bias", false));
    } catch (SqlRecException refusal) {
      throw refusal.at(position);
    }
  }

  private static boolean flag(Map<String, String> written, String name) {
    String value = written.getOrDefault(name, "false");
    if (!value.matches("(?i)true|false")) {
      throw refusal(name, "true or false", value);
    }
    return Boolean.parseBoolean(value);
  }

  private static long bias(Map<String, String> written, String name, boolean isTime) {
    String value = written.getOrDefault(name, "0");
    if (value.equalsIgnoreCase("inf")) {
      return Long.MAX_VALUE;
    }
    long bias =
        value.matches("[0-9]{1,18}") ? Long.parseLong(value) : isTime ? TimeSpans.parse(value) : -1;
    if (bias < 0) {
      throw refusal(name, (isTime ? "a time such as 2h" : "a count") + ", or 'inf'", value);
    }
    return bias;
  }

  private static Set<String> longWindows(@Nullable String list) {
    Set<String> names = new LinkedHashSet<>();
    for (String item : list == null ? new String[0] : list.split(",", -1)) {
      String[] parts = item.strip().split("\\s*:\\s*", 2);
      if (parts[0].isEmpty()
          || (parts.length == 2
              && !parts[1].matches("0*[1-9][0-9]*")
              && TimeSpans.parse(parts[1]) <= 0)) {
        throw refusal("long_windows", "a list such as 'w1:1d,w2:1000'", item);
      }
      names.add(parts[0].toLowerCase(Locale.ROOT));
    }
    return Collections.unmodifiableSet(names);
  }

  private static SqlRecException refusal(String option, String expected, String value) {
    return new SqlRecException(
        ErrorCode.INVALID,
        "the option `" + option + "` takes " + expected + ", not '" + value + "'");
  }
}
