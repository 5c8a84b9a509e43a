package sqlrec.connector.redis;

import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import sqlrec.api.table.Table;
import sqlrec.codec.json.Documents;
import sqlrec.connector.redis.client.Pipeline;
import sqlrec.connector.redis.client.Server;

/** One row under each key, as a Redis string. */
abstract sealed class ValueLayout implements Layout permits JsonLayout, StringLayout {
  /** Redis serves nobody else while it runs one command. */
  private static final int KEYS_PER_COMMAND = 1000;

  final Keys keys;
  private final int ttlSeconds;

  ValueLayout(Keys keys, int ttlSeconds) {
    this.keys = keys;
    this.ttlSeconds = ttlSeconds;
  }

  /** One value for each row. */
  abstract Documents encode(Table rows);

  @Override
  public final Pipeline read(List<String> redisKeys) {
    return forKeys(CommandType.MGET, redisKeys);
  }

  @Override
  public final Pipeline insert(Table rows) {
    Documents values = encode(rows);
    Pipeline pipeline = new Pipeline();
    for (int row = 0; row < rows.rowCount(); row++) {
      CommandArgs<byte[], byte[]> set =
          pipeline.add(CommandType.SET).add(Keys.bytes(keys.of(rows, row))).add(values.bytes(row));
      if (ttlSeconds > 0) {
        set.add("EX").add(ttlSeconds);
      }
    }
    return pipeline;
  }

  @Override
  public final CompletableFuture<?> delete(Server server, Table rows) {
    return server.send(forKeys(CommandType.DEL, List.copyOf(keysOf(rows))));
  }

  @Override
  public final CompletableFuture<?> update(Server server, Table before, Table after) {
    Set<String> vacated = keysOf(before);
    vacated.removeAll(keysOf(after));
    // A refused write must not be followed by the removal, or the row would be lost.
    return server
        .send(insert(after))
        .thenCompose(_ -> server.send(forKeys(CommandType.DEL, List.copyOf(vacated))));
  }

  private Set<String> keysOf(Table rows) {
    Set<String> redisKeys = new HashSet<>();
    for (int row = 0; row < rows.rowCount(); row++) {
      redisKeys.add(keys.of(rows, row));
    }
    return redisKeys;
  }

  private static Pipeline forKeys(CommandType type, List<String> redisKeys) {
    Pipeline pipeline = new Pipeline();
    for (int first = 0; first < redisKeys.size(); first += KEYS_PER_COMMAND) {
      CommandArgs<byte[], byte[]> command = pipeline.add(type);
      for (String key :
          redisKeys.subList(first, Math.min(redisKeys.size(), first + KEYS_PER_COMMAND))) {
        command.add(Keys.bytes(key));
      }
    }
    return pipeline;
  }
}
