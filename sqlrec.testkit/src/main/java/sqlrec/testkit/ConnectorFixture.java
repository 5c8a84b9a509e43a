package sqlrec.testkit;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.api.Settings;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.connector.Writable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/** What {@link ConnectorSuite} must be told of a connector, and how tests open its tables. */
@SuppressWarnings("NullAway.Init") // JUnit sets the folder.
public abstract class ConnectorFixture {
  /** Empty for each test. It is also {@code SQLREC_DATA_DIR}. */
  @TempDir protected Path folder;

  private final Map<String, TestContext> contexts = new HashMap<>();
  private final List<StoredTable> opened = new ArrayList<>();
  private @Nullable Connector connector;

  protected abstract Class<? extends Connector> connectorClass();

  /**
   * Makes an empty place in the store, and gives the {@code WITH} options that lead to it.
   *
   * @param table has no options yet, and a name in lower case that no other table has had
   */
  protected abstract Map<String, String> createInStore(TableDefinition table) throws Exception;

  /** What the connector opts out of. Those tests are reported as skipped. */
  protected Set<Capability> lacks() {
    return Set.of();
  }

  /** Whether the store can hold a column of this type. */
  protected boolean holds(DataType type) {
    return true;
  }

  /** Whether the store can hold this value. A CSV file, say, has no empty string. */
  protected boolean holds(DataType type, Object value) {
    return true;
  }

  /**
   * For {@link Capability#SERVER}: options for a server at this port of 127.0.0.1, with this
   * password. They should shorten any long wait.
   */
  protected Map<String, String> optionsForServerAt(int port, String password) {
    throw new AssertionError("override optionsForServerAt, or opt out of SERVER");
  }

  /** Puts rows in a new table's store. A connector that cannot insert uses the store's client. */
  protected void fill(TableDefinition table, Table rows) throws Exception {
    ((Writable) open(table)).insert(rows).join();
  }

  /** All rows in the store. A connector that cannot scan uses the store's client. */
  protected List<List<@Nullable Object>> contents(TableDefinition table) throws Exception {
    return Rows.scan(open(table));
  }

  /** Override it if the constructor takes services. The class may be another loader's copy. */
  protected Connector create(Class<? extends Connector> type) throws Exception {
    return type.getConstructor().newInstance();
  }

  /** The packages that the bundle imports. All others are private to each of its versions. */
  protected List<String> importedPackages() {
    return List.of("sqlrec.api", "org.slf4j");
  }

  /**
   * Does for the imported packages what their bundles do when one that uses them is uninstalled.
   */
  protected void afterUninstall() {}

  /** Defines a new, empty table. {@code keyColumn} is -1 for no key. */
  protected final TableDefinition define(Schema schema, int keyColumn) throws Exception {
    String name = "t" + UUID.randomUUID().toString().replace("-", "");
    Map<String, String> options =
        createInStore(new TableDefinition("default", name, schema, keyColumn, Map.of()));
    return new TableDefinition("default", name, schema, keyColumn, options);
  }

  /** Opens a table, which is closed after the test. */
  protected final StoredTable open(TableDefinition table) throws Exception {
    StoredTable stored = connector().open(table, contextOf(table));
    opened.add(stored);
    return stored;
  }

  @AfterEach
  protected final void closeTables() {
    opened.forEach(StoredTable::close);
    opened.clear();
  }

  final Connector connector() throws Exception {
    if (connector == null) {
      connector = create(connectorClass());
    }
    return connector;
  }

  final TestContext contextOf(TableDefinition table) {
    return contexts.computeIfAbsent(
        table.name(),
        _ -> new TestContext(table, Map.of(Settings.DATA_DIR.name(), folder.toString())));
  }

  final boolean has(Capability capability) {
    return !lacks().contains(capability);
  }

  final void needs(Capability... capabilities) {
    for (Capability capability : capabilities) {
      assumeTrue(has(capability), "the connector opts out of " + capability);
    }
  }
}
