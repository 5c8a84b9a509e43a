package sqlrec.connector.fs;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import sqlrec.api.Settings;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;
import sqlrec.codec.json.Json;
import sqlrec.codec.json.RowWriter;

/** The formats, as tests write them. */
enum SavedAs {
  CSV,
  JSON,
  JSON_LINES,
  PARQUET;

  String option() {
    return this == JSON_LINES ? "json" : name().toLowerCase(Locale.ROOT);
  }

  /** In CSV an empty field is NULL, and a field is text. */
  boolean holds(Object value) {
    return this != CSV
        || (!value.equals("") && !(value instanceof ByteBuffer bytes && bytes.remaining() > 1));
  }

  Path write(Path file, Table rows) throws IOException {
    switch (this) {
      case CSV -> writeCsv(file, rows);
      case JSON -> Files.writeString(file, json(rows));
      case JSON_LINES -> {
        List<String> lines = new ArrayList<>();
        for (int row = 0; row < rows.rowCount(); row++) {
          String array = json(rows.slice(row, row + 1));
          lines.add(array.substring(1, array.length() - 1));
        }
        Files.write(file, lines);
      }
      case PARQUET ->
          new FileSystemConnector()
              .path(file.toString(), Settings.of(Map.of()))
              .writeRows(
                  rows.schema(), Map.of("format", "parquet"), false, out -> out.accept(rows));
    }
    return file;
  }

  private static String json(Table rows) {
    return Json.capture(out -> new RowWriter(rows.schema()).writeArray(out, rows));
  }

  private static void writeCsv(Path file, Table rows) throws IOException {
    try (CsvWriter out = CsvWriter.builder().build(file)) {
      out.writeRecord(rows.schema().names());
      for (int row = 0; row < rows.rowCount(); row++) {
        List<String> fields = new ArrayList<>();
        for (Object cell : rows.row(row)) {
          DataType type = rows.schema().type(fields.size());
          fields.add(
              cell == null
                  ? ""
                  : type.parts().isEmpty() ? Values.text(cell, type) : Json.text(cell, type));
        }
        out.writeRecord(fields);
      }
    }
  }
}
