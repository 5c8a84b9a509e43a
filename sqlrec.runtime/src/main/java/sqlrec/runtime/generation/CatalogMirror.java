package sqlrec.runtime.generation;

import static sqlrec.runtime.generation.Refusals.refuseBroken;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Definition;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Role;
import sqlrec.runtime.definition.Definitions;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;

/** Keeps the live definitions and the catalog alike. One thread uses it at a time. */
final class CatalogMirror {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogMirror.class);
  private static final Caller FOLDER = new Caller("(schema folder)", Role.ADMIN, Set.of());
  private static final Caller ELSEWHERE = new Caller("(elsewhere)", Role.ADMIN, Set.of());

  private final OpenCatalog catalog;
  private final CatalogReader reader;
  private final Succession succession;

  /** Functions defined at run time over a catalog that cannot store them. */
  private final Map<Definition.Key, Entry> unstored = new LinkedHashMap<>();

  private final FolderApis folderApis = new FolderApis();

  private Definitions loaded;
  private Definitions accepted;
  private Object loadedRevision;
  private Object seenRevision;

  /** {@code first} is what the live generation was built from. */
  CatalogMirror(
      OpenCatalog catalog,
      CatalogReader reader,
      CatalogReader.Reading first,
      Succession succession) {
    this.catalog = catalog;
    this.reader = reader;
    this.succession = succession;
    this.loaded = first.definitions();
    this.loadedRevision = first.revision();
    this.seenRevision = first.revision();
    this.accepted = loaded;
    if (!catalog.get().isWritable()) {
      folderApis.stamp(null, succession.live(), FOLDER);
    }
  }

  /** Makes live what others have stored by now. */
  void catchUp() {
    catalog.reopenIfLost();
    if (catalog.get().isWritable() && !catalog.get().revision().equals(loadedRevision)) {
      followStore(false);
    }
  }

  /** Reads all again, whatever the revision says. */
  void reload() {
    catalog.reopenIfLost();
    if (catalog.get().isWritable()) {
      catalog.get().refresh();
      followStore(true);
    } else {
      switchToFolder(succession::refuseBrokenApis);
    }
  }

  /** Waits until the files have been left alone since the last call. */
  void followSettledFolder() {
    Object before = seenRevision;
    seenRevision = catalog.get().revision();
    if (seenRevision.equals(loadedRevision) || !seenRevision.equals(before)) {
      return;
    }
    loadedRevision = seenRevision;
    Generation old = succession.live();
    switchToFolder(
        next -> {
          succession.refuseBrokenApis(next);
          refuseBroken(
              next, key -> old.definitions().find(key) != null && !old.failures().containsKey(key));
        });
    Edit.between(old.definitions(), succession.live().definitions()).audit(FOLDER);
    LOG.info("the definitions have been loaded again");
  }

  /** Stores an edit with the versions of APIs that it makes. {@code next} becomes live after it. */
  void store(Edit edit, Generation next, Caller author) {
    Generation live = succession.live();
    if (!catalog.get().isWritable()) {
      edit.changed().stream()
          .filter(entry -> !(entry instanceof Entry.Api))
          .forEach(entry -> unstored.put(entry.key(), entry));
      folderApis.stamp(live, next, author);
      return;
    }
    List<Entry.Api> stamped =
        catalog.get().keepsVersions() ? Versions.stamp(live, next, author.name()) : List.of();
    // These only record what is live already, so they need not be part of the change.
    Edit earlier = Edit.NONE.and(Versions.unrecorded(stamped, live));
    if (!earlier.isEmpty()) {
      catalog.get().store(earlier.definitions(), List.of());
    }
    catalog.get().store(edit.and(stamped).definitions(), edit.records(), edit.removed());
  }

  List<ApiVersion> versions(String api) {
    return catalog.get().isWritable() ? catalog.get().loadVersions(api) : folderApis.versions(api);
  }

  private void switchToFolder(Consumer<Generation> check) {
    Generation live = succession.live();
    succession.switchTo(
        succession.successor(FolderApis.merge(readFolder(), accepted, live.definitions())),
        check.andThen(next -> folderApis.stamp(live, next, FOLDER)));
    accepted = loaded;
  }

  /**
   * What is stored cannot be refused. An API that it breaks keeps its last good program, and a
   * table that it lacks keeps its rows.
   */
  private void followStore(boolean evenIfSame) {
    Generation live = succession.live();
    CatalogReader.Reading stored = reader.read(catalog.get(), live.extensions());
    Edit edit = Edit.between(live.definitions(), stored.definitions());
    if (evenIfSame || !edit.isEmpty()) {
      succession.switchTo(
          succession.successor(live.definitions().with(edit.changed(), edit.removed())), _ -> {});
      edit.audit(ELSEWHERE);
    }
    loadedRevision = stored.revision();
  }

  /** A function defined at run time gives way when its file is edited. */
  private Definitions readFolder() {
    Definitions before = loaded;
    loaded = reader.read(catalog.get(), succession.live().extensions()).definitions();
    loaded.all(Entry.SqlFunction.class).stream()
        .filter(function -> !Edit.isSame(function, before.find(function.key())))
        .forEach(function -> unstored.remove(function.key()));
    return loaded.with(unstored.values(), List.of());
  }
}
