package sqlrec.sqltest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.SqlRecException;

/**
 * SQLite's sqllogictest scripts. Queries that may fail are listed, and the list may only shrink.
 */
@Tag("heavy")
class SqlLogicTest {
  private static final String KNOWN_FAILURES = "/sqllogictest-failures.txt";

  @ParameterizedTest
  @ValueSource(strings = {"select1", "select2", "select3"})
  void exactlyTheListedQueriesFail(String script, @TempDir Path folder) throws Exception {
    Map<String, String> failures = new LinkedHashMap<>();
    int queries = 0;
    try (TestEngine engine = new TestEngine(folder);
        Client client = engine.connect()) {
      List<String> lines = resource("/test/" + script + ".test");
      for (int start = 0, end = 0; start < lines.size(); start = ++end) {
        while (end < lines.size() && !lines.get(end).isBlank()) {
          end++;
        }
        List<String> entry = lines.subList(start, end);
        String heading = entry.isEmpty() ? "" : entry.getFirst();
        if (heading.equals("statement ok")) {
          String sql = String.join("\n", entry.subList(1, entry.size()));
          client.execute(
              sql.startsWith("CREATE TABLE") ? sql + " WITH ('connector' = 'filesystem')" : sql);
        } else if (heading.startsWith("query ")) {
          queries++;
          String difference = difference(client, entry);
          if (difference != null) {
            failures.put(script + ":" + (start + 1), difference);
          }
        } else {
          assertThat(heading).matches("|hash-threshold \\d+");
        }
      }
    }
    System.out.printf("%s: %d of %d queries pass%n", script, queries - failures.size(), queries);
    String[] listed =
        resource(KNOWN_FAILURES).stream()
            .filter(line -> line.startsWith(script + ":"))
            .map(line -> line.split(" ")[0])
            .toArray(String[]::new);
    assertThat(failures.keySet())
        .as(() -> String.join("\n", failures.values().stream().limit(10).toList()))
        .containsExactlyInAnyOrder(listed);
    assertThat(failures.size() * 100).as("at most 1% fail").isLessThanOrEqualTo(queries);
    assertThat(queries).isGreaterThanOrEqualTo(1000);
  }

  private static @Nullable String difference(Client client, List<String> entry)
      throws NoSuchAlgorithmException {
    int divider = entry.contains("----") ? entry.indexOf("----") : entry.size();
    String sql = String.join("\n", entry.subList(1, divider));
    List<String> expected = entry.subList(Math.min(divider + 1, entry.size()), entry.size());
    List<String> actual;
    try {
      actual = values(client.rows(sql), entry.getFirst().split(" ")[2]);
    } catch (SqlRecException failure) {
      return sql + "\n  fails: " + failure.getMessage();
    }
    if (expected.size() == 1 && expected.getFirst().contains(" values hashing to ")) {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      actual.forEach(value -> digest.update((value + "\n").getBytes(UTF_8)));
      actual =
          List.of(
              actual.size() + " values hashing to " + HexFormat.of().formatHex(digest.digest()));
    }
    return actual.equals(expected) ? null : sql + "\n  gives " + actual + ", not " + expected;
  }

  /** All columns of these scripts are integers. */
  private static List<String> values(List<List<@Nullable Object>> rows, String sorting) {
    assertThat(sorting).isIn("nosort", "rowsort");
    List<String[]> printed = new ArrayList<>();
    for (List<@Nullable Object> row : rows) {
      printed.add(
          row.stream()
              .map(cell -> cell == null ? "NULL" : Long.toString(((Number) cell).longValue()))
              .toArray(String[]::new));
    }
    if (sorting.equals("rowsort")) {
      printed.sort(Arrays::compare);
    }
    return printed.stream().flatMap(Arrays::stream).toList();
  }

  private static List<String> resource(String name) throws IOException {
    try (InputStream bytes = requireNonNull(SqlLogicTest.class.getResourceAsStream(name), name)) {
      return new String(bytes.readAllBytes(), UTF_8).lines().toList();
    }
  }
}
