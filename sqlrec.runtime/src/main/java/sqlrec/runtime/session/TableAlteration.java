package sqlrec.runtime.session;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Role;
import sqlrec.parser.outline.OptionChange;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.table.TableHandle;

/** New options for a table in a SQL database. Only its definition changes, and no row moves. */
record TableAlteration(Definition.Key table, OptionChange change) {
  private static final String CONNECTOR = "jdbc";

  /** The options that can neither lead a secret to another server nor show it. */
  private static final Pattern STAYS_IN_PLACE =
      Pattern.compile(
          "cache-ttl|max-cache-size|connection\\.pool\\..*|shard\\.(key|algorithm|range\\.bounds)");

  /** Null unless the statement changes the options of a table that the engine can alter. */
  static @Nullable TableAlteration of(
      Statement statement, Generation generation, String database, boolean hasGateway) {
    OptionChange change =
        statement instanceof Statement.ForFlink ? OptionChange.of(statement.source()) : null;
    if (change == null) {
      return null;
    }
    List<String> path = change.path();
    Definition.Key key =
        Entry.tableKey(path.size() > 1 ? path.getFirst() : database, path.getLast());
    boolean isOurs =
        generation.definitions().find(key) instanceof Entry.StoredTable table
            ? TableHandle.connectorOf(table.definition()).equals(CONNECTOR)
                && !generation.leavesToFlink(key)
            : !hasGateway;
    return isOurs ? new TableAlteration(key, change) : null;
  }

  Edit edit(Definitions definitions, Caller caller) {
    if (change.ifExists() && definitions.find(table) == null) {
      return Edit.NONE;
    }
    Entry.StoredTable entry = (Entry.StoredTable) definitions.require(table);
    TableDefinition old = entry.definition();
    Map<String, String> options = change.appliedTo(old.options());
    if (!CONNECTOR.equals(options.get("connector"))) {
      throw new SqlRecException(
          ErrorCode.INVALID, "a table's 'connector' cannot be changed; drop it and create it anew");
    }
    if (carriesSecret(options)) {
      caller.require(Role.ADMIN, "keeping a table's secret under other options");
    }
    SqlText source = entry.sources().getFirst();
    TableDefinition altered =
        new TableDefinition(old.database(), old.name(), old.schema(), old.keyColumn(), options);
    // As it was written, since only that has what Flink alone reads.
    String statement =
        source.dialect().equals(SqlText.DEFAULT_DIALECT)
            ? OptionChange.beforeOptions(source) + DdlText.with(options)
            : DdlText.of(altered, (_, value) -> value);
    return Edit.put(new Entry.StoredTable(altered, entry.layout(), List.of(SqlText.of(statement))));
  }

  /** Whether a secret that the statement does not itself give could go somewhere new. */
  private boolean carriesSecret(Map<String, String> options) {
    boolean moves =
        Stream.concat(change.set().keySet().stream(), change.reset().stream())
            .anyMatch(STAYS_IN_PLACE.asMatchPredicate().negate());
    return moves
        && options.entrySet().stream()
            .filter(option -> !change.set().containsKey(option.getKey()))
            .anyMatch(
                option ->
                    !DdlText.masked(option.getKey(), option.getValue()).equals(option.getValue()));
  }
}
