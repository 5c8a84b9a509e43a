package sqlrec.benchmarks.stores;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Indexes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bson.Document;
import sqlrec.api.connector.Connector;
import sqlrec.connector.mongo.MongoConnector;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

/** One {@code $in} on an index, answered in one batch. */
final class MongoStore implements Store {
  private final TestServer server = Servers.mongo();
  private final MongoClient client = MongoClients.create("mongodb://" + server.address());
  private final MongoCollection<Document> items = client.getDatabase("shop").getCollection("items");

  MongoStore() {
    items.createIndex(Indexes.ascending("id"));
  }

  @Override
  public Connector connector() {
    return new MongoConnector();
  }

  @Override
  public String options() {
    return "'uri' = 'mongodb://%s', 'database' = 'shop', 'collection' = 'items'"
        .formatted(server.address());
  }

  @Override
  public List<Item> lookUp(long[] ids) {
    return items
        .find(Filters.in("id", Arrays.stream(ids).boxed().toList()))
        .batchSize(ids.length + 1)
        .map(
            found ->
                new Item(
                    found.getLong("id"),
                    found.getInteger("category"),
                    found.getDouble("score"),
                    found.getString("title")))
        .into(new ArrayList<>(ids.length));
  }

  @Override
  public void close() {
    try (server) {
      client.close();
    }
  }
}
