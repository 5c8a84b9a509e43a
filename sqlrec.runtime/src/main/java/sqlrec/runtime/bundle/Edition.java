package sqlrec.runtime.bundle;

import java.sql.Driver;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.catalog.CatalogStore;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ShardAlgorithm;
import sqlrec.api.dialect.Translator;
import sqlrec.api.engine.Authenticator;
import sqlrec.api.engine.FrontEnd;
import sqlrec.api.engine.Site;
import sqlrec.api.function.FunctionPack;
import sqlrec.api.function.ScalarFunction;
import sqlrec.api.function.TableFunction;
import sqlrec.api.gateway.Gateway;
import sqlrec.api.model.ModelBackend;
import sqlrec.api.model.Platform;
import sqlrec.api.trace.SpanExporter;
import sqlrec.runtime.extension.Providers;
import sqlrec.runtime.function.Faults;
import sqlrec.runtime.service.ModelProviders;

/**
 * One version of a bundle, running.
 *
 * @param offers its connectors, function packs, and other extensions, as they were at its start
 */
record Edition(Label label, Source source, Bundle bundle, List<Offer> offers) {
  /** One service. A function pack is held as a {@link Pack}. */
  record Offer(Class<?> kind, Object service, int ranking) {}

  /** A pack's functions, asked for once: a generation tells them apart by identity. */
  record Pack(List<ScalarFunction> scalarFunctions, List<TableFunction> tableFunctions)
      implements FunctionPack {}

  /** Of equal rankings, the earlier edition's service comes first. */
  static Providers providersOf(Collection<Edition> editions) {
    List<Offer> offers =
        editions.stream()
            .flatMap(edition -> edition.offers.stream())
            .sorted(Comparator.comparingInt(Offer::ranking).reversed())
            .toList();
    List<Bundle> added =
        editions.stream()
            .filter(edition -> edition.source instanceof Source.Jar)
            .map(Edition::bundle)
            .toList();
    return new Providers(
        services(offers, Connector.class),
        services(offers, Driver.class),
        services(offers, ShardAlgorithm.class),
        services(offers, FunctionPack.class),
        services(offers, CatalogStore.class),
        services(offers, FrontEnd.class),
        services(offers, Site.class),
        services(offers, Authenticator.class),
        services(offers, SpanExporter.class),
        new ModelProviders(services(offers, ModelBackend.class), services(offers, Platform.class)),
        services(offers, Gateway.class),
        services(offers, Translator.class),
        name -> findClass(name, added));
  }

  <T> List<T> services(Class<T> kind) {
    return services(offers, kind);
  }

  /**
   * Whether a connector, a driver, a model back end, a platform, a gateway, a dialect, a pack's
   * function or a Java function's class is this edition's.
   */
  boolean provides(Object provider) {
    if (provider instanceof Class<?> type) {
      return bundle.equals(FrameworkUtil.getBundle(type));
    }
    return services(Connector.class).contains(provider)
        || services(ModelBackend.class).contains(provider)
        || services(Platform.class).contains(provider)
        || services(Gateway.class).contains(provider)
        || services(Translator.class).contains(provider)
        || services(Driver.class).contains(provider)
        || services(ShardAlgorithm.class).contains(provider)
        || services(FunctionPack.class).stream()
            .anyMatch(
                pack ->
                    pack.scalarFunctions().contains(provider)
                        || pack.tableFunctions().contains(provider));
  }

  private static <T> List<T> services(List<Offer> offers, Class<T> kind) {
    return offers.stream()
        .filter(offer -> offer.kind == kind)
        .map(Offer::service)
        .map(kind::cast)
        .toList();
  }

  private static Class<?> findClass(String name, List<Bundle> bundles) {
    Map<String, Class<?>> found = new TreeMap<>();
    for (Bundle bundle : bundles) {
      try {
        Class<?> type = bundle.loadClass(name);
        if (bundle.equals(FrameworkUtil.getBundle(type))) {
          found.put(bundle.getSymbolicName(), type);
        }
      } catch (ClassNotFoundException _) {
        // It is in another bundle, or in none.
      } catch (LinkageError broken) {
        throw Faults.explain(broken).within("class " + name);
      }
    }
    if (found.size() != 1) {
      throw new SqlRecException(
          found.isEmpty() ? ErrorCode.NOT_FOUND : ErrorCode.INVALID,
          found.isEmpty()
              ? "no installed jar has the class " + name
              : "the class "
                  + name
                  + " is in more than one bundle: "
                  + String.join(", ", found.keySet())
                  + "; a plain jar upgrades another only if their file names differ in no more than a version");
    }
    return found.values().iterator().next();
  }
}
