package sqlrec.runtime.deployment;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.Definition;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.compiler.event.IndexNeed;
import sqlrec.parser.event.IndexOrder;
import sqlrec.parser.statement.Name;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.event.EventTable;
import sqlrec.runtime.generation.Generation;

/** The deployments of one generation. Each is a SQL function whose one statement is its DEPLOY. */
public record Deployments(Generation generation) {
  private static final Schema LISTING =
      new Schema(
          Stream.of("deployment", "state", "sql")
              .map(name -> new Field(name, DataType.VARCHAR))
              .toList());

  public List<Entry.SqlFunction> all() {
    return generation.definitions().all(Entry.SqlFunction.class).stream()
        .filter(Entry.SqlFunction::isDeployment)
        .sorted(Comparator.comparing(Entry.SqlFunction::name))
        .toList();
  }

  public boolean works(Entry.SqlFunction deployment) {
    return !generation.failures().containsKey(deployment.key());
  }

  /** None for one that does not compile. */
  public List<IndexNeed> needs(Entry.SqlFunction deployment) {
    return works(deployment)
        ? IndexNeed.of(requireNonNull(generation.sqlFunction(deployment.name())))
        : List.of();
  }

  Entry.@Nullable SqlFunction find(String name) {
    return generation.definitions().find(Entry.key(Definition.Kind.SQL_FUNCTION, name))
                instanceof Entry.SqlFunction function
            && function.isDeployment()
        ? function
        : null;
  }

  Entry.SqlFunction require(Name name) {
    Entry.SqlFunction found = find(name.key());
    if (found == null) {
      throw new SqlRecException(
              ErrorCode.NOT_FOUND,
              "no deployment `"
                  + name.text()
                  + "`"
                  + Spelling.hint(
                      name.text(), all().stream().map(Entry.SqlFunction::name).toList()))
          .at(name.position());
    }
    return found;
  }

  /** The names of those that read an index. */
  List<String> reading(TableDefinition table, IndexOrder order) {
    return all().stream()
        .filter(
            each ->
                needs(each).stream()
                    .anyMatch(
                        need ->
                            need.table().definition().equals(table) && need.order().equals(order)))
        .map(Entry.SqlFunction::name)
        .toList();
  }

  Table show(@Nullable Name only) {
    TableBuilder rows = new TableBuilder(LISTING, 0);
    for (Entry.SqlFunction each : only == null ? all() : List.of(require(only))) {
      rows.addRow(each.name(), state(each), DdlText.maskedSql(each.sources().getFirst().text()));
    }
    return rows.build();
  }

  private String state(Entry.SqlFunction deployment) {
    if (!works(deployment)) {
      return "failed: "
          + requireNonNull(generation.failures().get(deployment.key())).getFirst().reason();
    }
    boolean isFilled = true;
    for (IndexNeed need : needs(deployment)) {
      EventTable table = (EventTable) requireNonNull(need.table().events());
      String problem = table.problem(need.arrangement());
      if (!problem.isEmpty()) {
        return "failed: " + problem;
      }
      isFilled &= table.isFilled(need.arrangement());
    }
    return isFilled ? "ready" : "filling";
  }
}
