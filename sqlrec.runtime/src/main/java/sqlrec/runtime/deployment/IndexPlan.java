package sqlrec.runtime.deployment;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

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
import sqlrec.parser.event.IndexOrder;
import sqlrec.parser.event.Ttl;
import sqlrec.runtime.event.Retention;

/** What a deployment changes in its tables' indexes. It never makes a table keep less. */
final class IndexPlan {
  private static final Schema COLUMNS =
      new Schema(
          Stream.of("table", "index", "key", "ts", "ttl", "ttl_type", "action", "note")
              .map(name -> new Field(name, DataType.VARCHAR))
              .toList());

  private final List<Line> lines = new ArrayList<>();

  /**
   * One index of a table.
   *
   * @param before null if it is new
   * @param needs of it, and of those with computed keys whose rows it keeps
   */
  private record Line(
      TableDefinition table, @Nullable EventIndex before, EventIndex after, List<IndexNeed> needs) {
    Stream<String> warning() {
      return Retention.of(EventIndex.of(table)).isForever()
          ? Stream.empty()
          : needs.stream()
              .filter(need -> need.ttl().isForever())
              .limit(1)
              .map(
                  need ->
                      "rows of `%s` no longer expire: %s"
                          .formatted(table.displayName(), need.reach().whyAll()));
    }

    @Nullable String note() {
      String note =
          Stream.concat(
                  warning(),
                  needs.stream()
                      .filter(need -> need.arrangement().computed() != null)
                      .map(need -> "in memory by " + need.arrangement().computed()))
              .collect(joining("; "));
      return note.isEmpty() ? null : note;
    }
  }

  IndexPlan(List<IndexNeed> needs) {
    needs.stream()
        .collect(
            groupingBy(need -> List.of(need.table(), need.order()), LinkedHashMap::new, toList()))
        .values()
        .forEach(alike -> lines.add(line(alike)));
  }

  /** What a user would not expect of the changes. */
  Stream<String> warnings() {
    return lines.stream().flatMap(Line::warning);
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
          line.before() == null ? "create" : index.equals(line.before()) ? "use" : "widen",
          line.note());
    }
    return rows.build();
  }

  private Line line(List<IndexNeed> needs) {
    TableDefinition table = needs.getFirst().table().definition();
    IndexOrder order = needs.getFirst().order();
    Ttl needed = needs.stream().map(IndexNeed::ttl).reduce(Ttl::widenedTo).orElseThrow();
    List<EventIndex> declared = EventIndex.of(table);
    EventIndex existing =
        declared.stream().filter(index -> index.order().equals(order)).findFirst().orElse(null);
    EventIndex wanted =
        existing != null
            ? new EventIndex(existing.name(), order, existing.ttl().widenedTo(needed))
            : new EventIndex(
                EventIndex.freeName(indexesOf(table).keySet()),
                order,
                Retention.of(declared).isForever() ? Ttl.FOREVER : needed);
    return new Line(table, existing, wanted, needs);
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
