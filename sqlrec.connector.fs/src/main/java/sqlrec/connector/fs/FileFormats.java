package sqlrec.connector.fs;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.Schema;
import sqlrec.connector.fs.format.CsvFile;
import sqlrec.connector.fs.format.CsvOptions;
import sqlrec.connector.fs.format.JsonFile;
import sqlrec.connector.fs.format.RowSource;
import sqlrec.connector.fs.parquet.ParquetFile;
import sqlrec.connector.fs.time.TimeOptions;

/** The format of the files of a load or an export: the stated one, or what each name says. */
final class FileFormats {
  private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(jsonl?|ndjson)(\\.gz)?");

  private final @Nullable Kind stated;
  private final CsvOptions csv;
  private final TimeOptions times;

  enum Kind {
    CSV,
    JSON,
    PARQUET
  }

  /** Throws if an option is malformed. */
  FileFormats(Map<String, String> options) {
    TableDefinition given = new TableDefinition("", "", Schema.of(), -1, options);
    String format = options.get("format");
    stated = format == null ? null : named(format);
    csv = CsvOptions.of(given);
    times = TimeOptions.of(given).orMilliseconds();
  }

  Kind kindOf(String name) {
    if (stated != null) {
      return stated;
    }
    if (name.toLowerCase(Locale.ROOT).endsWith(".parquet")) {
      return Kind.PARQUET;
    }
    return JSON_NAME.matcher(name).matches() ? Kind.JSON : Kind.CSV;
  }

  CsvOptions csv() {
    return csv;
  }

  TimeOptions times() {
    return times;
  }

  RowSource.Format reader() {
    return (file, schema, cells) ->
        switch (kindOf(file.name())) {
          case CSV -> new CsvFile(file, csv, schema, cells);
          case JSON -> new JsonFile(file, schema, cells);
          case PARQUET -> ParquetFile.open(file, schema, cells);
        };
  }

  private static Kind named(String format) {
    return Stream.of(Kind.values())
        .filter(kind -> kind.name().equalsIgnoreCase(format.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new SqlRecException(
                    ErrorCode.UNSUPPORTED,
                    "the format '"
                        + format
                        + "' is not supported; use 'csv', 'parquet' or 'json'"));
  }
}
