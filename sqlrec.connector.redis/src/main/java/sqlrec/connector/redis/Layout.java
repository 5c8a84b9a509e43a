package sqlrec.connector.redis;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.table.Table;
import sqlrec.connector.redis.client.Pipeline;
import sqlrec.connector.redis.client.Server;

/** How rows lie under a key. Every method returns without blocking. */
sealed interface Layout permits ValueLayout, ListLayout {
  /** Commands whose reply has one group of values for each key. */
  Pipeline read(List<String> redisKeys);

  KeyedRows decode(List<String> redisKeys, Pipeline.Reply reply);

  Pipeline insert(Table rows);

  CompletableFuture<?> delete(Server server, Table rows);

  CompletableFuture<?> update(Server server, Table before, Table after);
}
