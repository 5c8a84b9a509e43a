package sqlrec.runtime.definition;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.ModelRecord;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Role;
import sqlrec.compiler.program.Program;
import sqlrec.runtime.access.Audit;
import sqlrec.runtime.extension.Extensions;
import sqlrec.runtime.secret.Secrets;
import sqlrec.runtime.table.TableHandle;

/**
 * A change to the catalog.
 *
 * @param compiled programs of changed functions that are compiled already
 */
public record Edit(List<Entry> changed, List<Definition.Key> removed, List<Program> compiled) {
  public static final Edit NONE = new Edit(List.of(), List.of(), List.of());

  /** What turns one state of a catalog into another. */
  public static Edit between(Definitions old, Definitions now) {
    return new Edit(
        now.all(Entry.class).stream()
            .filter(
                entry ->
                    old.find(entry.key()) instanceof Entry.Recorded before
                        ? !before.record().equals(((Entry.Recorded) entry).record())
                        : !isSame(entry, old.find(entry.key())))
            .toList(),
        old.all(Entry.class).stream().map(Entry::key).filter(key -> now.find(key) == null).toList(),
        List.of());
  }

  /** Whether defining an entry would leave all as it is. */
  public static boolean isSame(Entry entry, @Nullable Entry existing) {
    return switch (existing) {
      case null -> false;
      case Entry.StoredTable table ->
          table.definition().equals(((Entry.StoredTable) entry).definition())
              && table.layout().equals(((Entry.StoredTable) entry).layout());
      case Entry.JavaClass function ->
          function.className().equals(((Entry.JavaClass) entry).className());
      case Entry.Api api ->
          api.function().equals(((Entry.Api) entry).function())
              && api.state().equals(((Entry.Api) entry).state());
      case Entry.Model model -> model.definition().equals(((Entry.Model) entry).definition());
      case Entry.Service service -> service.plan().equals(((Entry.Service) entry).plan());
      default -> existing.toDefinition().equals(entry.toDefinition());
    };
  }

  /** This edit with more entries, which replace its own of the same keys. */
  public Edit and(List<? extends Entry> more) {
    Map<Definition.Key, Entry> all = new LinkedHashMap<>();
    changed.forEach(entry -> all.put(entry.key(), entry));
    more.forEach(entry -> all.put(entry.key(), entry));
    return new Edit(List.copyOf(all.values()), removed, compiled);
  }

  public boolean isEmpty() {
    return changed.isEmpty() && removed.isEmpty();
  }

  /** It comes before any table is opened, since opening one may already do harm. */
  public void requireRights(Caller caller, Extensions extensions) {
    for (Entry entry : changed) {
      if (entry instanceof Entry.StoredTable(TableDefinition table, _, _)) {
        requireRights(caller, extensions, table);
      }
    }
  }

  public static void requireRights(Caller caller, Extensions extensions, TableDefinition table) {
    if (Secrets.areReferredToIn(table.options())) {
      // The other options could send it to any server.
      caller.require(Role.ADMIN, "a reference to a secret");
    }
    Connector connector = extensions.connectors().get(TableHandle.connectorOf(table));
    if (connector != null && connector.needsAdmin(table)) {
      caller.require(
          Role.ADMIN,
          Entry.describe(Entry.tableKey(table.database(), table.name()))
              + " could reach the server's own files or run code on it, so it");
    }
  }

  public List<Definition> definitions() {
    return changed.stream()
        .filter(entry -> !(entry instanceof Entry.Recorded))
        .map(Entry::toDefinition)
        .toList();
  }

  public List<ModelRecord> records() {
    return changed.stream()
        .filter(Entry.Recorded.class::isInstance)
        .map(entry -> ((Entry.Recorded) entry).record())
        .toList();
  }

  public void audit(Caller caller) {
    changed.forEach(entry -> Audit.record(caller.name(), "defined " + Entry.describe(entry.key())));
    removed.forEach(key -> Audit.record(caller.name(), "dropped " + Entry.describe(key)));
  }

  public static Edit put(Entry entry) {
    return new Edit(List.of(entry), List.of(), List.of());
  }

  public static Edit remove(List<Definition.Key> keys) {
    return new Edit(List.of(), keys, List.of());
  }
}
