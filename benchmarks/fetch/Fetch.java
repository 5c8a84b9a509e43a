import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;

/** Times a large fetch, and checks every cell. Arguments: the JDBC URL, the server's process id. */
final class Fetch {
  private static final int ROWS = 1_000_000;
  private static final int WARM_UPS = 2;
  private static final int RUNS = 5;
  private static final String DIGITS =
      "CACHE TABLE d AS SELECT * FROM (VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9) AS t (n)";
  private static final String THOUSAND =
      "CACHE TABLE k AS SELECT a.n + 10 * b.n + 100 * c.n AS n FROM d a, d b, d c";
  private static final String ITEMS =
      """
      CACHE TABLE items AS
      SELECT CAST(id AS BIGINT) AS id, MOD(id, 100) AS category, CAST(id AS DOUBLE) / 4 AS score,
        'item-' || CAST(id AS VARCHAR) AS title
      FROM (SELECT a.n + 1000 * b.n AS id FROM k a, k b)
      """;

  public static void main(String[] arguments) throws Exception {
    Class.forName("org.apache.hive.jdbc.HiveDriver");
    Path status = Path.of("/proc", arguments[1], "status");
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement()) {
      statement.execute(DIGITS);
      statement.execute(THOUSAND);
      printMemory("before the rows exist", status);
      statement.execute(ITEMS);
      printMemory("with the rows cached", status);
      for (int pageRows : new int[] {1000, 10_000}) {
        statement.setFetchSize(pageRows);
        long[] speeds = new long[WARM_UPS + RUNS];
        for (int run = 0; run < speeds.length; run++) {
          speeds[run] = rowsPerSecond(statement);
        }
        long[] kept = Arrays.stream(speeds).skip(WARM_UPS).sorted().toArray();
        System.out.printf(
            "pages of %,d: %,d rows/s (median of %d, from %,d to %,d); first fetch %,d%n",
            pageRows, kept[RUNS / 2], RUNS, kept[0], kept[RUNS - 1], speeds[0]);
      }
      printMemory("after all fetches", status);
    }
  }

  private static long rowsPerSecond(Statement statement) throws SQLException {
    long start = System.nanoTime();
    boolean[] seen = new boolean[ROWS];
    int count = 0;
    try (ResultSet rows = statement.executeQuery("SELECT * FROM items")) {
      for (; rows.next(); count++) {
        int id = (int) rows.getLong(1);
        if (seen[id]
            || rows.getInt(2) != id % 100
            || rows.getDouble(3) != id / 4.0
            || !rows.getString(4).equals("item-" + id)) {
          throw new IllegalStateException("row " + id + " is wrong or came twice");
        }
        seen[id] = true;
      }
    }
    if (count != ROWS) {
      throw new IllegalStateException("only " + count + " rows came");
    }
    return ROWS * 1_000_000_000L / (System.nanoTime() - start);
  }

  private static void printMemory(String moment, Path status) throws IOException {
    for (String line : Files.readAllLines(status)) {
      if (line.startsWith("VmHWM:")) {
        long mebibytes = Long.parseLong(line.replaceAll("\\D", "")) >> 10;
        System.out.println("server's peak resident memory " + moment + ": " + mebibytes + " MiB");
      }
    }
  }
}
