package sqlrec.connector.jdbc;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Remembers which of a table's statements have never given more than one batch. PostgreSQL streams
 * rows only in a transaction, whose end is a second round trip, and these can do without.
 */
final class ResultLengths {
  private static final int MOST_STATEMENTS = 256;
  private static final int LONGEST_STATEMENT = 8192;

  private final Map<String, Boolean> isShort = new ConcurrentHashMap<>();

  boolean wasAlwaysShort(String sql) {
    return isShort.getOrDefault(sql, false);
  }

  void note(String sql, boolean wasShort) {
    if (isShort.size() >= MOST_STATEMENTS) {
      isShort.clear();
    }
    if (sql.length() <= LONGEST_STATEMENT) {
      isShort.merge(sql, wasShort, Boolean::logicalAnd);
    }
  }
}
