package sqlrec.connector.fs.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.function.IntFunction;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;
import sqlrec.codec.json.Json;

/** Writes CSV that reads back the same: text that could pass for NULL gets quotes. */
public record CsvOutput(Schema schema, CsvOptions options) implements TextOutput {
  @Override
  public Charset charset() {
    return options.charset();
  }

  @Override
  public String header() {
    return options.hasHeader() ? line(column -> field(schema.name(column), column)) : "";
  }

  @Override
  public String line(Table rows, int row) {
    return line(
        column -> {
          Object cell = rows.column(column).get(row);
          return cell == null ? options.nullLiteral() : field(text(cell, column), column);
        });
  }

  private String line(IntFunction<String> field) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < schema.size(); column++) {
      line.append(field.apply(column))
          .append(column + 1 < schema.size() ? options.delimiter() : "\n");
    }
    return line.toString();
  }

  private String text(Object cell, int column) {
    DataType type = schema.type(column);
    if (!type.parts().isEmpty()) {
      return Json.text(cell, type);
    }
    String text = Values.text(cell, type);
    if (cell instanceof ByteBuffer bytes && !UTF_8.encode(text).equals(bytes)) {
      throw refusal(column, "has bytes that are not text; write Parquet");
    }
    return text;
  }

  private String field(String text, int column) {
    // The end of a value can start a delimiter of several characters, as "a:" does before "::".
    boolean breaksRow =
        (text + options.delimiter()).indexOf(options.delimiter()) < text.length()
            || text.indexOf('\n') >= 0
            || text.indexOf('\r') >= 0;
    if (!options.hasQuote()) {
      if (breaksRow) {
        throw refusal(
            column, "has a value with the delimiter or a line break, which needs a quote");
      }
      return text;
    }
    String quote = String.valueOf(options.quote());
    return breaksRow || text.contains(quote) || text.isBlank() || text.equals(options.nullLiteral())
        ? quote + text.replace(quote, quote + quote) + quote
        : text;
  }

  private SqlRecException refusal(int column, String reason) {
    return new SqlRecException(
        ErrorCode.BAD_VALUE, "column `" + schema.name(column) + "` " + reason);
  }
}
