package sqlrec.connector.jdbc;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** What differs between databases. */
enum Flavor {
  POSTGRES,
  MYSQL,
  H2;

  /** PostgreSQL and MySQL take 65,535 in one statement. */
  static final int MOST_PARAMETERS = 30_000;

  static Flavor of(String url) {
    return switch (url.split(":", 3)[1]) {
      case "postgresql" -> POSTGRES;
      case "mysql", "mariadb" -> MYSQL;
      case "h2" -> H2;
      default ->
          throw new SqlRecException(
              ErrorCode.UNSUPPORTED,
              "there is no driver for jdbc:"
                  + url.split(":", 3)[1]
                  + "; PostgreSQL, MariaDB, MySQL and H2 have one");
    };
  }

  /** The table's options and its URL override these. */
  Map<String, String> driverDefaults() {
    return switch (this) {
      case POSTGRES -> Map.of("socketTimeout", "30", "tcpKeepAlive", "true");
      case MYSQL ->
          Map.of(
              "socketTimeout", "30000",
              "connectTimeout", "10000",
              // The text protocol cuts a FLOAT to six digits.
              "useServerPrepStmts", "true",
              "tinyInt1isBit", "false",
              "yearIsDateType", "false",
              // Or the server could ask for any file of ours.
              "allowLocalInfile", "false");
      case H2 -> Map.of();
    };
  }

  /** So that nothing stored depends on the JVM's zone. */
  String useUtc() {
    return switch (this) {
      case POSTGRES, H2 -> "SET TIME ZONE 'UTC'";
      case MYSQL -> "SET time_zone = '+00:00'";
    };
  }

  /** Text as something that compares by code point, whatever its collation. */
  String byCodePoint(String text) {
    return switch (this) {
      case POSTGRES -> text + " COLLATE \"C\"";
      case MYSQL -> "CAST(CONVERT(" + text + " USING utf8mb4) AS BINARY)";
      case H2 -> "STRINGTOUTF8(" + text + ")";
    };
  }

  /** An insert of all columns. With a key, it replaces the row that has that key. */
  String insert(String table, List<String> columns, @Nullable String key) {
    String target = table + " (" + String.join(", ", columns) + ")";
    String values = " VALUES (" + "?, ".repeat(columns.size() - 1) + "?)";
    if (key == null) {
      return "INSERT INTO " + target + values;
    }
    return switch (this) {
      case H2 -> "MERGE INTO " + target + " KEY (" + key + ")" + values;
      case MYSQL ->
          "INSERT INTO "
              + target
              + values
              + " ON DUPLICATE KEY UPDATE "
              + assign(columns, "VALUES(", ")");
      case POSTGRES ->
          "INSERT INTO "
              + target
              + values
              + " ON CONFLICT ("
              + key
              + ") DO UPDATE SET "
              + assign(columns, "excluded.", "");
    };
  }

  private static String assign(List<String> columns, String before, String after) {
    return columns.stream()
        .map(column -> column + " = " + before + column + after)
        .collect(Collectors.joining(", "));
  }
}
