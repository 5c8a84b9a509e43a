package sqlrec.connector.redis;

import java.util.Locale;
import java.util.Set;
import sqlrec.api.ErrorCode;
import sqlrec.api.Setting;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.TableDefinition;
import sqlrec.connector.redis.client.ServerAddress;

/**
 * A table's checked options.
 *
 * @param ttlSeconds 0 or less is no expiry
 * @param maxListSize 0 is no cap
 */
record RedisOptions(ServerAddress address, Structure structure, int ttlSeconds, int maxListSize) {
  private static final Setting<String> URL = Setting.text("url", "", "The server");
  private static final Setting<String> MODE =
      new Setting<>(
          "redis-mode", "single", RedisOptions::parseMode, "How the servers are arranged");
  private static final Setting<Structure> STRUCTURE =
      new Setting<>("data-structure", "json", RedisOptions::parseStructure, "What a key holds");
  private static final Setting<Integer> TTL =
      Setting.number(
          "ttl",
          2_592_000,
          Integer.MIN_VALUE,
          Integer.MAX_VALUE,
          "Seconds that a key lives after an insert");
  private static final Setting<Integer> MAX_LIST_SIZE =
      Setting.number("max-list-size", 0, 0, Integer.MAX_VALUE, "Most rows of one key");

  static final Set<String> NAMES =
      Set.of(URL.name(), MODE.name(), STRUCTURE.name(), TTL.name(), MAX_LIST_SIZE.name());

  enum Structure {
    JSON,
    LIST,
    STRING
  }

  static RedisOptions of(TableDefinition definition) {
    String url = definition.option(URL);
    if (url.isBlank()) {
      throw new SqlRecException(ErrorCode.INVALID, "a redis table needs the option 'url'");
    }
    if (definition.option(MODE).equals("cluster")) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED,
          "'redis-mode' = 'cluster' is not supported; use a single server or Sentinel");
    }
    return new RedisOptions(
        ServerAddress.parse(url),
        definition.option(STRUCTURE),
        definition.option(TTL),
        definition.option(MAX_LIST_SIZE));
  }

  private static String parseMode(String text) {
    String mode = text.strip().toLowerCase(Locale.ROOT);
    if (!mode.equals("single") && !mode.equals("cluster")) {
      throw new IllegalArgumentException("expected single");
    }
    return mode;
  }

  private static Structure parseStructure(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "json" -> Structure.JSON;
      case "list" -> Structure.LIST;
      case "string" -> Structure.STRING;
      default -> throw new IllegalArgumentException("expected json, list or string");
    };
  }
}
