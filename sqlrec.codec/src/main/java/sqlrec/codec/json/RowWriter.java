package sqlrec.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Column;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;

/**
 * Writes rows of one schema as compact JSON objects, keys in column order and NULLs left out. A
 * value that JSON cannot hold is an error that names its column. Make one per schema and keep it.
 * Safe for any thread.
 */
public final class RowWriter {
  private final Schema schema;
  private final SerializedString[] keys;

  public RowWriter(Schema schema) {
    this.schema = schema;
    this.keys = schema.names().stream().map(SerializedString::new).toArray(SerializedString[]::new);
  }

  public Schema schema() {
    return schema;
  }

  /** Writes all rows as one array. */
  public void writeArray(JsonGenerator out, Table table) throws IOException {
    out.writeStartArray();
    for (int row = 0; row < table.rowCount(); row++) {
      writeRow(out, table, row);
    }
    out.writeEndArray();
  }

  /** Makes one document of each row. */
  public Documents writeEach(Table table) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int[] ends = new int[table.rowCount()];
    try (JsonGenerator out = Json.generator(bytes)) {
      for (int row = 0; row < ends.length; row++) {
        writeRow(out, table, row);
        ends[row] = bytes.size() + out.getOutputBuffered();
        out.writeRaw('\n');
      }
    } catch (IOException e) {
      throw Json.unwritable(e);
    }
    bytes.writeBytes(new byte[Documents.SLACK]);
    return new Documents(bytes.toByteArray(), ends);
  }

  public void writeRow(JsonGenerator out, Table table, int row) throws IOException {
    out.writeStartObject();
    for (int index = 0; index < keys.length; index++) {
      Column column = table.column(index);
      if (!column.isNull(row)) {
        out.writeFieldName(keys[index]);
        try {
          writeCell(out, column, row);
        } catch (SqlRecException e) {
          throw e.within("column `" + schema.name(index) + "`");
        }
      }
    }
    out.writeEndObject();
  }

  private static void writeCell(JsonGenerator out, Column column, int row) throws IOException {
    switch (column.type().kind()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP ->
          out.writeNumber(column.getLong(row));
      case FLOAT -> out.writeNumber((float) CellWriter.finite(column.getDouble(row)));
      case DOUBLE -> out.writeNumber(CellWriter.finite(column.getDouble(row)));
      case VARCHAR -> out.writeString((String) column.getObject(row));
      default -> CellWriter.write(out, column.get(row), column.type());
    }
  }
}
