package sqlrec.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.h2.jdbc.JdbcConnection;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.testkit.EventLogChecks;
import sqlrec.testkit.Rows;
import sqlrec.testkit.TestContext;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

class JdbcEventsTest {
  @Test
  void anEventLogLivesInH2() {
    check("jdbc:h2:mem:events");
  }

  @Test
  @Tag("heavy")
  void anEventLogLivesInPostgres() {
    try (TestServer server = Servers.postgres()) {
      check("jdbc:postgresql://" + server.address() + "/postgres");
    }
  }

  @Test
  @Tag("heavy")
  void anEventLogLivesInMariaDb() {
    try (TestServer server = Servers.mariadb()) {
      check("jdbc:mysql://" + server.address() + "/" + Servers.USER);
    }
  }

  @Test
  void aTableOfAnotherKindIsLeftAlone() throws SQLException {
    String url = "jdbc:h2:mem:taken";
    try (Connection connection =
            new JdbcConnection(url, null, Servers.USER, Servers.PASSWORD, false);
        Statement statement = connection.createStatement();
        StoredTable table = open(url)) {
      statement.execute("CREATE TABLE clicks (k VARCHAR, ts BIGINT)");
      assertThatThrownBy(() -> Rows.scan(table))
          .hasMessageContaining("`clicks` exists, and is no event log");
    }
  }

  private static void check(String url) {
    try (StoredTable one = open(url);
        StoredTable other = open(url)) {
      EventLogChecks.run(one, other);
    }
  }

  private static StoredTable open(String url) {
    Map<String, String> options =
        Map.of(
            "url",
            url,
            "table-name",
            "clicks",
            "username",
            Servers.USER,
            "password",
            Servers.PASSWORD);
    TableDefinition table =
        EventLogChecks.indexed(
            new TableDefinition("default", "clicks", EventLogChecks.COLUMNS, -1, options));
    return new JdbcConnector().open(table, new TestContext(table, Map.of()));
  }
}
