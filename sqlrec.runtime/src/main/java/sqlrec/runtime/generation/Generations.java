package sqlrec.runtime.generation;

import static sqlrec.runtime.generation.Refusals.refuseBroken;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.ApiVersion;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.Claim;
import sqlrec.api.catalog.Definition;
import sqlrec.api.catalog.Partition;
import sqlrec.api.catalog.SharedBundles;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Change;
import sqlrec.api.engine.Role;
import sqlrec.parser.statement.ApiChange;
import sqlrec.runtime.definition.Edit;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.definition.ModelEntries;
import sqlrec.runtime.extension.Extensions;
import sqlrec.runtime.table.TableHandle;

/**
 * The live generation, and the one road to the next: build beside it, check, store, switch, drain.
 * It lets one change at a time onto that road.
 */
public final class Generations {
  private final ReentrantLock changing = new ReentrantLock();
  private final OpenCatalog catalog;
  private final Succession succession;
  private final CatalogMirror mirror;
  private final Commits commits;
  private boolean hasTurn;
  private volatile BundleFollowing bundles = BundleFollowing.NONE;

  public Generations(Catalog opened, Extensions extensions, Workers workers) {
    CatalogReader reader = new CatalogReader(workers.settings());
    CatalogReader.Reading first = reader.read(opened, extensions);
    this.catalog = new OpenCatalog(opened);
    this.succession =
        new Succession(new Generation(first.definitions(), extensions, workers, null, List.of()));
    this.mirror = new CatalogMirror(catalog, reader, first, succession);
    this.commits = new Commits(catalog, succession, mirror, new PendingDrops(workers.settings()));
  }

  /** Logs all that cannot be used or is doubtful. Later changes log only what is new. */
  public void reportProblems() {
    ProblemLog.report(live(), null);
  }

  /** The live generation, to look at and not to run on. */
  public Generation live() {
    return succession.live();
  }

  /** The generations that are no longer live, or never were, and are not yet closed. */
  public List<Generation> draining() {
    return succession.draining();
  }

  /** The live generation, which the caller must release. It never blocks. */
  public Generation lease() {
    return succession.lease();
  }

  /**
   * Makes the edit that {@code editor} derives from the live generation, or changes nothing and
   * throws.
   */
  public void change(Caller caller, Function<Generation, Edit> editor) {
    inTurn(
        () ->
            commits.commit(
                caller, editor.apply(live()), entry -> !(entry instanceof Entry.Api), false));
  }

  /** Starts or ends a rollout, or rolls an API back, or changes nothing and throws. */
  public void alterApi(Caller caller, String api, ApiChange change) {
    inTurn(() -> new ApiCommits(commits).alter(caller, api, change));
  }

  /** The versions that are kept of an API, oldest first. The last is the live one. */
  public List<ApiVersion> versions(String api) {
    List<ApiVersion> versions = new ArrayList<>();
    exclusively(
        () -> {
          mirror.catchUp();
          versions.addAll(new ApiCommits(commits).versions(api));
        });
    return versions;
  }

  /** Stores a service's record with another manifest, whether or not the service works. */
  public void annotate(Caller caller, Entry.Service service) {
    inTurn(() -> commits.commit(caller, Edit.put(service), _ -> false, false));
  }

  /** Moves to a generation of the same definitions, which takes up what has been preloaded. */
  void rebuild() {
    exclusively(
        () ->
            succession.switchTo(
                succession.successor(live().definitions()), succession::refuseBrokenApis));
  }

  /** Throws if {@link #change} would, and changes nothing. */
  public void rehearse(Caller caller, Function<Generation, Edit> editor) {
    inTurn(() -> commits.commit(caller, editor.apply(live()), _ -> true, true));
  }

  /**
   * Runs work while no other thread or replica changes anything, and with the live generation up to
   * date in its definitions and bundles. The work may make changes.
   */
  public void inTurn(Runnable work) {
    while (!tryInTurn(work)) {
      bundles.follow();
    }
  }

  /** From now on a turn begins only once these bundles have been followed. */
  public void waitFor(BundleFollowing shared) {
    bundles = shared;
  }

  /** False, with nothing done, if there are bundles to follow first. */
  private boolean tryInTurn(Runnable work) {
    AtomicBoolean isBehind = new AtomicBoolean();
    exclusively(
        () -> {
          if (hasTurn) {
            work.run();
            return;
          }
          catalog.reopenIfLost();
          try (Claim _ = catalog.get().lockChanges()) {
            hasTurn = true;
            isBehind.set(bundles.isBehind());
            if (!isBehind.get()) {
              catchUp();
              work.run();
            }
          } finally {
            hasTurn = false;
          }
        });
    return !isBehind.get();
  }

  /** Makes live what others have stored by now. */
  public void catchUp() {
    exclusively(mirror::catchUp);
  }

  /** Makes live, here at once and soon on the replicas, what Flink has changed by a statement. */
  public void followFlink(String statement) {
    exclusively(
        () -> {
          catalog.get().announce(statement);
          catchUp();
        });
  }

  /** See {@link Catalog#partitions}. */
  public List<Partition> partitions(TableDefinition table) {
    return catalog.get().partitions(table.database(), table.name());
  }

  /** See {@link Catalog#partitionKeys}. */
  public List<String> partitionKeys(TableDefinition table) {
    return catalog.get().partitionKeys(table.database(), table.name());
  }

  /** See {@link Catalog#claim}. */
  public Optional<Claim> claim(String work) {
    return catalog.get().claim(work);
  }

  /** Those of the store that is open now. */
  public Optional<SharedBundles> sharedBundles() {
    return catalog.get().sharedBundles();
  }

  /** See {@link Catalog#onChange}. The listener stays when another store takes over. */
  public void onCatalogChange(Runnable listener) {
    exclusively(() -> catalog.onChange(listener));
  }

  public ModelEntries modelEntries() {
    return commits.modelEntries();
  }

  public void requireWritable() {
    catalog.requireWritable();
  }

  public List<Change> apply(Caller caller, List<SqlText> scripts, boolean dryRun) {
    caller.require(Role.DEVELOPER, "applying definitions");
    List<Change> changes = new ArrayList<>();
    inTurn(() -> changes.addAll(commits.apply(caller, scripts, dryRun)));
    return changes;
  }

  /** Follows a catalog that others have changed, or throws. */
  public void reloadIfChanged() {
    exclusively(catalog.get().isWritable() ? mirror::catchUp : mirror::followSettledFolder);
  }

  /** Reads the catalog again, and empties the row caches. */
  public void flush() {
    new ServiceLoading(this).mend();
    exclusively(
        () -> {
          mirror.reload();
          live().tables().forEach(TableHandle::flush);
        });
  }

  /**
   * Moves to other extensions, or changes nothing and throws.
   *
   * @param mayBreakUnused whether functions that no API uses may stop working
   * @param beforeSwitch runs once all checks have passed, and may still refuse
   */
  public void use(Extensions extensions, boolean mayBreakUnused, Runnable beforeSwitch) {
    exclusively(
        () -> {
          Generation live = live();
          succession.switchTo(
              new Generation(live.definitions(), extensions, live.workers(), live, List.of()),
              next -> {
                succession.refuseBrokenApis(next);
                // A table may have rows that only this process holds.
                refuseBroken(
                    next,
                    key ->
                        !live.failures().containsKey(key)
                            && (!mayBreakUnused || key.kind() == Definition.Kind.TABLE));
                ConnectorTrial.run(live, next);
                beforeSwitch.run();
              });
        });
  }

  /**
   * Hands the catalog from one store to another, or stays with the first and throws. A file lock
   * allows only one at a time, so changes wait meanwhile; requests never need the catalog.
   */
  public void reopenCatalog(Supplier<Catalog> next, Supplier<Catalog> current) {
    exclusively(() -> catalog.handOver(next, current));
  }

  /** The live generation, and those that are not yet closed. */
  public List<Generation> all() {
    return Stream.concat(Stream.of(live()), draining().stream()).distinct().toList();
  }

  /**
   * Waits for a change that is under way, and then gives no more leases. The result completes when
   * all work has ended and all tables are closed.
   */
  public CompletableFuture<Void> retireAll() {
    changing.lock();
    try {
      return succession.end();
    } finally {
      changing.unlock();
    }
  }

  public void closeCatalog() {
    changing.lock();
    try {
      catalog.get().close();
    } finally {
      changing.unlock();
    }
  }

  private void exclusively(Runnable change) {
    changing.lock();
    try {
      lease().release();
      change.run();
    } finally {
      changing.unlock();
    }
  }
}
