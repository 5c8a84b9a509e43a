package sqlrec.runtime.explain;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.codec.json.Json;
import sqlrec.codec.json.RowWriter;
import sqlrec.compiler.program.Action;
import sqlrec.runtime.definition.ShownSql;

/** The answer of {@code EXPLAIN WHY}. A callee's tables come before the one that its call binds. */
final class Funnel {
  private static final Schema COLUMNS =
      Schema.of(
          new Field("step", DataType.VARCHAR),
          new Field("present", DataType.BOOLEAN),
          new Field("position", DataType.INTEGER),
          new Field("row_count", DataType.BIGINT),
          new Field("matching_row", DataType.VARCHAR),
          new Field("statement", DataType.VARCHAR));

  private final Condition condition;
  private final ShownSql shown;
  private final TableBuilder rows = new TableBuilder(COLUMNS, 16);
  private final Map<String, Field> columnsSeen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private Funnel(Condition condition, ShownSql shown) {
    this.shown = shown;
    this.condition = condition;
  }

  static Table of(Line call, Condition condition, ShownSql shown) {
    Funnel funnel = new Funnel(condition, shown);
    funnel.visit(call);
    if (funnel.rows.rowCount() == 0) {
      throw funnel.misfit();
    }
    return funnel.rows.build();
  }

  private void visit(Line line) {
    line.callees().forEach(this::visit);
    Schema schema = line.isOnTheWay() ? schemaOf(line) : null;
    if (schema == null) {
      return;
    }
    schema.fields().forEach(field -> columnsSeen.putIfAbsent(field.name(), field));
    try {
      if (condition.misfitTo(schema).isEmpty()) {
        add(line);
      }
    } catch (SqlRecException failure) {
      throw failure.within("the condition, on the table of " + line.name());
    }
  }

  private static @Nullable Schema schemaOf(Line line) {
    Table table = line.table();
    if (table != null) {
      return table.schema();
    }
    return line.step().action() instanceof Action.Bind bind ? bind.schema() : null;
  }

  private void add(Line line) {
    Table table = line.table();
    if (table == null) {
      rows.addRow(line.name(), null, null, null, null, line.statement(shown));
      return;
    }
    OptionalInt match = condition.firstMatch(table);
    rows.addRow(
        line.name(),
        match.isPresent(),
        match.isPresent() ? Integer.valueOf(match.getAsInt() + 1) : null,
        (long) table.rowCount(),
        match.isPresent() ? json(table, match.getAsInt()) : null,
        line.statement(shown));
  }

  private static String json(Table table, int row) {
    return Json.capture(out -> new RowWriter(table.schema()).writeRow(out, table, row));
  }

  /** Trying all the columns at once tells a misspelling from columns that never meet. */
  private SqlRecException misfit() {
    if (columnsSeen.isEmpty()) {
      return new SqlRecException(
          ErrorCode.NOT_FOUND, "the condition fits no table: the call binds and returns none");
    }
    Schema all = new Schema(List.copyOf(columnsSeen.values()));
    return new SqlRecException(
        ErrorCode.NOT_FOUND,
        "the condition fits no table of this call, whose columns are "
            + String.join(", ", all.names())
            + ": "
            + condition
                .misfitTo(all)
                .map(SqlRecException::reason)
                .orElse("no one table has all that it names"));
  }
}
