package sqlrec.runtime.extension;

import java.sql.Driver;
import java.util.List;
import java.util.function.Function;
import sqlrec.api.Settings;
import sqlrec.api.catalog.CatalogStore;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ShardAlgorithm;
import sqlrec.api.dialect.Translator;
import sqlrec.api.engine.Authenticator;
import sqlrec.api.engine.FrontEnd;
import sqlrec.api.engine.Site;
import sqlrec.api.function.FunctionPack;
import sqlrec.api.gateway.Gateway;
import sqlrec.api.trace.SpanExporter;
import sqlrec.runtime.catalog.SplitStore;
import sqlrec.runtime.service.ModelProviders;

/**
 * What the installed bundles offer, best first.
 *
 * @param classes finds the class of a Java function by name, or throws with the reason
 */
public record Providers(
    List<Connector> connectors,
    List<Driver> drivers,
    List<ShardAlgorithm> shardAlgorithms,
    List<FunctionPack> packs,
    List<CatalogStore> stores,
    List<FrontEnd> frontEnds,
    List<Site> sites,
    List<Authenticator> authenticators,
    List<SpanExporter> spanExporters,
    ModelProviders models,
    List<Gateway> gateways,
    List<Translator> translators,
    Function<String, Class<?>> classes) {
  public CatalogStore storeFor(Settings settings) {
    return SplitStore.choose(stores, settings);
  }

  public boolean offers(CatalogStore store) {
    return stores.contains(store)
        || (store instanceof SplitStore split && offers(split.tables()) && offers(split.rest()));
  }
}
