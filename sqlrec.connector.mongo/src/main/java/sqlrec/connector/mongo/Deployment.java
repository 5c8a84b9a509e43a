package sqlrec.connector.mongo;

import com.mongodb.ConnectionString;
import com.mongodb.MongoBulkWriteException;
import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.internal.connection.PowerOfTwoBufferPool;
import java.lang.reflect.Method;
import java.util.function.Function;
import org.bson.BSONException;
import org.bson.BsonDocument;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** The client of one URI. */
final class Deployment implements AutoCloseable {
  private final String hosts;
  private final MongoClient client;

  Deployment(String uri) {
    ConnectionString address;
    try {
      address = new ConnectionString(uri);
    } catch (IllegalArgumentException mayQuoteThePassword) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING,
          "'uri' is malformed; expected mongodb://[user:password@]host[:port][/?options], with special characters in a password percent-encoded");
    }
    hosts = String.join(",", address.getHosts());
    stopBufferPruner();
    client = MongoClients.create(address);
  }

  <T> T use(String database, String collection, Function<MongoCollection<BsonDocument>, T> work) {
    try {
      return work.apply(client.getDatabase(database).getCollection(collection, BsonDocument.class));
    } catch (MongoException | BSONException e) {
      String reason =
          e instanceof MongoBulkWriteException bulk && !bulk.getWriteErrors().isEmpty()
              ? bulk.getWriteErrors().getFirst().getMessage()
              : e.getMessage();
      throw new SqlRecException(
          Thread.currentThread().isInterrupted() ? ErrorCode.CANCELLED : ErrorCode.STORE,
          "MongoDB at " + hosts + ": " + reason,
          e);
    }
  }

  @Override
  public void close() {
    client.close();
  }

  /**
   * The driver starts a thread that never ends, which would keep this bundle in memory, and has no
   * public way to stop it. Without it, idle buffers are kept until the bundle goes.
   */
  private static void stopBufferPruner() {
    try {
      Method stop = PowerOfTwoBufferPool.class.getDeclaredMethod("disablePruning");
      stop.setAccessible(true);
      stop.invoke(PowerOfTwoBufferPool.DEFAULT);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the MongoDB driver has changed", e);
    }
  }
}
