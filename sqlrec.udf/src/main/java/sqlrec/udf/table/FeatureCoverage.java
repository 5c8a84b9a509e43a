package sqlrec.udf.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sqlrec.api.function.Argument;
import sqlrec.api.function.TableCall;
import sqlrec.api.meter.Meters;
import sqlrec.api.table.Column;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;
import sqlrec.udf.support.LastResult;

/** Records, for each column of a table, the share of its rows that have a value. */
public final class FeatureCoverage {
  private record Series(Meters meters, String metric, Map<String, String> requestTags) {}

  private final Argument.CacheTable table;
  private final LastResult<Series, List<Meters.Summary>> summaries;

  private FeatureCoverage(Argument.CacheTable table) {
    this.table = table;
    this.summaries = new LastResult<>(this::findSummaries);
  }

  public static TableCall bind(Parameters call) {
    Operand<String> metric = call.text(0);
    List<FeatureCoverage> tables = call.tablesFrom(1).stream().map(FeatureCoverage::new).toList();
    return new TableCall(
        new TableCall.Nothing(),
        (context, run) -> {
          Series series =
              new Series(context.meters(), metric.get(run), Map.copyOf(context.metricTags()));
          for (int i = 0; i < tables.size(); i++) {
            tables.get(i).record(series, run.table(i + 1));
          }
          return null;
        });
  }

  private List<Meters.Summary> findSummaries(Series series) {
    List<Meters.Summary> found = new ArrayList<>();
    for (String field : table.schema().names()) {
      Map<String, String> tags = new HashMap<>(series.requestTags());
      tags.put("table", table.name());
      tags.put("field", field);
      found.add(series.meters().summary(series.metric(), tags));
    }
    return found;
  }

  private void record(Series series, Table rows) {
    if (rows.rowCount() > 0) {
      List<Meters.Summary> byColumn = summaries.of(series);
      for (int i = 0; i < byColumn.size(); i++) {
        byColumn.get(i).record((double) presentCells(rows.column(i)) / rows.rowCount());
      }
    }
  }

  private static int presentCells(Column column) {
    TypeKind kind = column.type().kind();
    int present = 0;
    for (int row = 0; row < column.size(); row++) {
      boolean absent =
          column.isNull(row)
              || (kind == TypeKind.ARRAY
                  && column.getObject(row) instanceof List<?> list
                  && list.isEmpty())
              || (kind == TypeKind.MAP
                  && column.getObject(row) instanceof Map<?, ?> map
                  && map.isEmpty());
      present += absent ? 0 : 1;
    }
    return present;
  }
}
