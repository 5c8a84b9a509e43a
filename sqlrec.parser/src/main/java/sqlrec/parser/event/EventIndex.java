package sqlrec.parser.event;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.Schema;

/**
 * An index of an event table. A definition holds it as the options {@code index.NAME.by}, {@code
 * .ts}, {@code .ttl} and {@code .ttl-type}, so that every catalog can store it.
 *
 * @param name in lower case
 */
public record EventIndex(String name, IndexOrder order, Ttl ttl) {
  public static final String OPTION_PREFIX = "index.";

  private static final Pattern OPTION = Pattern.compile("index\\.(.+)\\.by");

  /**
   * A table's indexes, by name.
   *
   * @throws SqlRecException if one does not fit the table
   */
  public static List<EventIndex> of(TableDefinition table) {
    return table.options().keySet().stream()
        .map(OPTION::matcher)
        .filter(Matcher::matches)
        .map(option -> option.group(1))
        .sorted()
        .map(name -> read(name, table))
        .toList();
  }

  /** The table with these indexes in place of its own. */
  public static TableDefinition replaceAll(TableDefinition table, List<EventIndex> indexes) {
    Map<String, String> options = new LinkedHashMap<>(table.options());
    options.keySet().removeIf(option -> option.startsWith(OPTION_PREFIX));
    indexes.forEach(index -> options.putAll(index.options(table.schema())));
    return new TableDefinition(
        table.database(), table.name(), table.schema(), table.keyColumn(), options);
  }

  /** The first of {@code index_0}, {@code index_1} and so on that is not taken. */
  public static String freeName(Collection<String> taken) {
    int number = 0;
    while (taken.contains("index_" + number)) {
      number++;
    }
    return "index_" + number;
  }

  /**
   * Checks an index as it is written. The time column and the TTL's parts may be empty.
   *
   * @throws SqlRecException if it does not fit the columns
   */
  public static EventIndex resolve(
      String name, List<String> keys, String time, Ttl ttl, Schema schema, String table) {
    List<Integer> columns = keys.stream().map(key -> schema.require(key, table)).toList();
    for (int column : columns) {
      if (!IndexOrder.isKey(schema.type(column))) {
        throw invalid("KEY cannot be the column " + schema.fields().get(column));
      }
    }
    int timeColumn = time.isEmpty() ? -1 : schema.require(time, table);
    if (timeColumn >= 0 && !IndexOrder.isTime(schema.type(timeColumn))) {
      throw invalid(
          "TS needs a TIMESTAMP, or a BIGINT of milliseconds, not "
              + schema.fields().get(timeColumn));
    }
    if (timeColumn < 0 && ttl.millis() > 0) {
      throw invalid("a TTL of time needs a TS column");
    }
    return new EventIndex(name.toLowerCase(Locale.ROOT), new IndexOrder(columns, timeColumn), ttl);
  }

  public Map<String, String> options(Schema schema) {
    String prefix = OPTION_PREFIX + name;
    Map<String, String> options = new LinkedHashMap<>();
    options.put(
        prefix + ".by",
        order.keys().stream()
            .map(key -> schema.name(key).replace("%", "%25").replace(",", "%2C"))
            .collect(joining(",")));
    if (order.time() >= 0) {
      options.put(prefix + ".ts", schema.name(order.time()));
    }
    if (!ttl.isForever()) {
      options.put(prefix + ".ttl", ttl.limits());
      options.put(prefix + ".ttl-type", ttl.type());
    }
    return options;
  }

  /** As it stands among the columns of {@code CREATE TABLE}. */
  public String clause(Schema schema) {
    return "INDEX " + quoted(name) + " " + details(schema);
  }

  /** As in {@code (KEY=(`k`), TS=`ts`)}. */
  public String details(Schema schema) {
    return order.keys().stream()
            .map(key -> quoted(schema.name(key)))
            .collect(joining(", ", "(KEY=(", ")"))
        + (order.time() < 0 ? "" : ", TS=" + quoted(schema.name(order.time())))
        + (ttl.isForever() ? "" : ", TTL=" + ttl.limits() + ", TTL_TYPE=" + ttl.type())
        + ")";
  }

  private static EventIndex read(String name, TableDefinition table) {
    Map<String, String> own = table.optionsUnder(OPTION_PREFIX + name + ".");
    try {
      return resolve(
          name,
          Stream.of(own.getOrDefault("by", "").split(",", -1))
              .filter(key -> !key.isEmpty())
              .map(key -> key.replace("%2C", ",").replace("%25", "%"))
              .toList(),
          own.getOrDefault("ts", ""),
          Ttl.parse(own.getOrDefault("ttl", ""), own.getOrDefault("ttl-type", "")),
          table.schema(),
          table.displayName());
    } catch (SqlRecException refusal) {
      throw refusal.within("index `" + name + "`");
    }
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  private static SqlRecException invalid(String reason) {
    return new SqlRecException(ErrorCode.INVALID, reason);
  }
}
