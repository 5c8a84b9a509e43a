package sqlrec.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static sqlrec.testkit.Rows.row;
import static sqlrec.testkit.server.Servers.PASSWORD;
import static sqlrec.testkit.server.Servers.USER;

import io.netty.channel.EventLoop;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.KeyLookup;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.lib.netty.EventLoops;
import sqlrec.testkit.Rows;
import sqlrec.testkit.TestContext;
import sqlrec.testkit.server.PostgresDatabase;
import sqlrec.testkit.server.Relay;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** A lookup from an event loop gives what it does in the pool, whether or not a lane answers. */
@Tag("heavy")
class BriefReadsTest {
  private static final String LANES =
      " FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'SQLRec lane'";
  private static final EventLoops LOOPS = new EventLoops();
  private static final JdbcConnector CONNECTOR = new JdbcConnector();
  private static TestServer server;

  private final EventLoop loop = LOOPS.group().next();
  private final List<StoredTable> opened = new ArrayList<>();
  private final Map<String, String> options = new HashMap<>();
  private PostgresDatabase database;
  private DataType keyType;

  private record Answer(List<List<Object>> rows, boolean isFromLane) {}

  @BeforeAll
  static void start() {
    server = Servers.postgres();
  }

  @AfterAll
  static void stop() {
    LOOPS.close();
    server.close();
  }

  @BeforeEach
  void createDatabase() {
    database = PostgresDatabase.createIn(server);
    options.putAll(Map.of("username", USER, "password", PASSWORD, "url", urlOf(database)));
    options.put("connection.pool.min-idle", "1");
  }

  @AfterEach
  void closeTables() {
    opened.forEach(StoredTable::close);
    opened.clear();
  }

  static Stream<Arguments> columns() {
    DataType text = DataType.VARCHAR;
    return Stream.of(
        column("int2", DataType.TINYINT, "-128", "127"),
        column("int8", DataType.BIGINT, "-9223372036854775808", "0"),
        column("int4", text, "-7"),
        column("int4", DataType.BOOLEAN, "0", "1"),
        column("bool", DataType.BOOLEAN, "t", "f"),
        column("float4", DataType.DOUBLE, "0.1", "NaN", "-Infinity", "-0"),
        column("float8", DataType.FLOAT, "0.1", "1e-320"),
        column("numeric", DataType.decimal(30, 2), "0.125", "-12345678901234567890.1", "1e-40"),
        column("numeric(9, 3)", text, "1.5", "0"),
        column("text", text, "", "é😀 ", "?"),
        column("varchar(9)", DataType.INTEGER, "007"),
        column("char(3)", text, "a"),
        column("uuid", text, "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"),
        column("bytea", DataType.VARBINARY, "", "\\x00ff"),
        column("date", DataType.DATE, "1969-12-31", "1582-10-10", "0044-03-15 BC", "12345-01-01"),
        column("time", DataType.TIME, "00:00", "23:59:59.999999"),
        column("timestamp", DataType.TIMESTAMP, "1969-12-31 23:59:59.9996", "0100-01-01 BC"),
        column("timestamptz", DataType.TIMESTAMP, "2024-03-10 02:30+05:45", "1800-01-01"),
        column("mood", text, "glad"),
        column("json", text, "{ \"b\": 1.0 }"),
        column("jsonb", DataType.array(DataType.BIGINT), "[1, null]", "null"),
        column("int4[]", DataType.array(DataType.BIGINT), "{}", "{1,NULL}", "[3:4]={5,6}"),
        column("float4[]", DataType.array(DataType.FLOAT), "{0.1,NaN}"),
        column("float8[]", DataType.array(DataType.FLOAT), "{0.1,-1e30}"),
        column("varchar[]", DataType.array(text), "{\"a,b\",NULL,\"NULL\",\"\"}"));
  }

  @ParameterizedTest
  @MethodSource("columns")
  void aLaneReadsWhatTheDriverDoes(String stored, DataType declared, List<String> values) {
    database.run("CREATE TYPE mood AS ENUM ('sad', 'glad')");
    StoredTable table = table("items", "int8", DataType.BIGINT, stored, declared);
    database.run("INSERT INTO items VALUES (1, NULL)");
    values.forEach(value -> database.run("INSERT INTO items VALUES (1, '" + value + "')"));

    assertThat(fromLane(table, 1L)).hasSize(values.size() + 1).isEqualTo(fromPool(table, 1L));
  }

  static Stream<Arguments> oddValues() {
    return Stream.of(
        column("int8", DataType.INTEGER, "4000000000"),
        column("numeric", DataType.DOUBLE, "NaN", "Infinity"),
        column("date", DataType.DATE, "infinity", "-infinity"),
        column("timestamp", DataType.TIMESTAMP, "infinity", "-infinity"),
        column("timestamptz", DataType.TIMESTAMP, "infinity", "-infinity"),
        column("time", DataType.TIME, "24:00"),
        column("jsonb", DataType.array(DataType.BIGINT), "{}"),
        column("int4[]", DataType.array(DataType.BIGINT), "{{1},{2}}"));
  }

  @ParameterizedTest
  @MethodSource("oddValues")
  void anOddValueHasTheDriversOutcome(String stored, DataType declared, List<String> values) {
    StoredTable table = table("items", "int8", DataType.BIGINT, stored, declared);
    for (String value : values) {
      database.run("TRUNCATE items; INSERT INTO items VALUES (1, '" + value + "')");
      assertThat(fromLane(table, 0L)).isEmpty();

      assertThat(outcome(table, each -> fromLoop(each, 1L).join().rows()))
          .as(value)
          .isEqualTo(outcome(table, each -> fromPool(each, 1L)));
    }
  }

  static Stream<Arguments> keys() {
    return Stream.of(
        Arguments.of("int2", DataType.BIGINT, "1", 1L, 65_537L),
        Arguments.of("numeric(9, 1)", DataType.BIGINT, "1", 1L, 2L),
        Arguments.of("text", DataType.VARCHAR, "a'?", "a'?", "A'?"),
        Arguments.of("char(2)", DataType.VARCHAR, "a", "a ", "a"),
        Arguments.of("date", DataType.DATE, "1970-01-02", 1, 2),
        Arguments.of("timestamptz", DataType.TIMESTAMP, "1970-01-01 02:00+02", 0L, 1L),
        Arguments.of(
            "uuid",
            DataType.VARCHAR,
            "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
            "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
            "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a12"));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void aLaneFindsAKeyAndNoOther(
      String stored, DataType declared, String text, Object key, Object other) {
    StoredTable table = table("Who? \"me\"", stored, declared, "text", DataType.VARCHAR);
    database.run("INSERT INTO \"Who? \"\"me\"\"\" VALUES ($$" + text + "$$, 'tea')");

    assertThat(fromLane(table, key)).containsExactly(row(key, "tea"));
    assertThat(fromLane(table, other)).isEmpty();
  }

  @Test
  void aKeyWithManyRowsGivesThemAll() {
    StoredTable table = titles("items");
    database.run("INSERT INTO items SELECT 2, n FROM generate_series(1, 500) n");
    fromLane(table, 1L);

    assertThat(fromLoop(table, 2L).join().rows()).hasSize(500).doesNotHaveDuplicates();
  }

  @Test
  void aLockedTableDoesNotHoldUpAnotherOnItsLane() throws Exception {
    StoredTable locked = titles("locked");
    StoredTable free = titles("free");
    fromLane(locked, 1L);
    fromLane(free, 1L);
    Properties login = new Properties();
    login.putAll(Map.of("user", USER, "password", PASSWORD));
    CompletableFuture<Answer> waiting;

    try (Connection holder = new org.postgresql.Driver().connect(urlOf(database), login)) {
      holder.setAutoCommit(false);
      holder.createStatement().execute("LOCK locked");
      waiting = fromLoop(locked, 1L);
      assertThat(fromLoop(free, 1L).join().rows()).containsExactly(row(1L, "tea"));
      assertThat(fromLane(free, 1L)).containsExactly(row(1L, "tea"));
      assertThat(waiting).isNotDone();
    }

    assertThat(waiting.join().rows()).containsExactly(row(1L, "tea"));
  }

  @Test
  void aLaneThatIsCutFailsNoReadAndComesBack() {
    StoredTable table = titles("items");
    fromLane(table, 1L);

    database.run("SELECT pg_terminate_backend(pid, 5000)" + LANES);

    assertThat(fromLoop(table, 1L).join().rows()).containsExactly(row(1L, "tea"));
    assertThat(fromLane(table, 1L)).containsExactly(row(1L, "tea"));
  }

  @Test
  void aFailureHasThePoolsWords() {
    StoredTable table = titles("items");
    fromLane(table, 1L);

    database.run("DROP TABLE items");

    assertThatThrownBy(() -> fromLoop(table, 1L).join())
        .hasCauseInstanceOf(SqlRecException.class)
        .hasMessageContaining("relation \"items\" does not exist");
  }

  @ParameterizedTest
  @CsvSource({"text, xml, '2'", "int8, numeric, 2.7", "text, bool, t"})
  void aColumnThatIsAlteredIsReadAsTheDriverDoes(String before, String after, String value) {
    StoredTable table = table("items", "int8", DataType.BIGINT, before, DataType.VARCHAR);
    database.run("INSERT INTO items VALUES (1, '1')");
    fromLane(table, 1L);

    database.run("ALTER TABLE items ALTER cell TYPE %s USING '%s'".formatted(after, value));

    // Enough for the lane to be tried again, with its statement prepared anew.
    for (int read = 0; read < 200; read++) {
      assertThat(fromLoop(table, 1L).join().rows()).isEqualTo(fromPool(table, 1L));
    }
  }

  @Test
  void aHugeCellIsLeftToThePool() {
    StoredTable table = titles("items");
    database.run("INSERT INTO items VALUES (2, repeat('x', 300000))");
    fromLane(table, 1L);

    assertThat(fromLoop(table, 2L).join().rows()).containsExactly(row(2L, "x".repeat(300_000)));
    assertThat(fromLoop(table, 2L).join().isFromLane()).isFalse();
  }

  @Test
  void aShardThatGoesDownUnderItsLaneIsNamed() throws Exception {
    try (Relay relay = new Relay(server.address())) {
      database.run("CREATE TABLE odd AS SELECT 1 id, 'cup' cell");
      options.remove("url");
      options.putAll(Map.of("shard.key", "id", "shard.algorithm", "mod"));
      options.put("shard.0.url", urlOf(database));
      options.put("shard.1.url", urlOf(database.through(relay)));
      options.put("shard.1.table-name", "odd");
      StoredTable table = titles("even");
      assertThat(fromLane(table, 1L)).containsExactly(row(1L, "cup"));

      relay.cut();

      assertThatThrownBy(() -> fromLoop(table, 1L).join()).hasMessageContaining("shard 1: ");
      assertThat(fromLane(table, 2L)).isEmpty();
    }
  }

  /** The server has no TLS, so each lane has first been refused it on another socket. */
  @Test
  void aLaneHoldsOneSocket() throws Exception {
    try (Relay relay = new Relay(server.address())) {
      options.put("url", urlOf(database.through(relay)));
      options.putAll(Map.of("connection.pool.size", "1", "connection.pool.lanes", "9"));
      fromLane(titles("items"), 1L);

      await().atMost(Duration.ofSeconds(30)).until(() -> relay.openConnections() == 2);
    }
  }

  @Test
  void aLaneLooksInTheSchemaThatTheUrlNames() {
    titles("items");
    database.run("CREATE SCHEMA shop; CREATE TABLE shop.items AS SELECT 1 id, 'cup' cell");
    options.put("url", urlOf(database) + "?currentSchema=shop");

    assertThat(fromLane(open("items", DataType.BIGINT, DataType.VARCHAR), 1L))
        .containsExactly(row(1L, "cup"));
  }

  @Test
  void theLastTableTakesItsLanesAlongThoughTheServerHangs() throws Exception {
    try (Relay relay = new Relay(server.address())) {
      options.put("url", urlOf(database.through(relay)));
      StoredTable table = titles("items");
      fromLane(table, 1L);
      relay.freeze();
      CompletableFuture<Answer> hanging = fromLoop(table, 1L);

      closeTables();

      eventually(() -> assertThat(hanging).isCompletedExceptionally());
      relay.mend();
      eventually(() -> assertThat(database.run("SELECT pid" + LANES)).isEmpty());
    }
  }

  @ParameterizedTest
  @CsvSource({"'', '', 8", "3, '', 0", "3, 2, 2", "'', 0, 0"})
  void aStatedPoolSizeLeavesNoLanesUnlessTheyAreAskedFor(String size, String lanes, int most) {
    options.putAll(Map.of("connection.pool.size", size, "connection.pool.lanes", lanes));
    options.values().removeIf(String::isEmpty);
    TableDefinition table = new TableDefinition("default", "t", DatabaseSuite.TITLES, 0, options);

    assertThat(PoolOptions.of(table, new TestContext(table, Map.of())).lanes()).isEqualTo(most);
  }

  private static Arguments column(String stored, DataType declared, String... values) {
    return Arguments.of(stored, declared, List.of(values));
  }

  private StoredTable titles(String name) {
    StoredTable table = table(name, "int8", DataType.BIGINT, "text", DataType.VARCHAR);
    database.run("INSERT INTO " + name + " VALUES (1, 'tea')");
    return table;
  }

  private StoredTable table(
      String name, String storedKey, DataType key, String storedCell, DataType cell) {
    database.run(
        "CREATE TABLE \"%s\" (id %s, cell %s)"
            .formatted(name.replace("\"", "\"\""), storedKey, storedCell));
    return open(name, key, cell);
  }

  private StoredTable open(String name, DataType key, DataType cell) {
    options.put("table-name", name);
    keyType = key;
    Schema schema = Schema.of(new Field("id", key), new Field("cell", cell));
    TableDefinition definition =
        new TableDefinition("default", "t", schema, 0, Map.copyOf(options));
    opened.add(CONNECTOR.open(definition, new TestContext(definition, Map.of())));
    return opened.getLast();
  }

  /** The pool must first have seen the statement, and the lane must have connected. */
  private List<List<Object>> fromLane(StoredTable table, Object key) {
    return await()
        .pollInterval(Duration.ofNanos(1))
        .atMost(Duration.ofMinutes(1))
        .until(() -> fromLoop(table, key).join(), Answer::isFromLane)
        .rows();
  }

  private CompletableFuture<Answer> fromLoop(StoredTable table, Object key) {
    return CompletableFuture.supplyAsync(
            () -> {
              // Or an answer that the pool had already given would be taken on the loop too.
              boolean[] isAsking = {true};
              CompletableFuture<Answer> answer =
                  ((KeyLookup) table)
                      .lookup(keyOf(key))
                      .thenApply(
                          found ->
                              new Answer(
                                  Rows.of(found.rows()), loop.inEventLoop() && !isAsking[0]));
              isAsking[0] = false;
              return answer;
            },
            loop)
        .thenCompose(answer -> answer);
  }

  private List<List<Object>> fromPool(StoredTable table, Object key) {
    return Rows.of(((KeyLookup) table).lookup(keyOf(key)).join().rows());
  }

  private Column keyOf(Object key) {
    return Rows.table(Schema.of(new Field("id", keyType)), List.of(row(key))).column(0);
  }

  private static Object outcome(StoredTable table, Function<StoredTable, Object> read) {
    List<Object> rows = new ArrayList<>();
    Throwable failure = catchThrowable(() -> rows.add(read.apply(table)));
    return failure == null ? rows : SqlRecException.from(failure).getMessage();
  }

  private static String urlOf(PostgresDatabase database) {
    return "jdbc:postgresql://" + database.address() + "/" + database.name();
  }

  private static void eventually(ThrowingRunnable assertion) {
    await().atMost(Duration.ofMinutes(1)).untilAsserted(assertion);
  }
}
