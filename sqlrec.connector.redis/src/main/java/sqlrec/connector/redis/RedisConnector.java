package sqlrec.connector.redis;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.ConnectorContext;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.connector.redis.client.Server;
import sqlrec.connector.redis.client.ServerAddress;
import sqlrec.lib.netty.EventLoops;

/** The {@code redis} connector. Tables with one URL share its connections. */
@Component
public final class RedisConnector implements Connector {
  private final EventLoops loops;
  private final Duration limit;
  private final Map<ServerAddress, Shared> servers = new HashMap<>();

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
    return false;
  }

  @Override
  public StoredTable open(TableDefinition definition, ConnectorContext context) {
    RedisOptions options = RedisOptions.of(definition);
    Keys keys = new Keys(definition);
    Layout layout =
        switch (options.structure()) {
          case JSON -> new JsonLayout(definition.schema(), keys, options.ttlSeconds());
          case STRING -> new StringLayout(definition.schema(), keys, options.ttlSeconds());
          case LIST -> new ListLayout(definition.schema(), keys, options);
        };
    return new RedisTable(
        keys, layout, acquire(options.address()), () -> release(options.address()));
  }

  private synchronized Server acquire(ServerAddress address) {
    Shared shared = servers.get(address);
    Shared more =
        shared == null
            ? new Shared(new Server(address, loops.group(), limit), 1)
            : new Shared(shared.server(), shared.tables() + 1);
    servers.put(address, more);
    return more.server();
  }

  private synchronized void release(ServerAddress address) {
    Shared shared = requireNonNull(servers.remove(address));
    if (shared.tables() == 1) {
      shared.server().close();
    } else {
      servers.put(address, new Shared(shared.server(), shared.tables() - 1));
    }
  }

  private record Shared(Server server, int tables) {}
}
