package sqlrec.runtime.bundle;

import java.util.List;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.CatalogStore;
import sqlrec.api.catalog.SharedBundles;
import sqlrec.api.connector.Connector;
import sqlrec.api.dialect.Translator;
import sqlrec.api.function.FunctionPack;
import sqlrec.api.gateway.Gateway;
import sqlrec.runtime.bundle.Deployment.Part;
import sqlrec.runtime.extension.Providers;
import sqlrec.runtime.service.ModelProviders;

/** Providers that are given once, where there is no OSGi framework. */
public record FixedDeployment(
    List<Connector> connectors,
    List<FunctionPack> packs,
    CatalogStore store,
    ModelProviders models,
    List<Gateway> gateways,
    List<Translator> translators)
    implements Deployment {
  @Override
  public Providers providers() {
    return new Providers(
        connectors,
        List.of(),
        List.of(),
        packs,
        List.of(store),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        models,
        gateways,
        translators,
        this::load);
  }

  @Override
  public void join(SharedBundles catalog) {
    // With no framework, no bundle can start.
  }

  @Override
  public void attach(Host host) {
    // Nothing ever changes.
  }

  @Override
  public void preview() {
    // There is no deploy folder.
  }

  @Override
  public String install(String path) {
    throw noFramework();
  }

  @Override
  public String uninstall(String name) {
    throw noFramework();
  }

  @Override
  public String rollBack(String name) {
    throw noFramework();
  }

  @Override
  public List<BundleStatus> statuses() {
    return List.of();
  }

  @Override
  public List<Part> describe(String name) {
    throw noFramework();
  }

  @Override
  public void close() {
    // The providers belong to the caller.
  }

  private Class<?> load(String name) {
    try {
      return Class.forName(name, false, getClass().getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new SqlRecException(ErrorCode.NOT_FOUND, "there is no class " + name, e);
    }
  }

  private static SqlRecException noFramework() {
    return new SqlRecException(
        ErrorCode.UNSUPPORTED, "this engine runs outside OSGi, and has no bundles");
  }
}
