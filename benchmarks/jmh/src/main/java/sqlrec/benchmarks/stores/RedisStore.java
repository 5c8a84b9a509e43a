package sqlrec.benchmarks.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.async.RedisStringAsyncCommands;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.codec.ByteArrayCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import sqlrec.api.connector.Connector;
import sqlrec.connector.redis.RedisConnector;
import sqlrec.lib.netty.EventLoops;
import sqlrec.testkit.server.RedisCluster;
import sqlrec.testkit.server.RedisServer;
import sqlrec.testkit.server.Servers;

/** Lettuce's {@code MGET}, which its cluster client splits by slot. */
record RedisStore(
    AutoCloseable server,
    String options,
    AbstractRedisClient client,
    RedisStringAsyncCommands<byte[], byte[]> commands,
    EventLoops loops)
    implements Store {
  static Store single() {
    RedisServer server = RedisServer.start();
    RedisClient client = RedisClient.create(server.url());
    return new RedisStore(
        server,
        "'url' = '" + server.url() + "'",
        client,
        client.connect(ByteArrayCodec.INSTANCE).async(),
        new EventLoops());
  }

  static Store cluster() throws IOException {
    RedisCluster cluster = new RedisCluster(null);
    RedisClusterClient client =
        RedisClusterClient.create(
            "redis://" + Servers.PASSWORD + "@" + cluster.nodes().getFirst().address());
    return new RedisStore(
        cluster,
        "'url' = '" + cluster.url() + "', 'redis-mode' = 'cluster'",
        client,
        client.connect(ByteArrayCodec.INSTANCE).async(),
        new EventLoops());
  }

  @Override
  public Connector connector() {
    return new RedisConnector(loops);
  }

  @Override
  public List<Item> lookUp(long[] ids) throws Exception {
    byte[][] keys = new byte[ids.length][];
    for (int i = 0; i < ids.length; i++) {
      keys[i] = ("default:items:" + ids[i]).getBytes(UTF_8);
    }
    List<Item> items = new ArrayList<>(ids.length);
    for (KeyValue<byte[], byte[]> found : commands.mget(keys).get()) {
      items.add(Item.fromJson(found.getValue()));
    }
    return items;
  }

  @Override
  public void close() throws Exception {
    try (server;
        loops) {
      client.shutdown();
    }
  }
}
