package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.SqlRecException;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Table;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/**
 * Compares a dialect with its own server, on each line of a file in {@code resources/dialects}.
 *
 * <pre>
 * QUERY                  both give the same columns and rows, in order
 * server: | engine: SQL  runs on that side alone
 * both: SQL              runs on both
 * fails: SQL             fails on both
 * refused WORDS: SQL     runs on the server, and the engine's error has those words
 * differs: QUERY         both answer, and not alike; the manual lists it
 * </pre>
 */
@Tag("heavy")
class RealServerTest {
  private static final Pattern LINE =
      Pattern.compile("(?:(server|engine|both|fails|differs|refused) ?(.*?): )?(.*)");
  private static final double TOLERANCE = 1e-11;

  @TempDir Path folder;

  /** Column names and rows, or an error. Cells are null, numbers, text or lists. */
  private record Answer(List<String> names, List<?> rows, @Nullable String error) {
    static Answer failed(Exception failure) {
      return new Answer(List.of(), List.of(), String.valueOf(failure.getMessage()));
    }

    boolean agreesWith(Answer other) {
      return names.equals(other.names) && isSame(rows, other.rows);
    }
  }

  @Test
  void thePostgresqlDialectAnswersAsPostgresqlDoes() throws Exception {
    try (TestServer server = Servers.postgres()) {
      compare("postgresql", "jdbc:postgresql://" + server.address() + "/postgres");
    }
  }

  @Test
  void theMysqlDialectAnswersAsMariadbDoes() throws Exception {
    try (TestServer server = Servers.mariadb()) {
      compare("mysql", "jdbc:mariadb://" + server.address() + "/" + Servers.USER);
    }
  }

  private void compare(String dialect, String url) throws IOException, SQLException {
    List<String> problems = new ArrayList<>();
    int agreed = 0;
    try (Connection server = connect(url);
        TestEngine engine = new TestEngine(folder);
        Client client = engine.connect(Map.of(Dialect.VARIABLE, dialect))) {
      for (String text :
          Files.readAllLines(Path.of("src/test/resources/dialects", dialect + ".txt"))) {
        Matcher line = LINE.matcher(text);
        if (text.isBlank() || text.startsWith("--") || !line.matches()) {
          continue;
        }
        String kind = Objects.requireNonNullElse(line.group(1), "query");
        Answer nothing = new Answer(List.of(), List.of(), null);
        Answer theirs = kind.equals("engine") ? nothing : ask(server, line.group(3));
        Answer ours = kind.equals("server") ? nothing : ask(client, line.group(3));
        boolean bothRan = theirs.error == null && ours.error == null;
        boolean holds =
            switch (kind) {
              case "query" -> bothRan && ours.agreesWith(theirs);
              case "differs" -> bothRan && !ours.agreesWith(theirs);
              case "fails" -> theirs.error != null && ours.error != null;
              case "refused" ->
                  theirs.error == null && ours.error != null && ours.error.contains(line.group(2));
              default -> bothRan;
            };
        agreed += holds && kind.equals("query") ? 1 : 0;
        if (!holds) {
          problems.add("%s%n  server: %s%n  engine: %s".formatted(text, theirs, ours));
        }
      }
    }
    assertThat(problems).withFailMessage(() -> String.join("\n", problems)).isEmpty();
    assertThat(agreed).isGreaterThanOrEqualTo(100);
  }

  private static Answer ask(Client client, String sql) {
    try {
      Table table = client.execute(sql);
      List<List<@Nullable Object>> rows = new ArrayList<>();
      for (List<@Nullable Object> row : Client.rowsOf(table)) {
        rows.add(
            IntStream.range(0, row.size())
                .mapToObj(i -> ours(row.get(i), table.schema().type(i)))
                .toList());
      }
      return new Answer(table.schema().fields().stream().map(Field::name).toList(), rows, null);
    } catch (SqlRecException failure) {
      return Answer.failed(failure);
    }
  }

  private static Answer ask(Connection server, String sql) {
    try (Statement statement = server.createStatement()) {
      statement.setEscapeProcessing(false);
      List<String> names = new ArrayList<>();
      List<List<@Nullable Object>> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          names.add(result.getMetaData().getColumnLabel(column));
        }
        while (result.next()) {
          rows.add(new ArrayList<>());
          for (int column = 1; column <= names.size(); column++) {
            rows.getLast().add(theirs(result.getObject(column)));
          }
        }
      }
      return new Answer(names, rows, null);
    } catch (SQLException failure) {
      return Answer.failed(failure);
    }
  }

  /** MySQL has no truth values, so they are compared as numbers. */
  private static @Nullable Object ours(@Nullable Object cell, DataType type) {
    return switch (cell) {
      case null -> null;
      case Boolean flag -> flag ? 1 : 0;
      case List<?> list -> list.stream().map(each -> ours(each, type.element())).toList();
      case Long millis when type.equals(DataType.TIMESTAMP) ->
          LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC);
      case Integer days when type.equals(DataType.DATE) -> LocalDate.ofEpochDay(days);
      default -> cell;
    };
  }

  private static @Nullable Object theirs(@Nullable Object cell) throws SQLException {
    return switch (cell) {
      case null -> null;
      case Boolean flag -> flag ? 1 : 0;
      case java.sql.Array array -> Arrays.asList((Object[]) array.getArray());
      case java.sql.Timestamp time -> time.toLocalDateTime();
      case java.sql.Date date -> date.toLocalDate();
      default -> cell;
    };
  }

  private static boolean isSame(@Nullable Object ours, @Nullable Object theirs) {
    if (ours instanceof List<?> left && theirs instanceof List<?> right) {
      return left.size() == right.size()
          && IntStream.range(0, left.size()).allMatch(i -> isSame(left.get(i), right.get(i)));
    }
    if (ours instanceof Number left && theirs instanceof Number right) {
      return Math.abs(left.doubleValue() - right.doubleValue())
          <= TOLERANCE * Math.abs(right.doubleValue());
    }
    return Objects.equals(ours, theirs);
  }

  /** Not through DriverManager, from which our bundles take their drivers. */
  private static Connection connect(String url) throws SQLException {
    Properties login = new Properties();
    login.putAll(Map.of("user", Servers.USER, "password", Servers.PASSWORD));
    for (Driver driver : ServiceLoader.load(Driver.class)) {
      if (driver.acceptsURL(url)) {
        return driver.connect(url, login);
      }
    }
    throw new SQLException("no driver for " + url);
  }
}
