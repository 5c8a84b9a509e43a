package sqlrec.benchmarks.stores;

import static java.util.Objects.requireNonNull;

import io.milvus.v2.client.ConnectConfig;
import io.milvus.v2.client.MilvusClientV2;
import io.milvus.v2.common.DataType;
import io.milvus.v2.common.IndexParam;
import io.milvus.v2.service.collection.request.AddFieldReq;
import io.milvus.v2.service.collection.request.CreateCollectionReq;
import io.milvus.v2.service.vector.request.GetReq;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import sqlrec.api.connector.Connector;
import sqlrec.connector.milvus.MilvusConnector;
import sqlrec.testkit.server.MilvusLite;
import sqlrec.testkit.server.TestServer;

/** One {@code get} by the SDK's own client. Neither side reads the collection's vector field. */
final class MilvusStore implements Store {
  private static final List<String> FIELDS = List.of("id", "category", "score", "title");

  private final TestServer server = MilvusLite.start();
  private final String url = "http://" + server.address();
  private final MilvusClientV2 client =
      new MilvusClientV2(ConnectConfig.builder().uri(url).build());

  MilvusStore() {
    client.createCollection(
        CreateCollectionReq.builder()
            .collectionName("items")
            .collectionSchema(
                MilvusClientV2.CreateSchema()
                    .addField(field("id", DataType.Int64).isPrimaryKey(true).build())
                    .addField(field("category", DataType.Int32).build())
                    .addField(field("score", DataType.Double).build())
                    .addField(field("title", DataType.VarChar).maxLength(100).build())
                    .addField(
                        field("vec", DataType.FloatVector).dimension(2).isNullable(true).build()))
            .indexParams(
                List.of(
                    IndexParam.builder()
                        .fieldName("vec")
                        .metricType(IndexParam.MetricType.IP)
                        .build()))
            .build());
  }

  @Override
  public Connector connector() {
    return new MilvusConnector();
  }

  @Override
  public String options() {
    return "'url' = '%s', 'collection' = 'items'".formatted(url);
  }

  @Override
  public List<Item> lookUp(long[] ids) {
    List<Object> keys = Arrays.stream(ids).<Object>mapToObj(id -> id).toList();
    return client
        .get(GetReq.builder().collectionName("items").ids(keys).outputFields(FIELDS).build())
        .getGetResults()
        .stream()
        .map(found -> itemOf(found.getEntity()))
        .toList();
  }

  @Override
  public void close() {
    try (server) {
      client.close();
    }
  }

  private static AddFieldReq.AddFieldReqBuilder<?> field(String name, DataType type) {
    return AddFieldReq.builder().fieldName(name).dataType(type);
  }

  private static Item itemOf(Map<String, Object> entity) {
    return new Item(
        (Long) requireNonNull(entity.get("id")),
        (Integer) requireNonNull(entity.get("category")),
        (Double) requireNonNull(entity.get("score")),
        (String) requireNonNull(entity.get("title")));
  }
}
