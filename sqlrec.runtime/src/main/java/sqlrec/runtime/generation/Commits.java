package sqlrec.runtime.generation;

import static sqlrec.runtime.generation.Refusals.refuse;
import static sqlrec.runtime.generation.Refusals.refuseOn;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Script;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Change;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.LowerCase;
import sqlrec.runtime.definition.ModelEntries;
import sqlrec.runtime.offline.OfflineFolder;
import sqlrec.runtime.table.TableHandle;

/** Checks edits, stores them and makes them live. The caller has the turn. */
record Commits(
    OpenCatalog catalog, Succession succession, CatalogMirror mirror, PendingDrops drops) {
  ModelEntries modelEntries() {
    Generation live = succession.live();
    return new ModelEntries(
        live.extensions(), live.workers().settings(), catalog.get().isWritable());
  }

  /** Commits what is new or different in some scripts. */
  List<Change> apply(Caller caller, List<SqlText> scripts, boolean dryRun) {
    Definitions existing = succession.live().definitions();
    ScriptReader given =
        new ScriptReader(
            modelEntries(),
            succession.live().extensions().dialect(),
            caller,
            existing,
            scripts.stream().map(text -> new Script(text, Definitions.DEFAULT_DATABASE)).toList());
    refuseOn(given.diagnostics());
    List<Entry> changed =
        given.entries().stream()
            .filter(entry -> !Edit.isSame(entry, existing.find(entry.key())))
            .map(entry -> catalog.get().keepsSpelling() ? entry : LowerCase.of(entry))
            .filter(entry -> !Edit.isSame(entry, existing.find(entry.key())))
            .toList();
    commit(caller, new Edit(changed, List.of(), List.of()), _ -> true, dryRun);
    return changed.stream()
        .map(entry -> new Change(entry.key(), existing.find(entry.key()) != null))
        .toList();
  }

  /** Refuses an edit that breaks a working API, or leaves one of {@code mustWork} broken. */
  void commit(Caller caller, Edit asked, Predicate<Entry> mustWork, boolean dryRun) {
    Generation live = succession.live();
    Edit edit = catalog.get().keepsSpelling() ? asked : LowerCase.of(asked, live.definitions());
    if (edit.isEmpty()) {
      return;
    }
    if (!edit.removed().isEmpty()
        || !edit.changed().stream().allMatch(Entry.SqlFunction.class::isInstance)) {
      catalog.requireWritable();
    }
    commitAllowed(caller, edit, mustWork, dryRun);
  }

  /** Like {@link #commit}, for an edit that is kept in memory if the catalog cannot store it. */
  void commitAllowed(Caller caller, Edit asked, Predicate<Entry> mustWork, boolean dryRun) {
    Generation live = succession.live();
    asked.requireRights(caller, live.extensions());
    modelEntries().admit(caller, asked, live.definitions());
    Edit edit = asked.and(Versions.unpinnedBy(asked, live));
    if (catalog.get().isWritable()) {
      drops.finish(live);
    }
    Generation candidate =
        new Generation(
            live.definitions().with(edit.changed(), edit.removed()),
            live.extensions(),
            live.workers(),
            live,
            edit.compiled());
    Consumer<Generation> check =
        next -> {
          refuse(
              edit.changed().stream()
                  .filter(mustWork)
                  .flatMap(entry -> next.failures().getOrDefault(entry.key(), List.of()).stream())
                  .toList());
          succession.refuseBrokenApis(next);
        };
    if (dryRun) {
      try {
        check.accept(candidate);
      } finally {
        candidate.release();
      }
      return;
    }
    storeAndSwitch(caller, edit, candidate, check);
  }

  private void storeAndSwitch(
      Caller caller, Edit edit, Generation candidate, Consumer<Generation> check) {
    Generation old = succession.lease();
    try {
      succession.switchTo(
          candidate,
          check.andThen(
              _ -> {
                drops.note(old.tables(edit.removed()));
                mirror.store(edit, candidate, caller);
                edit.audit(caller);
              }));
      dropRows(old.tables(edit.removed()));
    } finally {
      old.release();
    }
  }

  private void dropRows(List<TableHandle> tables) {
    try {
      tables.forEach(TableHandle::drop);
      tables.forEach(table -> OfflineFolder.drop(table.definition(), succession.live()));
    } finally {
      if (!tables.isEmpty()) {
        drops.clear();
      }
    }
  }
}
