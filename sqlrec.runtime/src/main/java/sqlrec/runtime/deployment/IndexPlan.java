package sqlrec.runtime.deployment;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.compiler.event.IndexNeed;
import sqlrec.parser.event.EventIndex;
import sqlrec.parser.event.Ttl;
import sqlrec.runtime.event.Retention;

/** What a deployment changes in its tables' indexes. It never makes a table keep less. */
final class IndexPlan {
  private static final Schema COLUMNS =
      new Schema(
          Stream.of("table", "index", "key", "ts", "ttl", "ttl_type", "action")
              .map(name -> new Field(name, DataType.VARCHAR))
              .toList());

  private final List<Line> lines = new ArrayList<>();

  /** {@code before} is null for an index that is new. */
  private record Line(TableDefinition table, @Nullable EventIndex before, EventIndex after) {}

  IndexPlan(List<IndexNeed> needs) {
    for (IndexNeed need : needs) {
      TableDefinition table = need.table().definition();
      List<EventIndex> declared = EventIndex.of(table);
      EventIndex existing =
          declared.stream()
              .filter(index -> index.order().equals(need.order()))
              .findFirst()
              .orElse(null);
      EventIndex wanted =
          existing != null
              ? new EventIndex(existing.name(), need.order(), existing.ttl().widenedTo(need.ttl()))
              : new EventIndex(
                  EventIndex.freeName(indexesOf(table).keySet()),
                  need.order(),
                  Retention.of(declared).isForever() ? Ttl.FOREVER : need.ttl());
      lines.add(new Line(table, existing, wanted));
    }
  }

  /** The tables that change, each with all its indexes. */
  Map<TableDefinition, List<EventIndex>> changes() {
    Map<TableDefinition, List<EventIndex>> changes = new LinkedHashMap<>();
    lines.stream()
        .filter(line -> !line.after().equals(line.before()))
        .forEach(line -> changes.put(line.table(), List.copyOf(indexesOf(line.table()).values())));
    return changes;
  }

  Table explain() {
    TableBuilder rows = new TableBuilder(COLUMNS, lines.size());
    for (Line line : lines) {
      Schema schema = line.table().schema();
      EventIndex index = line.after();
      rows.addRow(
          line.table().displayName(),
          index.name(),
          index.order().keys().stream().map(schema::name).collect(joining(", ")),
          index.order().time() < 0 ? null : schema.name(index.order().time()),
          index.ttl().isForever() ? null : index.ttl().limits(),
          index.ttl().isForever() ? null : index.ttl().type(),
          line.before() == null ? "create" : index.equals(line.before()) ? "use" : "widen");
    }
    return rows.build();
  }

  private Map<String, EventIndex> indexesOf(TableDefinition table) {
    Map<String, EventIndex> indexes = new TreeMap<>();
    Stream.concat(
            EventIndex.of(table).stream(),
            lines.stream().filter(line -> line.table().equals(table)).map(Line::after))
        .forEach(index -> indexes.put(index.name(), index));
    return indexes;
  }
}
