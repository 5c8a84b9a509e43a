package sqlrec.runtime.extension;

import java.sql.Driver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sqlrec.api.SqlText;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ShardAlgorithm;
import sqlrec.api.dialect.Dialect;
import sqlrec.api.dialect.Translators;
import sqlrec.api.function.FunctionPack;
import sqlrec.api.function.ScalarFunction;
import sqlrec.api.function.TableFunction;
import sqlrec.api.gateway.Gateway;
import sqlrec.api.meter.Meters;
import sqlrec.parser.statement.Statement;
import sqlrec.runtime.service.ModelProviders;

/** The highest-ranked provider of each extension name. */
public record Extensions(
    Map<String, Connector> connectors,
    List<Driver> drivers,
    Map<String, ShardAlgorithm> shardAlgorithms,
    Map<String, ScalarFunction> scalarFunctions,
    Map<String, TableFunction> tableFunctions,
    ModelProviders models,
    List<Gateway> gateways,
    Function<String, Class<?>> classes,
    Dialect dialect,
    Translators translators,
    Meters meters) {
  public static Extensions of(Providers providers, Dialect dialect, Meters meters) {
    List<FunctionPack> packs = providers.packs();
    Translators translators = Translators.of(providers.translators());
    return new Extensions(
        byName(providers.connectors().stream(), Connector::name),
        providers.drivers(),
        byName(providers.shardAlgorithms().stream(), ShardAlgorithm::name),
        byName(
            packs.stream().flatMap(pack -> pack.scalarFunctions().stream()), ScalarFunction::name),
        byName(packs.stream().flatMap(pack -> pack.tableFunctions().stream()), TableFunction::name),
        providers.models(),
        providers.gateways(),
        providers.classes(),
        dialect.with(translators),
        translators,
        meters);
  }

  /** With one more connector, unless one has its name. */
  public Extensions with(Connector connector) {
    Map<String, Connector> more = new HashMap<>(connectors);
    more.putIfAbsent(connector.name(), connector);
    return new Extensions(
        Map.copyOf(more),
        drivers,
        shardAlgorithms,
        scalarFunctions,
        tableFunctions,
        models,
        gateways,
        classes,
        dialect,
        translators,
        meters);
  }

  public Statement parse(SqlText text) {
    return (Statement) dialect.parse(text);
  }

  private static <T> Map<String, T> byName(Stream<T> providers, Function<T, String> name) {
    return providers.collect(
        Collectors.toUnmodifiableMap(name, provider -> provider, (best, other) -> best));
  }
}
