package sqlrec.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.testkit.Rows.row;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.connector.Writable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.testkit.Rows;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

@Tag("heavy")
class PostgresTest extends DatabaseSuite {
  private static TestServer server;

  @BeforeAll
  static void start() {
    server = Servers.postgres();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Override
  String url() {
    return "jdbc:postgresql://" + server.address() + "/postgres";
  }

  @Override
  String urlAt(int port) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
  }

  @Override
  String columnType(DataType type) {
    return switch (type.kind()) {
      case TINYINT -> "SMALLINT";
      case FLOAT -> "REAL";
      case DOUBLE -> "FLOAT8";
      case VARCHAR -> "TEXT COLLATE \"en-x-icu\"";
      case VARBINARY -> "BYTEA";
      case ARRAY -> columnType(type.element()).split(" ")[0] + "[]";
      case MAP, ROW -> "JSONB";
      default -> type.toString();
    };
  }

  @Test
  void zonedTimesEnumsPaddedTextAndArraysAreReadWrittenAndFiltered() throws Exception {
    bare("CREATE TYPE mood AS ENUM ('sad', 'glad')");
    Schema schema =
        Schema.of(
            ID,
            new Field("seen", DataType.TIMESTAMP),
            new Field("mood", DataType.VARCHAR),
            new Field("code", DataType.VARCHAR),
            new Field("tags", DataType.array(DataType.BIGINT)),
            new Field("times", DataType.array(DataType.TIMESTAMP)));
    StoredTable table =
        existing(
            schema,
            "id INT PRIMARY KEY, seen TIMESTAMPTZ, mood mood, code CHAR(2), tags INT[], times TIMESTAMPTZ[]",
            "(1, '1970-01-01 02:00+02', 'sad', 'a', '{1}', '{1970-01-01 02:00+02}')");
    Table second = Rows.table(schema, List.of(row(2, 5, "glad", "bb", List.of(2), List.of(5))));
    ((Writable) table).insert(second).join();
    List<Object> first = row(1L, 0L, "sad", "a ", List.of(1L), List.of(0L));

    assertThat(Rows.scan(table)).containsExactly(first, Rows.of(second).getFirst());
    assertThat(Rows.scan(table, new Filter.Contains(4, 1L))).containsExactly(first);
    assertThat(Rows.scan(table, new Filter.Comparison(1, Filter.Relation.EQUAL, 0L)))
        .containsExactly(first);
    assertThat(Rows.scan(table, new Filter.Comparison(2, Filter.Relation.GREATER, "m")))
        .contains(first);
    assertThat(Rows.scan(table, new Filter.Comparison(3, Filter.Relation.NOT_EQUAL, "a")))
        .contains(first);
  }

  @Test
  void aScanThatWasShortSoFarGivesAllRowsOnceThereAreMany() throws Exception {
    TableDefinition definition = define(TITLES, -1);
    StoredTable table = open(definition);
    String grow = "INSERT INTO " + definition.name() + " SELECT n, 'a' FROM generate_series(%s) n";

    bare(grow.formatted("1, 3"));
    assertThat(Rows.scan(table)).hasSize(3);
    assertThat(Rows.scan(table)).hasSize(3);
    bare(grow.formatted("4, 4500"));
    assertThat(Rows.scan(table)).hasSize(4500).doesNotHaveDuplicates();
  }

  @Test
  void aWriteThatLosesADeadlockRunsAgain() throws Exception {
    TableDefinition table = define(TITLES, -1);
    bare(
        """
        CREATE SEQUENCE attempts;
        CREATE FUNCTION deadlock_once() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          IF nextval('attempts') = 2 THEN RAISE deadlock_detected; END IF;
          RETURN NEW;
        END $$;
        CREATE TRIGGER once BEFORE INSERT ON %s FOR EACH ROW EXECUTE FUNCTION deadlock_once()"""
            .formatted(table.name()));

    fill(table, titles(row(1, "a"), row(2, "b")));

    assertThat(contents(table)).containsExactly(row(1L, "a"), row(2L, "b"));
    assertThat(bare("SELECT last_value FROM attempts")).containsExactly("4");
  }

  @Test
  void aTableRecoversByItselfWhenItsConnectionsAreCut() throws Exception {
    StoredTable table = existing(TITLES, "id INT, title TEXT", "(1, 'a')");
    Rows.scan(table);
    bare(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()");

    // Each dead connection may fail one use, and the pool has ten.
    for (int failures = 0; ; failures++) {
      try {
        assertThat(Rows.scan(table)).containsExactly(row(1L, "a"));
        return;
      } catch (SqlRecException e) {
        assertThat(failures).isLessThan(10);
      }
    }
  }
}
