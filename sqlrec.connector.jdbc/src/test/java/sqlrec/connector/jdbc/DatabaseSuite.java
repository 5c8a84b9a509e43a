package sqlrec.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.testkit.Rows.row;
import static sqlrec.testkit.server.Servers.PASSWORD;
import static sqlrec.testkit.server.Servers.USER;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sqlrec.api.ErrorCode;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.Filter.Relation;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.connector.Writable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;
import sqlrec.testkit.Capability;
import sqlrec.testkit.ConnectorSuite;
import sqlrec.testkit.Rows;
import sqlrec.testkit.TestContext;

/** The connector suite, and what else must hold in every database. */
abstract class DatabaseSuite extends ConnectorSuite {
  static final Field ID = new Field("id", DataType.BIGINT);
  static final Schema TITLES = Schema.of(ID, new Field("title", DataType.VARCHAR));

  private final TimeZone usualZone = TimeZone.getDefault();

  abstract String url();

  abstract String urlAt(int port);

  /** Text should ignore case, as a collation that users meet does. */
  abstract String columnType(DataType type);

  @BeforeEach
  void leaveUtc() {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
  }

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(usualZone);
  }

  @Override
  protected Class<? extends Connector> connectorClass() {
    return JdbcConnector.class;
  }

  /** HSQLDB's driver stands for one in a jar of its own. */
  @Override
  protected List<String> importedPackages() {
    return List.of("sqlrec.api", "sqlrec.codec", "org.slf4j", "io.netty", "org.hsqldb");
  }

  @Override
  protected Set<Capability> lacks() {
    return Set.of(Capability.KEYLESS_CHANGES);
  }

  @Override
  protected Map<String, String> optionsForServerAt(int port, String password) {
    return Map.of("url", urlAt(port), "table-name", "t", "username", USER, "password", password);
  }

  @Override
  protected Map<String, String> createInStore(TableDefinition table) throws SQLException {
    Schema schema = table.schema();
    String columns =
        IntStream.range(0, schema.size())
            .mapToObj(
                column ->
                    schema.name(column)
                        + " "
                        + columnType(schema.type(column))
                        + (column == table.keyColumn() ? " PRIMARY KEY" : ""))
            .collect(Collectors.joining(", "));
    bare("CREATE TABLE " + table.name() + " (" + columns + ")");
    return options(table.name());
  }

  @Test
  void theDatabasesOwnClientReadsWhatWasWrittenWithTimesInUtc() throws Exception {
    Schema schema = TITLES.with(new Field("seen", DataType.TIMESTAMP));
    TableDefinition table = define(schema, 0);
    fill(table, Rows.table(schema, List.of(row(1, "é'", "2024-03-10 02:30:00"))));

    assertThat(
            bare(
                "SELECT title FROM "
                    + table.name()
                    + " WHERE seen = TIMESTAMP '2024-03-10 02:30:00'"))
        .containsExactly("é'");
  }

  @Test
  void storedValuesAreConvertedToTheDeclaredTypesAndFiltersFollow() throws Exception {
    Schema schema =
        Schema.of(
            new Field("id", DataType.VARCHAR),
            new Field("code", DataType.INTEGER),
            new Field("price", DataType.decimal(5, 2)),
            new Field("score", DataType.FLOAT),
            new Field("seen", DataType.TIMESTAMP));
    StoredTable table =
        existing(
            schema,
            "id INT PRIMARY KEY, code VARCHAR(9), price DECIMAL(9, 4), score DOUBLE PRECISION, seen "
                + columnType(DataType.TIMESTAMP),
            "(10, '007', 0.126, 0.1, '2024-01-01 00:00:00.000900')");
    List<Object> read =
        row(
            "10",
            7,
            new BigDecimal("0.13"),
            0.1f,
            Values.convert("2024-01-01", DataType.TIMESTAMP));

    assertThat(Rows.scan(table)).containsExactly(read);
    for (int column = 0; column < read.size(); column++) {
      for (Relation relation :
          List.of(Relation.EQUAL, Relation.LESS_OR_EQUAL, Relation.GREATER_OR_EQUAL)) {
        Filter filter = new Filter.Comparison(column, relation, read.get(column));
        assertThat(Rows.scan(table, filter)).as(filter.toString()).containsExactly(read);
      }
    }
    assertThat(Rows.scan(table, new Filter.Comparison(0, Relation.LESS, "9")))
        .containsExactly(read);
    assertThat(Rows.lookup(table, DataType.VARCHAR, List.of("ten", "010", "10")))
        .containsExactly(List.of(), List.of(), List.of(read));
  }

  @Test
  void textAndNumberConditionsAreEvaluatedInTheDatabase() throws Exception {
    Schema schema = TITLES.with(new Field("score", DataType.FLOAT));
    TableDefinition definition = define(schema, 0);
    fill(
        definition, Rows.table(schema, List.of(row(1, "a_", 1), row(2, "ab", 2), row(3, null, 3))));
    StoredTable table = open(definition);

    for (Filter filter :
        List.of(
                new Filter.Comparison(1, Relation.EQUAL, "a_"),
                new Filter.Comparison(1, Relation.LESS, "ab"),
                new Filter.Like(1, List.of("", "_")),
                new Filter.Comparison(2, Relation.LESS_OR_EQUAL, 1f))
            .subList(0, Flavor.of(url()) == Flavor.STANDARD ? 1 : 4)) {
      assertThat(Rows.scan(table, filter)).as(filter.toString()).containsExactly(row(1L, "a_", 1f));
    }
  }

  @Test
  void aKeyBeyondTheStoredTypeNeverFindsAnotherRow() throws Exception {
    for (String type : List.of("INT PRIMARY KEY", "SMALLINT UNIQUE", "INT")) {
      StoredTable table = existing(TITLES, "id " + type + ", title VARCHAR(9)", "(1, 'a')");
      List<Long> keys = List.of((1L << 32) + 1, 1L);

      if (Flavor.of(url()) == Flavor.STANDARD) {
        assertThatThrownBy(() -> Rows.lookup(table, DataType.BIGINT, keys))
            .hasMessageContaining("out of range");
      } else {
        assertThat(Rows.lookup(table, DataType.BIGINT, keys))
            .containsExactly(List.of(), List.of(row(1L, "a")));
      }
    }
  }

  @Test
  void aUuidKeyIsDeclaredAsText() throws Exception {
    String id = UUID.randomUUID().toString();
    Schema schema = Schema.of(new Field("id", DataType.VARCHAR));
    StoredTable table = existing(schema, "id UUID PRIMARY KEY", "('" + UUID.randomUUID() + "')");
    ((Writable) table).insert(Rows.table(schema, List.of(row(id)))).join();

    assertThat(Rows.lookup(table, DataType.VARCHAR, List.of("no uuid", id)))
        .containsExactly(List.of(), List.of(row(id)));
  }

  @Test
  void keywordsAndOddNamesAreColumnNames() throws Exception {
    Schema schema =
        Schema.of(ID, new Field("User", DataType.INTEGER), new Field("a\"; `b.", DataType.INTEGER));
    String columns =
        switch (Flavor.of(url())) {
          case MYSQL -> "`user` INT, `a\"; ``b.` INT";
          case H2, STANDARD -> "\"USER\" INT, \"a\"\"; `b.\" INT";
          default -> "\"user\" INT, \"a\"\"; `b.\" INT";
        };
    StoredTable table = existing(schema, "id BIGINT PRIMARY KEY, " + columns, "(1, 2, 3)");
    ((Writable) table).insert(Rows.table(schema, List.of(row(1, 4, 5)))).join();

    assertThat(Rows.scan(table)).containsExactly(row(1L, 4, 5));
  }

  @Test
  void anUpdateLeavesTheColumnsThatItDoesNotChangeAsTheyAreStored() throws Exception {
    Schema schema = TITLES.with(new Field("price", DataType.decimal(5, 2)));
    bare(
        "CREATE TABLE wider (id BIGINT PRIMARY KEY, title VARCHAR(9), price DECIMAL(5, 3), own INT NOT NULL)");
    bare("INSERT INTO wider VALUES (1, 'a', 0.126, 7)");
    Writable table =
        (Writable) open(new TableDefinition("default", "w", schema, 0, options("wider")));

    table
        .update(
            Rows.table(schema, List.of(row(1, "a", 0.13))),
            Rows.table(schema, List.of(row(1, "b", 0.13))))
        .join();

    assertThat(bare("SELECT title, price, own FROM wider")).containsExactly("b", "0.126", "7");
  }

  @Test
  void changingOnlyTheCaseOfAKeyKeepsTheRow() throws Exception {
    TableDefinition definition = define(TITLES, 1);
    fill(definition, titles(row(1, "a")));

    ((Writable) open(definition)).update(titles(row(1, "a")), titles(row(1, "A"))).join();

    assertThat(contents(definition)).containsExactly(row(1L, "A"));
  }

  @Test
  void aKeyThatIsNotUniqueCannotTakeOtherRowsWithIt() throws Exception {
    StoredTable table =
        existing(TITLES, "id BIGINT, title VARCHAR(9)", "(2, 'x'), (1, 'a'), (1, 'b')");

    assertThatThrownBy(() -> ((Writable) table).delete(titles(row(2, "x"), row(1, "a"))).join())
        .hasMessageContaining("several rows for one value of the key `id`");
    assertThat(Rows.scan(table)).hasSize(3);
    assertThat(Rows.lookup(table, DataType.BIGINT, List.of(1)).getFirst()).hasSize(2);
  }

  @Test
  void aWriteThatFailsStoresNothing() throws Exception {
    StoredTable table =
        existing(TITLES, "id BIGINT PRIMARY KEY, title VARCHAR(9) NOT NULL", "(1, 'a')");

    assertThatThrownBy(() -> ((Writable) table).insert(titles(row(2, "b"), row(3, null))).join())
        .satisfies(
            failure ->
                assertThat(failure.getMessage()).containsIgnoringCase("title").hasLineCount(1));
    assertThat(Rows.scan(table)).containsExactly(row(1L, "a"));
  }

  @Test
  void aLongScanCanBeAbandonedOnItsOnlyConnection() throws Exception {
    TableDefinition definition = define(TITLES, 0);
    fill(
        definition,
        Rows.table(TITLES, IntStream.range(0, 5000).mapToObj(id -> row(id, "x")).toList()));
    StoredTable table = open(with(definition, "connection.pool.size", "1"));

    assertThatThrownBy(
            () ->
                table.scan(
                    _ -> {
                      throw new IllegalStateException("enough");
                    }))
        .hasMessage("enough");
    assertThat(Rows.scan(table)).hasSize(5000);
  }

  @Test
  void aMissingTableIsNamedAndIsFoundOnceItExists() throws Exception {
    StoredTable table = open(new TableDefinition("default", "l", TITLES, 0, options("late")));

    assertThatThrownBy(() -> Rows.scan(table))
        .hasMessageMatching("(?i).*late.*")
        // HSQLDB does not tell a missing table from a forbidden one.
        .hasFieldOrPropertyWithValue(
            "code", Flavor.of(url()) == Flavor.STANDARD ? ErrorCode.STORE : ErrorCode.NOT_FOUND);
    bare("CREATE TABLE late (id BIGINT, title VARCHAR(9))");
    assertThat(Rows.scan(table)).isEmpty();
  }

  @Test
  void anotherPasswordDoesNotBorrowThePoolOfTheRightOne() throws Exception {
    TableDefinition definition = define(TITLES, 0);
    assertThat(contents(definition)).isEmpty();

    assertThatThrownBy(() -> contents(with(definition, "password", "mistyped")))
        .hasMessageStartingWith("cannot connect to jdbc:")
        .hasMessageNotContaining("mistyped");
  }

  @Test
  void aTableRecoversByItselfFromAnOutage() throws Exception {
    assertRecovers(
        url().replaceFirst(".*//([^/]+)/.*", "$1"),
        options -> {
          options.put("connection.pool.connection-timeout", "2");
          return options;
        });
  }

  /** A table that another program made and filled, with its first column declared as the key. */
  final StoredTable existing(Schema schema, String columns, String values) throws Exception {
    String name = "t" + UUID.randomUUID().toString().replace("-", "");
    bare("CREATE TABLE " + name + " (" + columns + ")");
    bare("INSERT INTO " + name + " VALUES " + values);
    return open(new TableDefinition("default", name, schema, 0, options(name)));
  }

  /** Runs SQL on the driver alone, and gives all cells of any result as text. */
  final List<String> bare(String sql) throws SQLException {
    TableDefinition any = new TableDefinition("default", "t", TITLES, 0, options("t"));
    List<String> cells = new ArrayList<>();
    try (Connection connection =
            Drivers.source(PoolOptions.of(any, new TestContext(any, Map.of())), new Redial())
                .getConnection();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null) {
      while (rows != null && rows.next()) {
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          cells.add(rows.getString(column));
        }
      }
    }
    return cells;
  }

  final Map<String, String> options(String table) {
    return Map.of(
        "url",
        url(),
        "table-name",
        table,
        "username",
        USER,
        "password",
        PASSWORD,
        "connection.pool.min-idle",
        "1");
  }

  static TableDefinition with(TableDefinition table, String option, String value) {
    Map<String, String> options = new HashMap<>(table.options());
    options.put(option, value);
    return new TableDefinition("default", table.name(), table.schema(), table.keyColumn(), options);
  }

  @SafeVarargs
  static Table titles(List<Object>... rows) {
    return Rows.table(TITLES, List.of(rows));
  }
}
