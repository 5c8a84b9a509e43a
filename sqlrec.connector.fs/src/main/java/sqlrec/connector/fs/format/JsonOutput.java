package sqlrec.connector.fs.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Arrays;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.codec.json.Json;

/** Writes JSON Lines: an object for each row. */
public record JsonOutput(Schema schema) implements TextOutput {
  @Override
  public Charset charset() {
    return UTF_8;
  }

  @Override
  public String header() {
    return "";
  }

  @Override
  public String line(Table rows, int row) {
    return Json.text(Arrays.asList(rows.row(row)), DataType.row(schema.fields())) + "\n";
  }
}
