package sqlrec.runtime.deployment;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import sqlrec.api.ErrorCode;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.connector.TableDefinition;
import sqlrec.parser.event.EventIndex;
import sqlrec.parser.event.IndexOrder;
import sqlrec.parser.event.TableIndexes;
import sqlrec.parser.statement.Statement;
import sqlrec.parser.statement.TableName;
import sqlrec.runtime.definition.DdlText;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.event.EventTable;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.table.TableHandle;

/** Changes to the indexes of a generation's tables. */
record IndexEdits(Generation live, String database) {
  Edit create(Statement.CreateIndex create) {
    Entry.StoredTable table = table(create.table());
    TableDefinition definition = table.definition();
    List<EventIndex> indexes = new ArrayList<>(EventIndex.of(definition));
    String name = create.index().name();
    if (indexes.stream().anyMatch(index -> index.name().equals(name))) {
      if (create.ifNotExists()) {
        return Edit.NONE;
      }
      throw new SqlRecException(
          ErrorCode.ALREADY_EXISTS, describe(name, table) + " exists already");
    }
    TableHandle handle = requireNonNull(live.table(definition.database(), definition.name()));
    handle.checkUsable();
    if (handle.events() == null) {
      throw new SqlRecException(ErrorCode.INVALID, EventTable.whyNot(definition))
          .within(Entry.describe(table.key()));
    }
    indexes.add(create.index().resolve(name, definition.schema(), definition.displayName()));
    return Edit.put(with(table, indexes));
  }

  Edit drop(Statement.DropIndex drop) {
    Entry.StoredTable table = table(drop.table());
    List<EventIndex> indexes = new ArrayList<>(EventIndex.of(table.definition()));
    List<String> names = indexes.stream().map(EventIndex::name).toList();
    String name = drop.name().key();
    if (!names.contains(name)) {
      if (drop.ifExists()) {
        return Edit.NONE;
      }
      throw new SqlRecException(
          ErrorCode.NOT_FOUND, "no " + describe(name, table) + Spelling.hint(name, names));
    }
    IndexOrder order = indexes.remove(names.indexOf(name)).order();
    List<String> readers = new Deployments(live).reading(table.definition(), order);
    if (!readers.isEmpty() && indexes.stream().noneMatch(index -> index.order().equals(order))) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          describe(name, table)
              + " is used by deployment `"
              + String.join("` and `", readers)
              + "`");
    }
    if (indexes.isEmpty() && !TableHandle.connectorOf(table.definition()).equals("embedded")) {
      throw new SqlRecException(
          ErrorCode.INVALID,
          describe(name, table)
              + " is its last, and in this store only a table with an index finds its events");
    }
    return Edit.put(with(table, indexes));
  }

  /** Its statement stays as it was written, as far as that gives the same table. */
  Entry.StoredTable with(Entry.StoredTable table, List<EventIndex> indexes) {
    TableDefinition wanted = EventIndex.replaceAll(table.definition(), indexes);
    List<String> clauses = indexes.stream().map(index -> index.clause(wanted.schema())).toList();
    try {
      Entry.StoredTable respelled =
          parse(TableIndexes.replaced(table.sources().getFirst(), clauses), wanted);
      if (respelled.definition().equals(wanted)) {
        return respelled;
      }
    } catch (SqlRecException _) {
      // A metastore keeps no statement, and another dialect spells it otherwise.
    }
    return parse(DdlText.unmasked(wanted), wanted);
  }

  private Entry.StoredTable parse(String statement, TableDefinition table) {
    if (live.extensions().parse(SqlText.of(statement)) instanceof Statement.CreateTable create) {
      return Entry.StoredTable.of(create, table.database());
    }
    throw new SqlRecException(
        ErrorCode.INVALID, "the definition of `" + table.displayName() + "` cannot take an index");
  }

  private Entry.StoredTable table(TableName name) {
    return (Entry.StoredTable)
        live.definitions()
            .require(
                Entry.tableKey(
                    name.database() == null ? database : name.database().text(),
                    name.table().text()));
  }

  private static String describe(String index, Entry.StoredTable table) {
    return "index `" + index + "` of " + Entry.describe(table.key());
  }
}
