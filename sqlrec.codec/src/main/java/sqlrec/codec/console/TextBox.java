package sqlrec.codec.console;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.Values;

/** Draws a table as an ASCII box. A cell with line breaks, such as a plan, takes several lines. */
public final class TextBox {
  private final int[] widths;
  private final StringBuilder text = new StringBuilder();

  private TextBox(int[] widths) {
    this.widths = widths;
  }

  public static String of(Table table) {
    Schema schema = table.schema();
    List<List<String>> header = schema.names().stream().map(name -> name.lines().toList()).toList();
    List<List<List<String>>> rows =
        IntStream.range(0, table.rowCount()).mapToObj(row -> cells(table, row)).toList();
    int[] widths = new int[schema.size()];
    Arrays.setAll(
        widths,
        column ->
            Stream.concat(Stream.of(header), rows.stream())
                .flatMap(row -> row.get(column).stream())
                .mapToInt(TextBox::width)
                .max()
                .orElse(0));
    TextBox box = new TextBox(widths);
    box.rule();
    box.row(header);
    box.rule();
    if (!rows.isEmpty()) {
      rows.forEach(box::row);
      box.rule();
    }
    return box.text.toString();
  }

  /** The lines of each cell. */
  private static List<List<String>> cells(Table table, int row) {
    List<List<String>> cells = new ArrayList<>();
    for (int column = 0; column < table.schema().size(); column++) {
      Object cell = table.column(column).get(row);
      cells.add(
          (cell == null ? "null" : Values.text(cell, table.schema().type(column)))
              .lines()
              .toList());
    }
    return cells;
  }

  private void rule() {
    for (int width : widths) {
      text.append('+').repeat('-', width + 2);
    }
    text.append("+\n");
  }

  private void row(List<List<String>> cells) {
    int height = Math.max(1, cells.stream().mapToInt(List::size).max().orElse(0));
    for (int line = 0; line < height; line++) {
      for (int column = 0; column < widths.length; column++) {
        String part = line < cells.get(column).size() ? cells.get(column).get(line) : "";
        text.append("| ").append(part).repeat(' ', widths[column] - width(part) + 1);
      }
      text.append("|\n");
    }
  }

  /** Terminal columns: East Asian letters and emoji take two, and accents none. */
  private static int width(String line) {
    return line.codePoints().map(TextBox::width).sum();
  }

  private static int width(int point) {
    if (Character.getType(point) == Character.NON_SPACING_MARK) {
      return 0;
    }
    return switch (Character.UnicodeScript.of(point)) {
      case HAN, HIRAGANA, KATAKANA, HANGUL -> 2;
      default -> Character.isEmojiPresentation(point) ? 2 : 1;
    };
  }
}
