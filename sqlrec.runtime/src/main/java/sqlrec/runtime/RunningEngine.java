package sqlrec.runtime;

import static java.util.Objects.requireNonNull;

import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.CatalogStore;
import sqlrec.api.catalog.Definition;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.engine.ApiSignature;
import sqlrec.api.engine.Caller;
import sqlrec.api.engine.Change;
import sqlrec.api.engine.Credentials;
import sqlrec.api.engine.DumpFile;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.Role;
import sqlrec.api.engine.Session;
import sqlrec.api.engine.Site;
import sqlrec.api.inspect.Inspector;
import sqlrec.api.meter.Meters;
import sqlrec.compiler.program.Program;
import sqlrec.runtime.access.Logins;
import sqlrec.runtime.bundle.Deployment;
import sqlrec.runtime.bundle.Host;
import sqlrec.runtime.definition.Entry;
import sqlrec.runtime.extension.Extensions;
import sqlrec.runtime.extension.Providers;
import sqlrec.runtime.generation.Generation;
import sqlrec.runtime.generation.Generations;
import sqlrec.runtime.generation.Publication;
import sqlrec.runtime.generation.Workers;
import sqlrec.runtime.inspect.CatalogInspector;
import sqlrec.runtime.model.Models;
import sqlrec.runtime.offline.OfflineWork;
import sqlrec.runtime.script.Dump;
import sqlrec.runtime.session.BundleStatements;
import sqlrec.runtime.session.LocalSession;

/** An engine over one catalog, and the bundles of one data folder. */
final class RunningEngine implements Engine, Host {
  private final Deployment deployment;
  private final Settings settings;
  private final Dialect dialect;
  private final Meters meters;
  private final Workers workers;
  private final Generations generations;
  private final FrontEnds frontEnds;
  private final Sites sites = new Sites();
  private final Logins logins;
  private final Routine reviews;
  private final Routine reloads;
  private final Models models;
  private final OfflineWork offline;
  private final Routine jobs;
  private CatalogStore store;

  RunningEngine(Deployment deployment, Settings settings, Dialect dialect, Meters meters) {
    this.deployment = deployment;
    this.settings = settings;
    this.dialect = dialect;
    this.meters = meters;
    Providers providers = deployment.providers();
    store = providers.storeFor(settings);
    Catalog catalog = store.open(settings);
    workers = Workers.start(settings, meters);
    try {
      catalog.sharedBundles().ifPresent(deployment::join);
      providers = deployment.providers();
      generations = new Generations(catalog, Extensions.of(providers, dialect, meters), workers);
    } catch (RuntimeException failure) {
      workers.stop();
      catalog.close();
      throw failure;
    }
    models = new Models(generations, settings);
    offline = new OfflineWork(generations, settings);
    frontEnds = new FrontEnds(this, providers.frontEnds(), workers.startLimit());
    logins = new Logins(providers.authenticators(), settings);
    workers.traces().use(providers.spanExporters());
    sites.use(providers.sites());
    deployment.attach(this);
    generations.reportProblems();
    reviews =
        new Routine(
            "sqlrec-logins", Duration.ofSeconds(1), logins::review, "cannot review the logins");
    reloads =
        new Routine(
            "sqlrec-catalog",
            Duration.ofMillis(500),
            generations::reloadIfChanged,
            "the last good definitions keep serving");
    generations.onCatalogChange(reloads::hurry);
    jobs =
        new Routine(
            "sqlrec-jobs",
            Duration.ofMillis(Math.max(10, settings.get(Settings.COMPLETION_CHECK_CACHE_INTERVAL))),
            models::advance,
            "cannot record the state of a job");
  }

  @Override
  public Caller authenticate(Credentials credentials, boolean isLocal) {
    return logins.authenticate(credentials, isLocal);
  }

  @Override
  public @Nullable Caller recognize(Credentials credentials, boolean isLocal) {
    return logins.recognize(credentials, isLocal);
  }

  @Override
  public List<ApiSignature> apis() {
    Generation live = generations.live();
    List<ApiSignature> apis = new ArrayList<>();
    for (String name : live.definitions().names(Definition.Kind.API, "")) {
      Generation serving = live.serving(name);
      Program program = serving == null ? null : serving.api(name);
      if (program != null) {
        apis.add(new ApiSignature(name, program.inputs(), program.result()));
      }
    }
    return apis;
  }

  @Override
  public Session openSession(
      Caller caller, Map<String, String> variables, Map<String, String> metricTags) {
    return new LocalSession(
        generations,
        new BundleStatements(deployment, generations),
        models,
        offline.openSession(),
        () -> logins.current(caller),
        variables,
        metricTags);
  }

  @Override
  public List<URI> serve(Settings listening, Consumer<URI> onLoss) {
    List<URI> addresses = frontEnds.serve(listening, onLoss);
    models.adoptFromReplicas();
    offline.outlastSessions();
    String host = listening.get(Settings.BIND_ADDRESS);
    if (!logins.isRequired() && !new InetSocketAddress(host, 0).getAddress().isLoopbackAddress()) {
      LoggerFactory.getLogger(RunningEngine.class)
          .warn(
              "BIND_ADDRESS is {} and there are no users, so whoever reaches the server may run SQL; see `sqlrec user add`",
              host);
    }
    return addresses;
  }

  @Override
  public ApiRequest request(String api) {
    Generation generation = generations.lease();
    String name = api.strip().toLowerCase(Locale.ROOT);
    Publication published = generation.apis().find(name);
    if (published != null) {
      return new ApiCall(generation, published);
    }
    Generation standIn = generation.serving(name);
    if (standIn != null && standIn.tryRetain()) {
      generation.release();
      return new ApiCall(standIn, requireNonNull(standIn.apis().find(name)).withoutTrial());
    }
    generation.release();
    Definition.Key key =
        generation.definitions().require(Entry.key(Definition.Kind.API, api)).key();
    throw new SqlRecException(
        ErrorCode.EXECUTION, requireNonNull(generation.failures().get(key)).getFirst().reason());
  }

  @Override
  public List<Change> apply(Caller caller, List<SqlText> scripts, boolean dryRun) {
    return generations.apply(caller, scripts, dryRun);
  }

  @Override
  public List<DumpFile> dump(Caller caller) {
    caller.require(Role.DEVELOPER, "a dump");
    generations.catchUp();
    return Dump.of(generations.live(), generations.modelEntries());
  }

  @Override
  public Inspector inspect(Caller caller) {
    caller.require(Role.DEVELOPER, "reading the catalog");
    return new CatalogInspector(generations);
  }

  @Override
  public Site.Response visit(Site.Request request) {
    return sites.serve(this, request);
  }

  @Override
  public Meters meters() {
    return meters;
  }

  @Override
  public Generations generations() {
    return generations;
  }

  @Override
  public void adopt(Providers next, boolean mayBreakUnused, Runnable record) {
    Providers before = deployment.providers();
    generations.use(
        Extensions.of(next, dialect, meters),
        mayBreakUnused,
        () -> {
          try {
            handOver(next);
            record.run();
          } catch (RuntimeException refusal) {
            handOver(before);
            throw refusal;
          }
        });
  }

  @Override
  public CompletableFuture<Void> listenersRetired() {
    return CompletableFuture.allOf(frontEnds.retired(), sites.retired());
  }

  @Override
  public void close() {
    new Shutdown(settings, frontEnds, generations).run(this::stopBackground, deployment::close);
    workers.stop();
  }

  private void stopBackground() {
    jobs.close();
    reloads.close();
    reviews.close();
    models.close();
    offline.close();
  }

  /**
   * Another catalog store takes over only when the one in use goes; otherwise at the next start.
   */
  private void handOver(Providers next) {
    logins.use(next.authenticators());
    workers.traces().use(next.spanExporters());
    if (!next.offers(store)) {
      CatalogStore current = store;
      CatalogStore successor = workers.startLimit().call(() -> next.storeFor(settings));
      generations.reopenCatalog(
          () -> workers.startLimit().call(() -> successor.open(settings)),
          () -> current.open(settings));
      store = successor;
    }
    frontEnds.use(next.frontEnds());
    sites.use(next.sites());
  }
}
