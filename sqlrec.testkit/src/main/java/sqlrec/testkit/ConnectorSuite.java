package sqlrec.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sqlrec.testkit.Capability.FILTER;
import static sqlrec.testkit.Capability.INSERT;
import static sqlrec.testkit.Capability.KEYLESS;
import static sqlrec.testkit.Capability.KEYLESS_CHANGES;
import static sqlrec.testkit.Capability.LOOKUP;
import static sqlrec.testkit.Capability.SCAN;
import static sqlrec.testkit.Capability.SERVER;
import static sqlrec.testkit.Capability.UPDATE_AND_DELETE;
import static sqlrec.testkit.Capability.UPSERT;
import static sqlrec.testkit.Rows.passing;
import static sqlrec.testkit.Rows.row;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.FilteredScan;
import sqlrec.api.connector.KeyLookup;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.connector.Writable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.testkit.server.Relay;
import sqlrec.testkit.server.Servers;

/**
 * The tests that every connector must pass, against its real store. Extend it in a JUnit test
 * class. Random tests are seeded; the system property {@code sqlrec.seed} picks another seed.
 */
@Timeout(120)
public abstract class ConnectorSuite extends ConnectorFixture {
  /** The key is not first, so that no connector can assume it is. */
  private static final Schema ITEMS =
      Schema.of(new Field("title", DataType.VARCHAR), new Field("id", DataType.BIGINT));

  private static final int ID = 1;
  private static final int MANY_ROWS = 5000;

  /** More than a statement's 65,535 bound parameters. */
  private static final int MANY_KEYS = 70_000;

  private final Random random = new Random(Long.getLong("sqlrec.seed", 1));

  @Test
  void aTableHasTheCapabilitiesThatItDoesNotOptOutOf() throws Exception {
    StoredTable table = open(define(ITEMS, ID));

    assertEquals(has(LOOKUP), table instanceof KeyLookup, "LOOKUP");
    assertEquals(has(FILTER), table instanceof FilteredScan, "FILTER");
    assertEquals(has(INSERT), table instanceof Writable, "INSERT");
  }

  @Test
  void theConnectorDeclaresTheOptionsThatItTakes() throws Exception {
    Set<String> names = connector().optionNames();
    for (String option : define(ITEMS, ID).options().keySet()) {
      assertTrue(
          names.stream()
              .anyMatch(
                  name ->
                      name.endsWith("*")
                          ? option.startsWith(name.substring(0, name.length() - 1))
                          : option.equals(name)),
          option + " is not among " + names);
    }
  }

  @Test
  void aNewTableIsEmpty() throws Exception {
    assertEquals(List.of(), contents(define(ITEMS, ID)));
  }

  @Test
  void everyValueAndNullComesBackExactly() throws Exception {
    Table rows = samples();

    Rows.assertSame(Rows.of(rows), contents(filled(rows, 0)), "stored rows");
  }

  @Test
  void whatIsStoredDoesNotDependOnTheLocaleOrTheTimeZone() throws Exception {
    Table rows = samples();
    TableDefinition definition = define(rows.schema(), 0);
    Locale usualLocale = Locale.getDefault();
    TimeZone usualZone = TimeZone.getDefault();
    try {
      // It has a decimal comma, and a dotless i.
      Locale.setDefault(Locale.forLanguageTag("tr-TR"));
      TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
      fill(definition, rows);
    } finally {
      Locale.setDefault(usualLocale);
      TimeZone.setDefault(usualZone);
    }

    Rows.assertSame(Rows.of(rows), contents(definition), "stored rows");
  }

  @Test
  void aLookupAnswersInTheOrderOfItsKeys() throws Exception {
    needs(LOOKUP);
    long large = (1L << 53) + 1;
    Table rows = items(List.of(row("a", -1), row("b", large), row(null, large - 1)));

    assertEquals(
        List.of(List.of(row("b", large)), List.of(), List.of(row("a", -1L))),
        Rows.lookup(open(filled(rows, ID)), DataType.BIGINT, List.of(large, 7, -1)));
  }

  @Test
  void aTextKeyFindsOnlyExactlyItself() throws Exception {
    needs(LOOKUP);
    List<List<@Nullable Object>> rows =
        Samples.TEXT_KEYS.stream().map(key -> row(key, 1L)).toList();
    StoredTable table = open(filled(items(rows), 0));

    assertEquals(
        rows.stream().map(List::of).toList(),
        Rows.lookup(table, DataType.VARCHAR, Samples.TEXT_KEYS));
    List<String> others = List.of("A", "a ", "%", "*", "", "' OR '1'='1", "a\0");
    assertEquals(
        Collections.nCopies(others.size(), List.of()),
        Rows.lookup(table, DataType.VARCHAR, others));
  }

  @Test
  void largeBatchesPassTheLimitsOfTheStore() throws Exception {
    Table rows = numbered(MANY_ROWS);
    TableDefinition definition = filled(rows, ID);
    List<Object> keys = IntStream.range(0, MANY_KEYS).<Object>mapToObj(key -> (long) key).toList();

    Rows.assertSame(Rows.of(rows), contents(definition), "stored rows");
    if (has(LOOKUP)) {
      Rows.assertSame(Rows.of(rows), lookUp(open(definition), keys), "rows by key");
    }
    if (has(FILTER)) {
      Rows.assertSame(
          Rows.of(rows), Rows.scan(open(definition), new Filter.In(ID, keys)), "filtered rows");
    }
  }

  @Test
  void aScanEndsWithItsConsumersExceptionAndTheTableGoesOn() throws Exception {
    needs(SCAN);
    StoredTable table = open(filled(numbered(3), ID));
    RuntimeException enough = new RuntimeException("enough");
    Consumer<Table> stop =
        _ -> {
          throw enough;
        };

    // More often than a pool has connections to lose.
    for (int i = 0; i < 15; i++) {
      assertSame(enough, assertThrows(RuntimeException.class, () -> table.scan(stop)));
    }
    assertEquals(3, Rows.scan(table).size());
  }

  /** Keys are pushed down as lookups, and other conditions as filters. */
  @Test
  void pushDownOnAndOffGiveTheSameRows() throws Exception {
    needs(SCAN);
    Table rows = samples();
    StoredTable table = open(filled(rows, 0));
    List<List<@Nullable Object>> all = Rows.scan(table);

    for (int i = 0; has(LOOKUP) && i < 30; i++) {
      List<Object> keys =
          random.longs(20, -5, rows.rowCount() + 5).distinct().<Object>mapToObj(k -> k).toList();
      Filter filter = new Filter.In(0, keys);
      Rows.assertSame(passing(filter, all), lookUp(table, keys), filter.toString());
    }
    for (int i = 0; has(FILTER) && i < 600; i++) {
      Filter filter = Filters.random(rows.schema(), random, 2);
      Rows.assertSame(
          passing(filter, all), passing(filter, Rows.scan(table, filter)), filter.toString());
    }
  }

  @Test
  void aFilterLeavesRowsOut() throws Exception {
    needs(FILTER);
    Filter filter = new Filter.Comparison(ID, Filter.Relation.LESS, 1L);

    assertEquals(Rows.of(numbered(1)), Rows.scan(open(filled(numbered(9), ID)), filter));
  }

  @Test
  void anInsertReplacesTheWholeRowThatHasItsKey() throws Exception {
    needs(INSERT, UPSERT);
    TableDefinition definition = filled(numbered(2), ID);

    writable(definition).insert(items(List.of(row(null, 0), row("x", 5), row("y", 5)))).join();

    Rows.assertSame(
        List.of(row(null, 0L), row("item 1", 1L), row("y", 5L)), contents(definition), "rows");
  }

  @Test
  void randomWritesLeaveWhatAListOfRowsWould() throws Exception {
    needs(INSERT, UPSERT, UPDATE_AND_DELETE);
    compareRandomWrites(define(ITEMS, ID));
  }

  @Test
  void aTableWithNoKeyKeepsEqualRows() throws Exception {
    needs(KEYLESS);
    Table rows = items(List.of(row("a", 1), row("a", 1), row("b", null)));

    Rows.assertSame(Rows.of(rows), contents(filled(rows, -1)), "stored rows");
  }

  @Test
  void rowsWithNoKeyAreChangedByTheirValues() throws Exception {
    needs(INSERT, UPDATE_AND_DELETE, KEYLESS, KEYLESS_CHANGES);
    compareRandomWrites(define(ITEMS, -1));
  }

  @Test
  void aServerThatIsDownFailsEachUseWithoutShowingThePassword() throws Exception {
    needs(SERVER);
    String password = "hunter2secret";
    // Bound and not listening, so that the port is ours and refuses.
    try (Socket port = new Socket()) {
      port.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));
      StoredTable table =
          open(
              new TableDefinition(
                  "default", "down", ITEMS, ID, optionsForServerAt(port.getLocalPort(), password)));
      if (has(SCAN)) {
        assertStoreFails(() -> Rows.scan(table), password);
      }
      if (has(LOOKUP)) {
        assertStoreFails(() -> lookUp(table, List.of(1L)), password);
      }
      if (has(INSERT)) {
        assertStoreFails(() -> ((Writable) table).insert(numbered(1)).join(), password);
      }
    }
  }

  @Test
  void aSwapUnderLoadLosesNothingAndTheOldVersionsUnload() throws Exception {
    TableDefinition definition = has(INSERT) ? define(ITEMS, ID) : filled(numbered(100), ID);
    closeTables();
    int requests;
    try (SwapUnderLoad swap = new SwapUnderLoad(this, definition)) {
      requests = swap.run(this::writeAndRead);
      swap.assertEveryVersionUnloads();
    }
    Rows.assertSame(
        Rows.of(numbered(has(INSERT) ? requests : 100)), contents(definition), "stored rows");
  }

  /**
   * For a connector's own test: a table fails while its server cannot be reached, and then works
   * again with no help.
   *
   * @param address the server's host and port, as the options spell them
   * @param shortenWaits gives the options with any long wait cut
   */
  protected final void assertRecovers(
      String address, UnaryOperator<Map<String, String>> shortenWaits) throws Exception {
    TableDefinition direct = filled(numbered(1), ID);
    try (Relay relay = new Relay(address)) {
      Map<String, String> options = new HashMap<>(direct.options());
      options.replaceAll((_, value) -> value.replace(address, "127.0.0.1:" + relay.port()));
      StoredTable table =
          open(
              new TableDefinition(
                  "default", direct.name(), ITEMS, ID, shortenWaits.apply(options)));
      // The first outage is before the first use.
      for (int outage = 0; outage < 2; outage++) {
        relay.cut();
        assertStoreFails(() -> lookUp(table, List.of(0L)), Servers.PASSWORD);
        relay.mend();
        Eventually.passes(() -> assertEquals(Rows.of(numbered(1)), lookUp(table, List.of(0L))));
      }
      closeTables();
    }
  }

  private void writeAndRead(StoredTable table, int id) {
    List<@Nullable Object> row = row("item " + id, (long) id);
    if (has(INSERT)) {
      ((Writable) table).insert(items(List.of(row))).join();
    }
    if (has(LOOKUP)) {
      assertEquals(List.of(row), lookUp(table, List.of(id)));
    }
    if (has(SCAN)) {
      assertTrue(Rows.scan(table).contains(row), "a scan misses " + row);
    }
  }

  /** Updates shift keys, so that one row moves onto the key that another leaves. */
  private void compareRandomWrites(TableDefinition definition) throws Exception {
    ReferenceTable expected = new ReferenceTable(definition);
    List<Writable> both = List.of(expected, writable(definition));
    for (int step = 0; step < 40; step++) {
      List<List<@Nullable Object>> some =
          Rows.of(expected.all()).stream().filter(_ -> random.nextInt(3) == 0).toList();
      int action = some.isEmpty() ? 0 : random.nextInt(4);
      int shift = random.nextInt(-1, 2);
      Table before = items(some);
      Table after =
          items(
              action == 0
                  ? random.ints(5, 0, 10).mapToObj(id -> row(title(), id)).toList()
                  : some.stream()
                      .map(row -> row(title(), (Long) Objects.requireNonNull(row.get(ID)) + shift))
                      .toList());
      for (Writable table : both) {
        (action == 0
                ? table.insert(after)
                : action == 1 ? table.delete(before) : table.update(before, after))
            .join();
      }
      Rows.assertSame(Rows.of(expected.all()), contents(definition), "after step " + step);
    }
  }

  private @Nullable String title() {
    return random.nextInt(3) == 0 ? null : Samples.pick(List.of("a", "A"), random);
  }

  /** A key, then a column of each type that holds each of its samples, and NULLs. */
  private Table samples() {
    List<DataType> types = Samples.TYPES.stream().filter(this::holds).toList();
    Schema schema = Schema.of(new Field("id", DataType.BIGINT));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    IntStream.range(0, 60).forEach(id -> rows.add(new ArrayList<>(row(id))));
    for (DataType type : types) {
      schema = schema.with(new Field("c" + schema.size(), type));
      List<@Nullable Object> cells = new ArrayList<>();
      while (cells.size() < rows.size()) {
        cells.add(null);
        Samples.of(type).stream().filter(value -> holds(type, value)).forEach(cells::add);
      }
      Collections.shuffle(cells.subList(0, rows.size()), random);
      IntStream.range(0, rows.size()).forEach(row -> rows.get(row).add(cells.get(row)));
    }
    return Rows.table(schema, rows);
  }

  private TableDefinition filled(Table rows, int keyColumn) throws Exception {
    TableDefinition definition = define(rows.schema(), keyColumn);
    fill(definition, rows);
    return definition;
  }

  private Writable writable(TableDefinition definition) throws Exception {
    return (Writable) open(definition);
  }

  private static void assertStoreFails(Executable use, String password) {
    RuntimeException failure = assertThrows(RuntimeException.class, use);
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertEquals(ErrorCode.STORE, SqlRecException.from(failure).code(), trace.toString());
    assertFalse(trace.toString().contains(password), trace.toString());
  }

  private static Table items(List<List<@Nullable Object>> rows) {
    return Rows.table(ITEMS, rows);
  }

  private static Table numbered(int count) {
    return items(IntStream.range(0, count).mapToObj(id -> row("item " + id, id)).toList());
  }

  private static List<List<@Nullable Object>> lookUp(StoredTable table, List<?> keys) {
    return Rows.lookup(table, DataType.BIGINT, keys).stream().flatMap(List::stream).toList();
  }
}
