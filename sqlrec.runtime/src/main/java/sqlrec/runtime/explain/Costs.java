package sqlrec.runtime.explain;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.compiler.program.Action;
import sqlrec.runtime.definition.ShownSql;

/** The answer of {@code EXPLAIN ANALYZE}. A call comes before its callee's statements. */
final class Costs {
  private static final Schema COLUMNS =
      Schema.of(
          new Field("step", DataType.VARCHAR),
          new Field("time_ms", DataType.DOUBLE),
          new Field("row_count", DataType.BIGINT),
          new Field("store_calls", DataType.BIGINT),
          new Field("cache_hits", DataType.BIGINT),
          new Field("statement", DataType.VARCHAR));

  private Costs() {}

  static Table of(Line call, ShownSql shown) {
    List<Line> lines = new ArrayList<>();
    collect(call, lines);
    TableBuilder rows = new TableBuilder(COLUMNS, lines.size());
    for (Line line : lines) {
      Recording recording = line.recording();
      rows.addRow(
          line.name(),
          Math.round(recording.nanoseconds() / 1e3) / 1e3,
          rowCount(line),
          recording.storeCalls(),
          recording.cacheHits(),
          line.statement(shown));
    }
    return rows.build();
  }

  private static void collect(Line line, List<Line> lines) {
    lines.add(line);
    line.callees().forEach(callee -> collect(callee, lines));
  }

  /** A write yields one row, which holds the number that it would have stored. */
  private static @Nullable Long rowCount(Line line) {
    Table table = line.table();
    if (table == null) {
      return null;
    }
    boolean isCount =
        writes(line.step().action())
            && table.schema().equals(Action.Write.RESULT)
            && table.rowCount() == 1;
    return isCount ? table.column(0).getLong(0) : table.rowCount();
  }

  private static boolean writes(Action action) {
    return action instanceof Action.Write
        || (action instanceof Action.Branch branch
            && (writes(branch.then()) || writes(branch.otherwise())));
  }
}
