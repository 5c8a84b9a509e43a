package sqlrec.runtime.gateway;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Role;
import sqlrec.api.gateway.PassedStatement;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.parser.outline.Outline;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.access.Audit;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.execution.Variables;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.Generations;
import sqlrec.runtime.table.TableHandle;

/** Passes one of a session's statements to the gateway, and has the engine follow what it did. */
public record Passage(
    Generations generations,
    Generation generation,
    GatewaySession remote,
    Channel channel,
    Caller caller,
    String database,
    Map<String, String> variables) {
  /** As Flink answers. */
  static final Table OK =
      new TableBuilder(Schema.of(new Field("result", DataType.VARCHAR)), 1).addRow("OK").build();

  /** For a statement that leaves nothing behind but rows. */
  Table pass(SqlText text) {
    Table result = send(text, Effect.NONE);
    return new Outline(text).isQuery()
        ? new NestedColumns(generation.extensions(), aside -> send(SqlText.of(aside), Effect.NONE))
            .restore(text.text(), result)
        : result;
  }

  Table pass(Statement.ForFlink statement) {
    Statement.FlinkTable table = statement.table();
    Effect effect = Effect.of(statement.kind());
    if (statement.kind().equals("RESET")) {
      // The gateway's session holds no variable: each statement brings them along.
      variables.keySet().retainAll(Set.of(Variables.LOG_ID));
      return OK;
    }
    if (table != null) {
      requireRights(table);
    }
    Table result;
    try {
      result = send(statement.source(), effect);
    } finally {
      // CREATE TABLE AS may fail, and yet leave its table.
      if (effect == Effect.DEFINES) {
        follow(statement.source());
      }
    }
    if (effect == Effect.SHAPES_SESSION
        && table != null
        && remote.isInSharedCatalog(table.path())) {
      List<String> path = table.path();
      var temporary =
          new GatewaySession.Temporary(
              keyOf(path),
              List.of(databaseOf(path), path.getLast()),
              statement.kind().endsWith("VIEW"));
      boolean _ =
          statement.kind().startsWith("DROP")
              ? remote.temporaries().remove(temporary)
              : remote.temporaries().add(temporary);
    }
    if (effect == Effect.DEFINES || effect == Effect.SHAPES_SESSION) {
      String subject = table == null ? "" : " " + String.join(".", table.path());
      Audit.record(caller.name(), "passed " + statement.kind() + subject + " to the gateway");
    }
    return statement.kind().matches("SET|SHOW CREATE .*|DESC(RIBE)? CATALOG")
        ? masked(result)
        : result;
  }

  /** Whether Flink has a table or a view of this name. Throws if it does not answer. */
  boolean knows(List<String> path) {
    if (!isAllowed()) {
      return false;
    }
    String name = path.stream().map(DdlText::quoted).collect(joining("."));
    try {
      Table _ = remote.run(channel, PassedStatement.of("DESCRIBE " + name), database, Effect.NONE);
      return true;
    } catch (SqlRecException failure) {
      if (failure.code() == ErrorCode.INVALID) {
        return false;
      }
      throw failure;
    }
  }

  /** A catalog that cannot be read now is read by the engine's own routine later. */
  private void follow(SqlText definition) {
    try {
      generations.followFlink(definition.text());
    } catch (SqlRecException failure) {
      LoggerFactory.getLogger(Passage.class)
          .warn("cannot read what Flink has defined: {}", failure.getMessage());
    }
  }

  Definition.Key keyOf(List<String> path) {
    return Entry.tableKey(databaseOf(path), path.getLast());
  }

  private String databaseOf(List<String> path) {
    return path.size() > 1 ? path.get(path.size() - 2) : database;
  }

  /** Whether a name means in Flink what it means in the engine's catalog. */
  boolean isShared(List<String> path) {
    return path.size() < 3
        && !remote.isAway()
        && remote.temporaries().stream().noneMatch(each -> each.hidden().equals(keyOf(path)));
  }

  boolean isAllowed() {
    return caller.has(leastRole());
  }

  private Role leastRole() {
    return channel.settings().get(Settings.FLINK_SQL_GATEWAY_ADMIN_ONLY)
        ? Role.ADMIN
        : Role.DEVELOPER;
  }

  private Table send(SqlText text, Effect effect) {
    caller.require(leastRole(), "passing a statement to Flink (FLINK_SQL_GATEWAY_ADMIN_ONLY)");
    Outline outline = new Outline(text);
    Wording wording = Wording.of(text, generation.extensions(), caller);
    PassedStatement statement =
        new PassedStatement(
            wording.text(),
            caller,
            wording.options(variables),
            outline.limit().orElse(PassedStatement.NO_LIMIT));
    try {
      return remote.run(channel, statement, database, effect);
    } catch (SqlRecException failure) {
      throw new SqlRecException(failure.code(), DdlText.maskedIn(failure.reason()));
    }
  }

  /** The engine opens whatever Flink stores, so Flink must be no way round its own rule. */
  private void requireRights(Statement.FlinkTable table) {
    Map<String, String> options = new HashMap<>();
    if (!table.base().isEmpty()) {
      TableDefinition base = stored(table.base());
      if (base == null) {
        caller.require(Role.ADMIN, "building on the options of a table that the engine cannot see");
      } else {
        options.putAll(base.options());
        options.keySet().removeAll(table.options().keySet());
        if (!table.options().isEmpty() && options.entrySet().stream().anyMatch(Passage::isSecret)) {
          // The new options could send it to another server.
          caller.require(Role.ADMIN, "keeping a table's secret under other options");
        }
      }
    }
    options.putAll(table.options());
    if (options.keySet().stream().anyMatch(option -> option.startsWith("flink."))) {
      caller.require(Role.ADMIN, "an option that starts with `flink.`");
    }
    if (options.containsKey("connector")) {
      Definition.Key key = keyOf(table.path());
      Edit.requireRights(
          caller,
          generation.extensions(),
          new TableDefinition(key.database(), key.name(), Schema.of(), -1, options));
    }
  }

  /** Null too for what the metastore lists under the connector "flink", without its options. */
  @Nullable TableDefinition stored(List<String> path) {
    return isShared(path)
            && generation.definitions().find(keyOf(path)) instanceof Entry.StoredTable table
            && !TableHandle.connectorOf(table.definition()).equals("flink")
        ? table.definition()
        : null;
  }

  private static boolean isSecret(Map.Entry<String, String> option) {
    return !DdlText.masked(option.getKey(), option.getValue()).equals(option.getValue());
  }

  /** For DDL in one column, or names and values in two. */
  private static Table masked(Table result) {
    TableBuilder rows = new TableBuilder(result.schema(), result.rowCount());
    for (int row = 0; row < result.rowCount(); row++) {
      for (int column = 0; column < result.schema().size(); column++) {
        Object cell = result.column(column).get(row);
        if (cell instanceof String text) {
          cell =
              column == 1
                  ? DdlText.masked(String.valueOf(result.column(0).get(row)), text)
                  : DdlText.maskedIn(text);
        }
        rows.column(column).add(cell);
      }
    }
    return rows.build();
  }
}
