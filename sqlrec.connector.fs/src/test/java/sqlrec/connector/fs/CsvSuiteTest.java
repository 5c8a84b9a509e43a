package sqlrec.connector.fs;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;
import sqlrec.codec.json.Json;
import sqlrec.testkit.Capability;
import sqlrec.testkit.ConnectorSuite;

class CsvSuiteTest extends ConnectorSuite {
  @Override
  protected Class<? extends Connector> connectorClass() {
    return FileSystemConnector.class;
  }

  @Override
  protected Set<Capability> lacks() {
    return Set.of(Capability.FILTER, Capability.SERVER);
  }

  /** An empty field is NULL, and a field is text. */
  @Override
  protected boolean holds(DataType type, Object value) {
    return !value.equals("") && !(value instanceof ByteBuffer bytes && bytes.remaining() > 1);
  }

  @Override
  protected Map<String, String> createInStore(TableDefinition table) throws IOException {
    fill(table, Table.empty(table.schema()));
    return Map.of("path", file(table).toString());
  }

  @Override
  protected void fill(TableDefinition table, Table rows) throws IOException {
    try (CsvWriter out = CsvWriter.builder().build(file(table))) {
      out.writeRecord(table.schema().names());
      for (int row = 0; row < rows.rowCount(); row++) {
        List<String> fields = new ArrayList<>();
        for (Object cell : rows.row(row)) {
          DataType type = table.schema().type(fields.size());
          fields.add(
              cell == null
                  ? ""
                  : type.parts().isEmpty() ? Values.text(cell, type) : Json.text(cell, type));
        }
        out.writeRecord(fields);
      }
    }
  }

  private Path file(TableDefinition table) {
    return folder.resolve(table.name() + ".csv");
  }
}
