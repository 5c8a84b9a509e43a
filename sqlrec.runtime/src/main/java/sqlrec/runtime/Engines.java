package sqlrec.runtime;

import java.util.List;
import java.util.function.Function;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import sqlrec.api.Settings;
import sqlrec.api.SqlText;
import sqlrec.api.catalog.CatalogStore;
import sqlrec.api.connector.Connector;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.dialect.Translator;
import sqlrec.api.engine.Diagnostic;
import sqlrec.api.engine.Engine;
import sqlrec.api.engine.EngineStarter;
import sqlrec.api.function.FunctionPack;
import sqlrec.api.gateway.Gateway;
import sqlrec.api.meter.Meters;
import sqlrec.parser.outline.StatementLimits;
import sqlrec.runtime.bundle.Bundles;
import sqlrec.runtime.bundle.Deployment;
import sqlrec.runtime.bundle.FixedDeployment;
import sqlrec.runtime.extension.Extensions;
import sqlrec.runtime.generation.Workers;
import sqlrec.runtime.limits.LimitedDialect;
import sqlrec.runtime.script.ScriptCheck;
import sqlrec.runtime.service.ModelProviders;

/** Starts engines on the bundles that are installed. */
@Component(service = EngineStarter.class)
public final class Engines implements EngineStarter {
  private final Dialect dialect;
  private final Meters meters;
  private final Function<Settings, Deployment> deployments;

  @Activate
  public Engines(
      BundleContext context,
      @Reference ServiceComponentRuntime components,
      @Reference Dialect dialect,
      @Reference Meters meters) {
    this.dialect = dialect;
    this.meters = meters;
    this.deployments = settings -> Bundles.open(context, components, settings, meters);
  }

  /** For use outside an OSGi framework, where the providers never change. */
  public Engines(
      Dialect dialect,
      Meters meters,
      List<Connector> connectors,
      List<FunctionPack> packs,
      CatalogStore store) {
    this(dialect, meters, connectors, packs, store, ModelProviders.NONE);
  }

  /** The same, with model back ends, platforms and gateways. */
  public Engines(
      Dialect dialect,
      Meters meters,
      List<Connector> connectors,
      List<FunctionPack> packs,
      CatalogStore store,
      ModelProviders models,
      Gateway... gateways) {
    this(dialect, meters, connectors, packs, store, models, List.of(), gateways);
  }

  /** The same, with other dialects. */
  public Engines(
      Dialect dialect,
      Meters meters,
      List<Connector> connectors,
      List<FunctionPack> packs,
      CatalogStore store,
      ModelProviders models,
      List<Translator> translators,
      Gateway... gateways) {
    this.dialect = dialect;
    this.meters = meters;
    this.deployments =
        _ -> new FixedDeployment(connectors, packs, store, models, List.of(gateways), translators);
  }

  @Override
  public Engine start(Settings settings) {
    Deployment deployment = deployments.apply(settings);
    try {
      return new RunningEngine(deployment, settings, limited(settings), meters);
    } catch (RuntimeException failure) {
      deployment.close();
      throw failure;
    }
  }

  @Override
  public List<Diagnostic> check(List<SqlText> scripts, Settings settings) {
    Workers workers = Workers.start(settings, meters);
    try (Deployment deployment = deployments.apply(settings)) {
      deployment.preview();
      return ScriptCheck.run(
          scripts, Extensions.of(deployment.providers(), limited(settings), meters), workers);
    } finally {
      workers.stop();
    }
  }

  private Dialect limited(Settings settings) {
    return new LimitedDialect(dialect, StatementLimits.of(settings));
  }
}
