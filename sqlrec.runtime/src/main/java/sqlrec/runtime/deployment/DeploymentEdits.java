package sqlrec.runtime.deployment;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Definition;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.engine.Caller;
import sqlrec.codec.script.Quotes;
import sqlrec.compiler.ProgramCompiler;
import sqlrec.compiler.event.IndexNeed;
import sqlrec.parser.statement.Name;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.generation.Generation;

/** Turns {@code DEPLOY} and {@code DROP DEPLOYMENT} into edits of a generation's catalog. */
record DeploymentEdits(Generation live, String database) {
  IndexPlan plan(Statement.Deploy deploy) {
    try {
      return new IndexPlan(IndexNeed.of(ProgramCompiler.forDeployment(deploy, database, live)));
    } catch (SqlRecException refusal) {
      throw refusal.within("cannot deploy `" + deploy.name().key() + "`");
    }
  }

  Edit deploy(Statement.Deploy deploy, Caller caller, Consumer<String> warnings) {
    String name = deploy.name().key();
    if (deploy.ifNotExists() && new Deployments(live).find(name) != null) {
      return Edit.NONE;
    }
    requireFree(deploy.name());
    List<Entry> changed = new ArrayList<>();
    IndexPlan plan = plan(deploy);
    plan.warnings().forEach(warnings);
    plan.changes()
        .forEach(
            (table, indexes) -> {
              if (mayRedefine(caller, table)) {
                Entry stored =
                    live.definitions().require(Entry.tableKey(table.database(), table.name()));
                changed.add(
                    new IndexEdits(live, database).with((Entry.StoredTable) stored, indexes));
              }
            });
    Entry.SqlFunction function = new Entry.SqlFunction(name, List.of(selfContained(deploy)));
    changed.add(function);
    changed.add(function.api());
    return new Edit(changed, List.of(), List.of());
  }

  Edit drop(Statement.DropDeployment drop) {
    Deployments deployments = new Deployments(live);
    if (drop.ifExists() && deployments.find(drop.name().key()) == null) {
      return Edit.NONE;
    }
    Entry.SqlFunction function = deployments.require(drop.name());
    return Edit.remove(
        live.definitions().find(Entry.key(Definition.Kind.API, function.name()))
                    instanceof Entry.Api api
                && api.function().equals(function.name())
            ? List.of(api.key(), function.key())
            : List.of(function.key()));
  }

  /** A deployment has its indexes whether or not its tables' definitions list them. */
  private boolean mayRedefine(Caller caller, TableDefinition table) {
    try {
      Edit.requireRights(caller, live.extensions(), table);
      return true;
    } catch (SqlRecException forbidden) {
      return false;
    }
  }

  private void requireFree(Name name) {
    for (Definition.Kind kind : List.of(Definition.Kind.SQL_FUNCTION, Definition.Kind.API)) {
      Definition.Key key = Entry.key(kind, name.key());
      if (live.definitions().find(key) != null) {
        String what =
            new Deployments(live).find(name.key()) != null
                ? "deployment `" + name.key() + "`"
                : Entry.describe(key);
        throw new SqlRecException(ErrorCode.ALREADY_EXISTS, what + " exists already")
            .at(name.position());
      }
    }
    if (live.tableFunctions().containsKey(name.key())) {
      throw new SqlRecException(
              ErrorCode.ALREADY_EXISTS,
              "`"
                  + name.key()
                  + "` is a built-in or Java function, which every CALL would find first; choose another name")
          .at(name.position());
    }
  }

  /** The stored statement must name the database, since no session will be there to give it. */
  private SqlText selfContained(Statement.Deploy deploy) {
    if (!deploy.options().database().isEmpty()
        || database.equalsIgnoreCase(Definitions.DEFAULT_DATABASE)) {
      return deploy.source();
    }
    Map<String, String> options = new LinkedHashMap<>(deploy.options().written());
    options.put("database", database);
    return deploy
        .source()
        .saying(
            options.entrySet().stream()
                    .map(option -> option.getKey() + " = " + Quotes.literal(option.getValue()))
                    .collect(
                        joining(
                            ", ",
                            "DEPLOY " + DdlText.quoted(deploy.name().text()) + " OPTIONS (",
                            ")\n"))
                + deploy.query().source().text());
  }
}
