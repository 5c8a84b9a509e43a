package sqlrec.connector.redis;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ConnectorContext;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.event.EventStore;
import sqlrec.connector.redis.client.Cluster;
import sqlrec.connector.redis.client.Keyspace;
import sqlrec.connector.redis.client.Server;
import sqlrec.lib.netty.EventLoops;
import sqlrec.portable.redis.RedisOptions;
import sqlrec.portable.redis.ServerAddress;

/** The {@code redis} connector. Tables with one URL share its connections. */
@Component
public final class RedisConnector implements Connector {
  private final EventLoops loops;
  private final Duration limit;
  private final Map<Place, Shared> keyspaces = new HashMap<>();

  @Activate
  public RedisConnector(@Reference EventLoops loops) {
    this(loops, Duration.ofSeconds(30));
  }

  RedisConnector(EventLoops loops, Duration limit) {
    this.loops = loops;
    this.limit = limit;
  }

  @Override
  public String name() {
    return "redis";
  }

  @Override
  public Set<String> optionNames() {
    return RedisOptions.NAMES;
  }

  @Override
  public boolean needsAdmin(TableDefinition definition) {
    return RedisOptions.securityOf(definition.options()).namesFiles();
  }

  @Override
  public StoredTable open(TableDefinition definition, ConnectorContext context) {
    RedisOptions options = optionsOf(definition);
    Place place = new Place(options.address(), options.isCluster());
    if (EventStore.isAskedFor(definition.options())) {
      return new RedisEvents(definition, () -> acquire(place), () -> release(place));
    }
    Keys keys = new Keys(definition);
    Layout layout =
        switch (options.structure()) {
          case JSON -> new JsonLayout(definition.schema(), keys, options);
          case STRING -> new StringLayout(definition.schema(), keys, options);
          case LIST -> new ListLayout(definition.schema(), keys, options);
        };
    Duration timeToLive = Duration.ofSeconds(Math.max(0, options.ttlSeconds()));
    return new RedisTable(keys, layout, acquire(place), timeToLive, () -> release(place));
  }

  private static RedisOptions optionsOf(TableDefinition definition) {
    try {
      return new RedisOptions(definition.options());
    } catch (IllegalArgumentException e) {
      throw new SqlRecException(ErrorCode.BAD_SETTING, String.valueOf(e.getMessage()));
    }
  }

  private synchronized Keyspace acquire(Place place) {
    Shared shared = keyspaces.get(place);
    Shared more =
        shared == null
            ? new Shared(connect(place), 1)
            : new Shared(shared.keyspace(), shared.tables() + 1);
    keyspaces.put(place, more);
    return more.keyspace();
  }

  private Keyspace connect(Place place) {
    return place.isCluster()
        ? new Cluster(place.address(), loops.group(), limit)
        : new Server(place.address(), loops.group(), limit);
  }

  private synchronized void release(Place place) {
    Shared shared = requireNonNull(keyspaces.remove(place));
    if (shared.tables() == 1) {
      shared.keyspace().close();
    } else {
      keyspaces.put(place, new Shared(shared.keyspace(), shared.tables() - 1));
    }
  }

  private record Place(ServerAddress address, boolean isCluster) {}

  private record Shared(Keyspace keyspace, int tables) {}
}
