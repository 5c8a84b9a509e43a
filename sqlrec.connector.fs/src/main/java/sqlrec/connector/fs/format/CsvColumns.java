package sqlrec.connector.fs.format;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.Schema;
import sqlrec.api.table.TypeKind;

/**
 * Which field of a file's rows holds each declared column, as its first row decides.
 *
 * @param fields the position in a row of each declared column
 * @param width the number of fields in every row
 * @param byName whether a header named the columns
 */
record CsvColumns(Schema schema, CsvOptions options, int[] fields, int width, boolean byName) {
  private static final List<String> USUAL_DELIMITERS = List.of(",", ";", "\t", "|", "::");
  private static final int LONGEST_SHOWN = 120;

  static CsvColumns of(CsvCells cells, List<String> first) {
    Schema schema = cells.schema();
    CsvOptions options = cells.options();
    if (first.stream().anyMatch(field -> field.indexOf('\0') >= 0)) {
      throw refusal("the file is not " + options.charset() + " text; set 'csv.charset'");
    }
    int[] positions = IntStream.range(0, schema.size()).toArray();
    CsvColumns positional = new CsvColumns(schema, options, positions, schema.size(), false);
    if (!options.hasHeader()) {
      return positional;
    }
    if (namedColumns(schema, first) > 0) {
      return new CsvColumns(
          schema,
          options,
          schema.names().stream().mapToInt(name -> find(name, first)).toArray(),
          first.size(),
          true);
    }
    String advice = positional.delimiterAdvice(first);
    if (first.size() != schema.size() || !advice.isEmpty()) {
      throw refusal(
          "the first row, "
              + shown(first)
              + ", names none of the columns "
              + String.join(", ", schema.names())
              + (advice.isEmpty()
                  ? "; set 'csv.skip-lines' if a title stands above the header, or 'csv.header' = 'false' if there is no header"
                  : advice));
    }
    if (positional.looksLikeData(first, cells)) {
      throw refusal(
          "the first row, "
              + shown(first)
              + ", looks like data; set 'csv.header' = 'false' if there is no header");
    }
    return positional;
  }

  /** Refuses a row that would be misread. */
  void check(List<String> row, long line) {
    if (isHeader(row)) {
      throw refusal(
          !options.hasHeader()
              ? "this row is a header, but 'csv.header' is 'false'"
              : byName
                  ? "the header is repeated here; remove it"
                  : "this row is the header; set 'csv.skip-lines' = '" + (line - 1) + "'");
    }
    if (row.size() != width) {
      String advice = delimiterAdvice(row);
      throw refusal(
          "the row has "
              + row.size()
              + (row.size() == 1 ? " field" : " fields")
              + ", but the "
              + (options.hasHeader() ? "header" : "table")
              + " has "
              + width
              + (advice.isEmpty() && row.size() > width
                  ? "; a value that holds the delimiter needs quotes"
                  : advice));
    }
  }

  private boolean isHeader(List<String> row) {
    if (byName && schema.size() == 1) {
      // A lone value may well equal its column's name.
      return false;
    }
    for (int column = 0; column < fields.length; column++) {
      if (indexOf(schema.name(column), row, 0) < 0) {
        return false;
      }
    }
    return true;
  }

  /** Whether a column that is not text has one of its own values in this row. */
  private boolean looksLikeData(List<String> row, CsvCells cells) {
    for (int column = 0; column < fields.length; column++) {
      if (schema.type(column).kind() != TypeKind.VARCHAR
          && cells.holdsValue(row.get(column), column)) {
        return true;
      }
    }
    return false;
  }

  /** Names another delimiter under which the row would make sense, if there is one. */
  private String delimiterAdvice(List<String> row) {
    String line = String.join(options.delimiter(), row).replace("\"", "");
    for (String other : USUAL_DELIMITERS) {
      List<String> split = List.of(line.split(Pattern.quote(other), -1));
      if (!other.equals(options.delimiter())
          && split.size() > 1
          && (namedColumns(schema, split) > 0 || (split.size() == width && row.size() != width))) {
        return "; set 'csv.field-delimiter' = '" + other.replace("\t", "\\t") + "'";
      }
    }
    return "";
  }

  private static long namedColumns(Schema schema, List<String> row) {
    return schema.names().stream().filter(name -> indexOf(name, row, 0) >= 0).count();
  }

  private static int find(String name, List<String> header) {
    int field = indexOf(name, header, 0);
    if (field < 0) {
      throw refusal(
          "the header, "
              + shown(header)
              + ", has no column `"
              + name
              + "`"
              + Spelling.hint(name, header));
    }
    if (indexOf(name, header, field + 1) >= 0) {
      throw refusal("the header names `" + name + "` twice");
    }
    return field;
  }

  private static int indexOf(String name, List<String> row, int from) {
    for (int field = from; field < row.size(); field++) {
      if (row.get(field).strip().equalsIgnoreCase(name)) {
        return field;
      }
    }
    return -1;
  }

  private static String shown(List<String> row) {
    String text = String.join(", ", row).replaceAll("\\R", " ");
    return "["
        + (text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text)
        + "]";
  }

  private static SqlRecException refusal(String reason) {
    return new SqlRecException(ErrorCode.BAD_VALUE, reason);
  }
}
