package sqlrec.runtime;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import sqlrec.api.ErrorCode;
import sqlrec.api.Settings;
import sqlrec.api.SqlRecException;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.Catalog;
import sqlrec.api.catalog.CatalogStore;
import sqlrec.api.connector.Connector;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.engine.Diagnostic;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.EngineStarter;
import sqlrec.api.function.FunctionPack;
import sqlrec.api.meter.Meters;
import sqlrec.runtime.generation.Extensions;
import sqlrec.runtime.generation.Generations;
import sqlrec.runtime.generation.ScriptCheck;
import sqlrec.runtime.generation.Workers;

/**
 * Starts engines, and moves each to a new generation when a connector or function pack comes or
 * goes.
 */
@Component(service = EngineStarter.class)
public final class Engines implements EngineStarter {
  private final Dialect dialect;
  private final Meters meters;
  private final Ranked<Connector> connectors = new Ranked<>();
  private final Ranked<FunctionPack> packs = new Ranked<>();
  private final Ranked<CatalogStore> stores = new Ranked<>();
  private final Set<Generations> running = new HashSet<>();

  @Activate
  public Engines(@Reference Dialect dialect, @Reference Meters meters) {
    this.dialect = dialect;
    this.meters = meters;
  }

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  public synchronized void addConnector(Connector connector, Map<String, Object> properties) {
    connectors.add(connector, properties);
    refresh();
  }

  public synchronized void removeConnector(Connector connector) {
    connectors.remove(connector);
    refresh();
  }

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  public synchronized void addPack(FunctionPack pack, Map<String, Object> properties) {
    packs.add(pack, properties);
    refresh();
  }

  public synchronized void removePack(FunctionPack pack) {
    packs.remove(pack);
    refresh();
  }

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  public synchronized void addStore(CatalogStore store, Map<String, Object> properties) {
    stores.add(store, properties);
  }

  public synchronized void removeStore(CatalogStore store) {
    stores.remove(store);
  }

  @Override
  public synchronized Engine start(Settings settings) {
    Catalog catalog =
        stores.bestFirst().stream()
            .filter(store -> store.appliesTo(settings))
            .findFirst()
            .orElseThrow(
                () ->
                    new SqlRecException(
                        ErrorCode.BAD_SETTING, "no installed catalog store fits these settings"))
            .open(settings);
    Workers workers = Workers.start(settings);
    try {
      Generations generations = new Generations(catalog, extensions(), workers);
      running.add(generations);
      return new RunningEngine(generations, meters, () -> stop(generations, workers));
    } catch (RuntimeException failure) {
      workers.stop();
      catalog.close();
      throw failure;
    }
  }

  @Override
  public synchronized List<Diagnostic> check(List<SqlText> scripts, Settings settings) {
    Workers workers = Workers.start(settings);
    try {
      return ScriptCheck.run(scripts, extensions(), workers);
    } finally {
      workers.stop();
    }
  }

  private void stop(Generations generations, Workers workers) {
    synchronized (this) {
      running.remove(generations);
    }
    generations.close();
    workers.stop();
  }

  private void refresh() {
    running.forEach(generations -> generations.use(extensions()));
  }

  private Extensions extensions() {
    return Extensions.of(connectors.bestFirst(), packs.bestFirst(), dialect, meters);
  }

  /** Services in the order of their {@code service.ranking}; of two equals, the earlier wins. */
  private static final class Ranked<T> {
    private final Map<T, Integer> rankings = new LinkedHashMap<>();

    void add(T service, Map<String, Object> properties) {
      rankings.put(
          service, properties.get("service.ranking") instanceof Integer ranking ? ranking : 0);
    }

    void remove(T service) {
      rankings.remove(service);
    }

    List<T> bestFirst() {
      return rankings.entrySet().stream()
          .sorted(Map.Entry.<T, Integer>comparingByValue().reversed())
          .map(Map.Entry::getKey)
          .toList();
    }
  }
}
