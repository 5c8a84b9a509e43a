package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ConnectorContext;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.FilteredScan;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.Table;
import sqlrec.testkit.Rows;

/** A store that applies each filter to the letter answers as one that ignores filters does. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PushDownPropertyTest {
  private static final String[] NUMBER_COLUMNS = {"i", "b", "f", "d", "m"};
  private static final String[] NUMBERS = {
    "0",
    "1",
    "2",
    "-1",
    "0.1",
    "0.10",
    "0.125",
    "0.13",
    "1.5",
    "2.4",
    "1e-1",
    "2e0",
    "16777217",
    "16777216",
    "9007199254740993",
    "9007199254740992e0",
    "CAST(0.1 AS FLOAT)",
    "NULL"
  };
  private static final String[] TEXTS = {
    "'a'", "'A'", "'a '", "'ab'", "''", "'a_'", "'😀'", "'2'", "NULL"
  };
  private static final String[] RELATIONS = {" = ", " <> ", " < ", " <= ", " > ", " >= "};

  private final List<Integer> rowsGiven = new ArrayList<>();
  private TestEngine engine;
  private Client client;
  private Table rows;

  @BeforeAll
  void start(@TempDir Path folder) {
    engine = new TestEngine(folder, new StrictStore());
    client = engine.connect(Map.of("word", "a"));
    String columns =
        "(i INT, b BIGINT, f FLOAT, d DOUBLE, m DECIMAL(20, 2), s STRING, ok BOOLEAN, seen TIMESTAMP(3), tags ARRAY<INT>)";
    client.execute("CREATE TABLE plain " + columns + " WITH ('connector' = 'filesystem')");
    client.execute("CREATE TABLE pushed " + columns + " WITH ('connector' = 'strict')");
    Dice dice = new Dice(0);
    List<Object> fractions =
        List.of(0, 0.1, 0.125, 0.13, 1.5, 2, 16_777_216, 9_007_199_254_740_993L);
    rows =
        Rows.table(
            client.execute("SELECT * FROM plain").schema(),
            Dice.times(
                60,
                () ->
                    Rows.row(
                        dice.orNull(dice.pick(List.of(-1, 0, 1, 2, 3, 16_777_217))),
                        dice.orNull(dice.pick(List.of(0, 2, 9_007_199_254_740_993L))),
                        dice.orNull(dice.pick(fractions)),
                        dice.orNull(dice.pick(fractions)),
                        dice.orNull(dice.pick(fractions)),
                        dice.orNull(dice.pick("a", "A", "a ", "ab", "", "a_", "😀", "2", "02")),
                        dice.orNull(dice.oneIn(2)),
                        dice.orNull(dice.pick(List.of(0, 1, 86_400_000))),
                        dice.orNull(List.of(dice.below(3), dice.below(3))))));
    client.execute("INSERT INTO plain SELECT * FROM pushed");
  }

  @AfterAll
  void stop() {
    client.close();
    engine.close();
  }

  @Test
  void aConditionGivesTheSameRowsPushedOrNot() {
    Dice.seeds(250)
        .forEach(seed -> compare("SELECT * FROM {t} WHERE " + condition(new Dice(seed), 2)));
  }

  @Test
  void aJoinGivesTheSameRowsWithItsKeysPushedOrNot() {
    for (String left : List.of("i", "b", "f", "d", "m", "s")) {
      for (String right : List.of("i", "b", "f", "d", "m", "s")) {
        compare(
            "SELECT l.i, r.* FROM (SELECT * FROM plain LIMIT 4) l LEFT JOIN {t} r ON l."
                + left
                + " = r."
                + right);
      }
    }
    compare("SELECT l.i, r.b FROM plain l JOIN {t} r ON l.i IS NOT DISTINCT FROM r.i");
    compare("SELECT (SELECT COUNT(*) FROM {t} r WHERE r.i > l.i AND r.s = 'a') FROM plain l");
    compare(
        "SELECT (SELECT COUNT(*) FROM (VALUES (l.i)) v (i) JOIN {t} r ON r.i = v.i) FROM plain l");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      pushed WHERE i IN (1, 2) AND NOT (s <> 'a')
      pushed WHERE 1 < b OR s IS NULL
      pushed WHERE f > 0.3 AND ok
      pushed WHERE s = GET('word')
      pushed WHERE s LIKE 'a%'
      pushed WHERE array_contains(tags, 1)
      pushed WHERE seen > TIMESTAMP '1970-01-01 12:00:00'
      (VALUES (1), (2)) v (k) JOIN pushed ON b = k
      """)
  void theStoreGivesOnlyTheRowsThatPass(String source) {
    int count = client.rows("SELECT * FROM " + source).size();

    assertThat(rowsGiven.getLast()).isEqualTo(count).isBetween(1, rows.rowCount() - 1);
  }

  /** A query that fails without push-down may fail or not with it, since it sees fewer rows. */
  private void compare(String query) {
    Object expected;
    try {
      expected = client.rows(query.replace("{t}", "plain"));
    } catch (SqlRecException failure) {
      assertThat(failure.getMessage()).as(query).containsPattern("convert|cast|range|overflow");
      return;
    }
    assertThat(client.rows(query.replace("{t}", "pushed"))).as(query).isEqualTo(expected);
  }

  private static String condition(Dice dice, int depth) {
    String number = dice.pick(NUMBER_COLUMNS);
    String relation = dice.pick(RELATIONS);
    return switch (dice.below(depth == 0 ? 12 : 18)) {
      case 0, 1 -> number + relation + dice.pick(NUMBERS);
      case 2 -> dice.pick(NUMBERS) + relation + number;
      case 3 ->
          "CAST(%s AS %s)%s%s"
              .formatted(
                  number,
                  dice.pick("BIGINT", "FLOAT", "DOUBLE", "DECIMAL(30, 1)", "DECIMAL(30, 4)"),
                  relation,
                  dice.pick(NUMBERS));
      case 4 ->
          number
              + dice.pick(" IN (", " NOT IN (")
              + dice.pick(NUMBERS)
              + ", "
              + dice.pick(NUMBERS)
              + ")";
      case 5 -> number + " BETWEEN " + dice.pick(NUMBERS) + " AND " + dice.pick(NUMBERS);
      case 6 ->
          dice.pick("s", "s", "UPPER(s)", "CAST(s AS VARCHAR(1))", "CAST(i AS STRING)")
              + relation
              + dice.pick(TEXTS);
      case 7 ->
          "s" + dice.pick(" IN (", " NOT IN (") + dice.pick(TEXTS) + ", " + dice.pick(TEXTS) + ")";
      case 8 ->
          "s"
              + dice.pick(" LIKE ", " NOT LIKE ")
              + dice.pick("'a%'", "'_'", "'a!_' ESCAPE '!'", "'a\\_'", "GET('word')");
      case 9 -> dice.pick(number, "s", "tags") + dice.pick(" IS NULL", " IS NOT NULL");
      case 10 ->
          dice.pick(
              "ok",
              "ok IS NOT TRUE",
              "ok IS FALSE",
              "array_contains(tags, 1)",
              "array_contains(tags, 1.5)",
              "s = GET('unset')");
      case 11 ->
          dice.pick("seen", "CAST(seen AS DATE)", "CAST(seen AS TIMESTAMP(0))")
              + relation
              + dice.pick("TIMESTAMP '1970-01-01 00:00:00'", "DATE '1970-01-01'");
      case 12 -> "NOT (" + condition(dice, depth - 1) + ")";
      case 13 ->
          "(" + condition(dice, depth - 1) + dice.pick(") IS TRUE", ") IS FALSE", ") IS NOT FALSE");
      default ->
          "("
              + condition(dice, depth - 1)
              + dice.pick(") AND (", ") OR (")
              + condition(dice, depth - 1)
              + ")";
    };
  }

  private final class StrictStore implements Connector, StoredTable, FilteredScan {
    @Override
    public String name() {
      return "strict";
    }

    @Override
    public Set<String> optionNames() {
      return Set.of();
    }

    @Override
    public StoredTable open(TableDefinition definition, ConnectorContext context) {
      return this;
    }

    @Override
    public void scan(Consumer<Table> batches) {
      scan(Filter.NONE, batches);
    }

    @Override
    public void scan(Filter filter, Consumer<Table> batches) {
      Table passed = Rows.table(rows.schema(), Rows.passing(filter, Rows.of(rows)));
      rowsGiven.add(passed.rowCount());
      batches.accept(passed);
    }
  }
}
