package sqlrec.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.testkit.Rows.row;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.hsqldb.HsqlException;
import org.hsqldb.server.Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.testkit.Rows;
import sqlrec.testkit.TestContext;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** A database whose driver does not come with the connector. */
@Tag("heavy")
class HsqldbTest extends DatabaseSuite {
  private static TestServer server;

  @BeforeAll
  static void start() throws Exception {
    // As the engine does on installing the jar, so that its stack trace holds no connector.
    assertThat(HsqlException.noDataCondition).isNotNull();
    server =
        Servers.hsqldb(
            Path.of(Server.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Override
  String url() {
    return urlAt(server.port());
  }

  @Override
  String urlAt(int port) {
    return "jdbc:hsqldb:hsql://127.0.0.1:" + port + "/shop";
  }

  @Override
  String columnType(DataType type) {
    return switch (type.kind()) {
      case FLOAT -> "DOUBLE";
      case VARCHAR -> "VARCHAR(99) COLLATE SQL_TEXT_UCC";
      case VARBINARY -> "VARBINARY(99)";
      case TIME -> "TIME(3)";
      case ARRAY -> columnType(type.element()).split(" ")[0] + " ARRAY";
      case MAP, ROW -> "VARCHAR(999)";
      default -> type.toString();
    };
  }

  /** Its driver moves a day from before the Gregorian calendar. */
  @Override
  protected boolean holds(DataType type, Object value) {
    return !type.equals(DataType.DATE) || (Integer) value > LocalDate.of(1583, 1, 1).toEpochDay();
  }

  @Test
  void aTableOfNothingButItsKeyTakesAKeyTwice() throws Exception {
    Schema schema = Schema.of(ID);
    TableDefinition table = define(schema, 0);

    fill(table, Rows.table(schema, List.of(row(1))));
    fill(table, Rows.table(schema, List.of(row(1), row(2), row(2))));

    assertThat(contents(table)).containsExactly(row(1L), row(2L));
  }

  @Test
  void nothingAfterTheHostIsShown() {
    Map<String, String> options = Map.of("url", url() + ",KEY=secret", "table-name", "t");
    TableDefinition table = new TableDefinition("default", "t", TITLES, 0, options);

    assertThat(PoolOptions.of(table, new TestContext(table, Map.of())))
        .hasToString("jdbc:hsqldb:hsql://" + server.address());
  }
}
