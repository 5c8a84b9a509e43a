package sqlrec.connector.jdbc;

import java.sql.Driver;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Setting;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.ConnectorContext;
import sqlrec.api.connector.TableDefinition;

/**
 * All that tells pools apart, so a changed password, size or driver makes a new pool.
 *
 * @param installedDriver null where a bundled one serves
 * @param properties for the driver, with the credentials
 * @param limits those of {@link #LIMITS} that are not 0
 * @param lanes the most connections that event loops may have to its server, besides the pool's
 * @param shard its number, or -1. A merge keeps a connection to every shard, so they share no pool.
 */
record PoolOptions(
    String url,
    @Nullable Driver installedDriver,
    Map<String, String> properties,
    Map<String, Integer> limits,
    int lanes,
    String poolName,
    int shard) {
  static final List<String> LIMITS =
      List.of(
          "size",
          "min-idle",
          "idle-timeout",
          "max-lifetime",
          "connection-timeout",
          "validation-timeout",
          "keepalive-time");

  private static final String POOL = "connection.pool.";
  private static final int USUAL_LANES = 8;
  private static final String PROPERTIES = "jdbc.properties.";
  private static final Pattern URL = Pattern.compile("(?s)jdbc:[\\w-]+:.+");
  private static final String HARMLESS_PROPERTY =
      "(user|password|ssl|sslmode|sslMode|useSSL|currentSchema|ApplicationName|connectTimeout|socketTimeout"
          + "|serverTimezone|characterEncoding|useUnicode)";
  private static final String BUILT_IN_DRIVER =
      "|(org\\.postgresql|org\\.mariadb\\.jdbc|com\\.mysql(\\.cj)?\\.jdbc)\\.Driver";
  private static final Pattern NETWORK_URL =
      Pattern.compile(
          "jdbc:(postgresql|mariadb|mysql)://[\\w.:,\\[\\]-]+(/[\\w$-]*)?([?&]"
              + HARMLESS_PROPERTY
              + "=[^?&;]*)*");
  private static final Pattern CREDENTIALS_IN_HOST =
      Pattern.compile("^[^?;]*//[^/?;]*@|^jdbc:oracle:\\w+:[^@]+@");
  private static final Pattern KIND_AND_HOST =
      Pattern.compile("^jdbc:[\\w-]+(:(\\w+:)?//[\\w.-]+(:\\d+)?)?");
  private static final Setting<Boolean> H2_SCRIPTS =
      Setting.flag("JDBC_ALLOW_H2_SCRIPTS", false, "Whether an H2 URL may hold SQL");

  /** H2 runs each setting as SQL, and its SQL can run Java. A plain word or number runs nothing. */
  private static final Pattern HARMLESS_H2_SETTING =
      Pattern.compile(
          "(?is)(USER|PASSWORD)=[^\\\\]*|(?!INIT=|DATABASE_EVENT|JAVA_OBJECT)\\w+=[\\w,-]*");

  static Set<String> names() {
    Set<String> names =
        new HashSet<>(Set.of("url", "table-name", "schema", "username", "password", "driver"));
    names.add(PROPERTIES + "*");
    names.add("shard.*");
    names.add(POOL + "pool-name");
    names.add(POOL + "lanes");
    LIMITS.forEach(limit -> names.add(POOL + limit));
    return names;
  }

  /** H2 runs in this process, and most driver settings can name a file or a class. */
  static boolean mayReachServer(TableDefinition definition) {
    return !NETWORK_URL.matcher(definition.options().getOrDefault("url", "").strip()).matches()
        || !definition.options().getOrDefault("driver", "").strip().matches(BUILT_IN_DRIVER)
        || !definition.optionsUnder(PROPERTIES).keySet().stream()
            .allMatch(name -> name.matches(HARMLESS_PROPERTY));
  }

  static PoolOptions of(TableDefinition definition, ConnectorContext context) {
    String url = definition.requiredOption("url").strip();
    if (!URL.matcher(url).matches()) {
      throw refusal("'url' is no JDBC URL; expected one like jdbc:postgresql://host:5432/database");
    }
    Flavor flavor = Flavor.of(url);
    if (CREDENTIALS_IN_HOST.matcher(url).find()) {
      throw refusal("'url' has credentials before its host; use 'username' and 'password'");
    }
    Map<String, String> options = definition.options();
    Map<String, String> properties = new HashMap<>(definition.optionsUnder(PROPERTIES));
    if (flavor == Flavor.H2 && !context.settings().get(H2_SCRIPTS)) {
      List.of(url.split(";")).stream().skip(1).forEach(PoolOptions::requireHarmless);
      properties.forEach((name, value) -> requireHarmless(name + "=" + value));
    }
    Map.of("username", "user", "password", "password")
        .forEach(
            (option, property) -> {
              String value = options.getOrDefault(option, "");
              if (!value.isEmpty()) {
                properties.put(property, value);
              }
            });
    Map<String, Integer> limits = new HashMap<>();
    for (String name : LIMITS) {
      int limit = definition.option(Setting.number(POOL + name, 0, 0, Integer.MAX_VALUE, name));
      if (limit > 0) {
        limits.put(name, limit);
      }
    }
    // A stated size stays the limit of all connections.
    int lanes = limits.containsKey("size") ? 0 : USUAL_LANES;
    return new PoolOptions(
        url,
        Drivers.installedFor(url, options.getOrDefault("driver", ""), context),
        Map.copyOf(properties),
        Map.copyOf(limits),
        definition.option(Setting.number(POOL + "lanes", lanes, 0, Integer.MAX_VALUE, "lanes")),
        options.getOrDefault(POOL + "pool-name", ""),
        -1);
  }

  PoolOptions ofShard(int number) {
    return new PoolOptions(url, installedDriver, properties, limits, lanes, poolName, number);
  }

  boolean isOfShard() {
    return shard >= 0;
  }

  Flavor flavor() {
    return Flavor.of(url);
  }

  /** The URL up to where a secret could start, which with an unknown driver is after the host. */
  @Override
  public String toString() {
    Matcher start = KIND_AND_HOST.matcher(url);
    return flavor() == Flavor.STANDARD && start.find() ? start.group() : url.split("[?;(]", 2)[0];
  }

  private static void requireHarmless(String setting) {
    if (!setting.isEmpty() && !HARMLESS_H2_SETTING.matcher(setting).matches()) {
      throw refusal(
          "the H2 setting "
              + setting.split("\\W", 2)[0]
              + " could run code in the server, which needs "
              + H2_SCRIPTS.name()
              + "=true");
    }
  }

  private static SqlRecException refusal(String reason) {
    return new SqlRecException(ErrorCode.BAD_SETTING, reason);
  }
}
