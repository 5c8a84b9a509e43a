package sqlrec.frontend.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;
import sqlrec.codec.console.TextBox;
import sqlrec.codec.json.Documents;
import sqlrec.codec.json.Json;
import sqlrec.codec.json.RowWriter;

/** The ways to print a result. */
enum OutputFormat {
  TABLE,
  CSV,
  TSV,
  JSON;

  /** Whole lines. Nothing is printed of a result that holds a value which cannot be. */
  String render(Table table) {
    return switch (this) {
      case TABLE -> TextBox.of(table);
      case CSV -> separated(table, ",");
      case TSV -> separated(table, "\t");
      case JSON -> json(table);
    };
  }

  private static String separated(Table table, String separator) {
    StringBuilder text = new StringBuilder(line(table.schema().names(), separator));
    for (int row = 0; row < table.rowCount(); row++) {
      List<String> fields = new ArrayList<>();
      for (int column = 0; column < table.schema().size(); column++) {
        fields.add(field(table.column(column).get(row), table.schema().type(column)));
      }
      text.append(line(fields, separator));
    }
    return text.toString();
  }

  private static String field(@Nullable Object cell, DataType type) {
    if (cell == null) {
      return "NULL";
    }
    return type.parts().isEmpty() ? Values.text(cell, type) : Json.text(cell, type);
  }

  private static String line(List<String> fields, String separator) {
    StringJoiner line = new StringJoiner(separator, "", "\n");
    for (String field : fields) {
      boolean needsQuotes =
          field.contains(separator)
              || field.contains("\"")
              || field.contains("\n")
              || field.contains("\r");
      line.add(needsQuotes ? '"' + field.replace("\"", "\"\"") + '"' : field);
    }
    return line.toString();
  }

  private static String json(Table table) {
    Documents rows = new RowWriter(table.schema()).writeEach(table);
    StringJoiner array = new StringJoiner(",\n", "[\n", "\n]\n").setEmptyValue("[]\n");
    for (int row = 0; row < rows.size(); row++) {
      array.add(rows.text(row));
    }
    return array.toString();
  }
}
