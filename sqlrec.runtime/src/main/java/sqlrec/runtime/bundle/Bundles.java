package sqlrec.runtime.bundle;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.Spelling;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.CatalogStore;
import sqlrec.api.catalog.SharedBundles;
import sqlrec.api.meter.Meters;
import sqlrec.runtime.bundle.BundleStatus.State;
import sqlrec.runtime.extension.Providers;
import sqlrec.runtime.function.StartLimit;

/** The bundles of one data folder, and of any shared catalog, in a running framework. */
public final class Bundles implements Deployment {
  private final Ledger ledger;
  private final Departures departures;
  private final UsedClasses usedClasses;
  private final BundleGauges gauges;
  private final Road road;
  private final Changes changes;
  private final DeployFolder folder;
  private final Settings settings;
  private volatile @Nullable Host host;
  private volatile @Nullable Replication replication;

  private Bundles(Container container, Path data, Settings settings, Meters meters)
      throws IOException {
    this.settings = settings;
    Path deploy = Files.createDirectories(data.resolve("deploy"));
    ledger = new Ledger(data.resolve("bundles"));
    usedClasses = new UsedClasses(container.context());
    departures =
        new Departures(settings, meters, new ClassLocks(container.context()), usedClasses::forget);
    gauges = new BundleGauges(meters);
    road = new Road(container, departures, usedClasses, gauges);
    changes = new Changes(container, road, ledger, meters);
    folder = new DeployFolder(deploy, changes);
  }

  /** Starts what was installed when the last process ended. */
  public static Bundles open(
      BundleContext context, ServiceComponentRuntime components, Settings settings, Meters meters) {
    Path data = settings.get(Settings.DATA_DIR);
    StartLimit limit =
        new StartLimit(Duration.ofSeconds(settings.get(Settings.BUNDLE_START_SECONDS)));
    try {
      Bundles bundles =
          new Bundles(new Container(context, components, limit), data, settings, meters);
      bundles.changes.restore();
      return bundles;
    } catch (IOException e) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING, "cannot keep bundles in " + data + " (SQLREC_DATA_DIR): " + e, e);
    }
  }

  @Override
  public Providers providers() {
    return road.providers();
  }

  @Override
  public void join(SharedBundles catalog) {
    Replication joined = new Replication(catalog, changes, this::ownStatuses, settings);
    replication = joined;
    // The open catalog can only be handed to another store once the engine runs.
    joined.join(
        name -> {
          Edition running = road.live().get(name);
          return running == null || running.services(CatalogStore.class).isEmpty();
        });
  }

  @Override
  public void attach(Host engine) {
    host = engine;
    road.attach(engine);
    Replication joined = replication;
    if (joined != null) {
      joined.attach(engine);
    }
    folder.catchUp();
    folder.follow();
  }

  @Override
  public void preview() {
    ledger.close();
    folder.catchUp();
  }

  @Override
  public String install(String path) {
    try {
      Path file = Path.of(path);
      return statement(() -> changes.install(file, false));
    } catch (InvalidPathException e) {
      throw new SqlRecException(ErrorCode.BAD_VALUE, "that is not a path: " + e.getReason(), e);
    }
  }

  @Override
  public String uninstall(String name) {
    return statement(() -> changes.uninstall(known(name, changes.names()), false));
  }

  @Override
  public String rollBack(String name) {
    return statement(() -> changes.rollBack(known(name, changes.names())));
  }

  @Override
  public List<BundleStatus> statuses() {
    Replication joined = replication;
    List<BundleStatus> all = joined != null ? joined.statuses() : ownStatuses();
    return all.stream()
        .sorted(
            Comparator.comparing((BundleStatus status) -> status.label().name())
                .thenComparing(BundleStatus::state))
        .toList();
  }

  @Override
  public List<Part> describe(String name) {
    Map<String, Edition> live = road.live();
    Edition edition = requireNonNull(live.get(known(name, live.keySet())));
    return new Description(edition, requireNonNull(host).generations().live())
        .parts(changes.previous(edition.label().name()));
  }

  @Override
  public void close() {
    folder.close();
    Replication joined = replication;
    if (joined != null) {
      joined.close();
    }
    changes.close();
    departures.close();
    gauges.close();
    usedClasses.close();
  }

  private List<BundleStatus> ownStatuses() {
    return Stream.of(
            road.live().values().stream()
                .map(edition -> new BundleStatus(edition.label(), State.ACTIVE, 0, "")),
            departures.statuses().stream(),
            changes.failedAtStart().stream(),
            folder.refusals().stream())
        .flatMap(statuses -> statuses)
        .toList();
  }

  private String statement(Supplier<String> change) {
    Replication joined = replication;
    if (joined != null) {
      return joined.spread(change);
    }
    if (!ledger.isOwner()) {
      throw new SqlRecException(
          ErrorCode.UNSUPPORTED,
          "another process keeps the bundles of this SQLREC_DATA_DIR; send the statement to that one, or use the deploy folder");
    }
    return change.get();
  }

  /** Names ignore case, unless two differ in nothing else. */
  private static String known(String name, Collection<String> names) {
    return names.contains(name)
        ? name
        : names.stream()
            .filter(name::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(
                () ->
                    new SqlRecException(
                        ErrorCode.NOT_FOUND,
                        "no bundle `" + name + "`" + Spelling.hint(name, names)));
  }
}
