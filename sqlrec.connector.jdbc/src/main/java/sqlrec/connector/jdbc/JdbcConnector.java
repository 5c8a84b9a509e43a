package sqlrec.connector.jdbc;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ConnectorContext;
import sqlrec.api.connector.SharedClients;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.event.EventStore;
import sqlrec.connector.jdbc.lane.LaneSupply;

/** The {@code jdbc} connector. Tables that connect alike share a pool. */
@Component
public final class JdbcConnector implements Connector {
  private final LaneSupply lanes = new LaneSupply();
  private final SharedClients<PoolOptions, Pool> pools =
      new SharedClients<>(options -> new Pool(options, lanes), pool -> pool.close());

  @Override
  public String name() {
    return "jdbc";
  }

  @Override
  public Set<String> optionNames() {
    return PoolOptions.names();
  }

  @Override
  public boolean needsAdmin(TableDefinition definition) {
    ShardOptions sharding = new ShardOptions(definition);
    try {
      return sharding.arePresent()
          ? sharding.shards().stream().anyMatch(PoolOptions::mayReachServer)
          : PoolOptions.mayReachServer(definition);
    } catch (SqlRecException _) {
      // Opening it is refused for the same reason, and says which table it is.
      return false;
    }
  }

  @Override
  public StoredTable open(TableDefinition definition, ConnectorContext context) {
    ShardOptions sharding = new ShardOptions(definition);
    if (EventStore.isAskedFor(definition.options())) {
      if (sharding.arePresent()) {
        throw new SqlRecException(ErrorCode.INVALID, "a table with an INDEX cannot be sharded");
      }
      return new JdbcEvents(definition, PoolOptions.of(definition, context), pools);
    }
    if (!sharding.arePresent()) {
      return open(definition, PoolOptions.of(definition, context));
    }
    List<TableDefinition> shards = sharding.shards();
    ShardRouter router = sharding.router(shards.size(), context);
    Map<List<String>, Integer> places = new HashMap<>();
    List<JdbcTable> tables = new ArrayList<>();
    try {
      for (TableDefinition shard : shards) {
        Integer twin = places.put(placeOf(shard), tables.size());
        if (twin != null) {
          throw new SqlRecException(
              ErrorCode.BAD_SETTING,
              "it is the same table as shard " + twin + ", so its rows would count twice");
        }
        tables.add(open(shard, PoolOptions.of(shard, context).ofShard(tables.size())));
      }
    } catch (SqlRecException refusal) {
      tables.forEach(JdbcTable::close);
      throw refusal.within("shard " + tables.size());
    }
    return new ShardedTable(definition, router, tables);
  }

  /** A user may have a schema of its own. */
  private static List<String> placeOf(TableDefinition shard) {
    return Stream.of("url", "schema", "table-name", "username")
        .map(option -> shard.options().getOrDefault(option, "").strip())
        .toList();
  }

  private JdbcTable open(TableDefinition definition, PoolOptions options) {
    String table = definition.requiredOption("table-name");
    String schema = definition.options().getOrDefault("schema", "");
    return new JdbcTable(definition, schema, table, options, pools.share(options));
  }
}
