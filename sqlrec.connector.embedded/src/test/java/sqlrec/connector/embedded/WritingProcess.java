package sqlrec.connector.embedded;

import static sqlrec.testkit.Rows.row;

import java.util.List;
import java.util.Map;
import sqlrec.api.connector.Writable;
import sqlrec.testkit.Rows;
import sqlrec.testkit.TestContext;

/** Inserts pairs of rows until it is killed, and prints each id once it is acknowledged. */
final class WritingProcess {
  private WritingProcess() {}

  static void main(String[] arguments) {
    var definition = EmbeddedConnectorTest.table("killed", EmbeddedConnectorTest.ITEMS, 0);
    TestContext context = new TestContext(definition, Map.of("SQLREC_DATA_DIR", arguments[0]));
    Writable table = (Writable) new EmbeddedConnector().open(definition, context);
    for (long id = Long.parseLong(arguments[1]); ; id++) {
      table.insert(Rows.table(definition.schema(), List.of(row(id, "a"), row(-id, "b")))).join();
      System.out.println(id);
    }
  }
}
