package sqlrec.connector.fs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Column;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;
import sqlrec.connector.fs.location.DataFile;
import sqlrec.connector.fs.time.TimeCells;
import sqlrec.connector.fs.time.TimeOptions;

/**
 * The columns that a file's folders give, as in {@code day=2024-12-31/part-0.parquet}. Hive, Spark
 * and pyarrow leave those columns out of the file.
 */
record Partition(Schema schema, Map<Integer, @Nullable Object> cells) {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  static Partition of(DataFile file, Schema schema, TimeOptions options) {
    TimeCells times = new TimeCells(options, schema, _ -> null);
    Map<Integer, @Nullable Object> cells = new HashMap<>();
    for (String folder : file.folders()) {
      String[] parts = folder.split("=", 2);
      int column = parts.length == 2 ? schema.indexOf(parts[0]) : -1;
      if (column >= 0) {
        try {
          String text = unescape(parts[1]);
          cells.put(
              column,
              text.equals(NULL)
                  ? null
                  : times.holds(column)
                      ? times.parse(column, text)
                      : Values.convert(text, schema.type(column)));
        } catch (SqlRecException e) {
          throw e.within(file.name() + ": folder " + folder);
        }
      }
    }
    // With nothing left to read, the file could not even count its rows.
    return new Partition(schema, cells.size() < schema.size() ? cells : Map.of());
  }

  /** The columns to read from the file. */
  Schema storedColumns() {
    return new Schema(
        IntStream.range(0, schema.size())
            .filter(column -> !cells.containsKey(column))
            .mapToObj(schema.fields()::get)
            .toList());
  }

  Table complete(Table stored) {
    Column[] columns = new Column[schema.size()];
    for (int column = 0, next = 0; column < columns.length; column++) {
      columns[column] =
          cells.containsKey(column)
              ? Column.repeat(schema.type(column), cells.get(column), stored.rowCount())
              : stored.column(next++);
    }
    return new Table(schema, columns, stored.rowCount());
  }

  /** Only {@code %XX} is an escape. */
  private static String unescape(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }
}
