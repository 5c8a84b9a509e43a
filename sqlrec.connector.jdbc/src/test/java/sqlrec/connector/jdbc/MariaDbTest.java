package sqlrec.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.testkit.Rows.row;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.testkit.Rows;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

@Tag("heavy")
class MariaDbTest extends DatabaseSuite {
  private static TestServer server;

  @BeforeAll
  static void start() {
    server = Servers.mariadb();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Override
  String url() {
    return "jdbc:mysql://" + server.address() + "/" + Servers.USER;
  }

  @Override
  String urlAt(int port) {
    return "jdbc:mariadb://127.0.0.1:" + port + "/" + Servers.USER;
  }

  @Override
  String columnType(DataType type) {
    return switch (type.kind()) {
      case VARCHAR -> "VARCHAR(100) COLLATE utf8mb4_general_ci";
      case VARBINARY -> "BLOB";
      case TIME -> "TIME(3)";
      case TIMESTAMP -> "DATETIME(6)";
      case ARRAY, MAP, ROW -> "JSON";
      default -> type.toString();
    };
  }

  @Test
  void anAbandonedScanDoesNotReadOnToTheEnd() throws Exception {
    bare("CREATE VIEW endless AS SELECT seq AS id FROM seq_1_to_1000000000000");
    StoredTable table =
        open(new TableDefinition("default", "e", Schema.of(ID), 0, options("endless")));

    assertThatThrownBy(
            () ->
                table.scan(
                    _ -> {
                      throw new IllegalStateException("enough");
                    }))
        .hasMessage("enough");
  }

  @Test
  void textThatALatinColumnCannotHoldMatchesNothing() throws Exception {
    Schema schema = Schema.of(new Field("word", DataType.VARCHAR));
    StoredTable table =
        existing(schema, "word VARCHAR(9) COLLATE latin1_german1_ci PRIMARY KEY", "('é'), ('?')");

    assertThat(Rows.lookup(table, DataType.VARCHAR, List.of("😀", "é")))
        .containsExactly(List.of(), List.of(row("é")));
    assertThat(Rows.scan(table, new Filter.Comparison(0, Filter.Relation.LESS, "茶"))).hasSize(2);
  }

  @Test
  void aZeroDateIsNullAndAnUnsignedNumberIsExact() throws Exception {
    Schema schema = Schema.of(new Field("big", DataType.VARCHAR), new Field("day", DataType.DATE));
    StoredTable table =
        existing(schema, "big BIGINT UNSIGNED, day DATE", "(18446744073709551615, '0000-00-00')");

    assertThat(Rows.scan(table, new Filter.IsNull(1)))
        .containsExactly(row("18446744073709551615", null));
  }
}
