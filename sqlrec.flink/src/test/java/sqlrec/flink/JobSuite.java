package sqlrec.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.testkit.Rows.row;
import static sqlrec.testkit.server.Servers.PASSWORD;

import io.milvus.v2.client.ConnectConfig;
import io.milvus.v2.client.MilvusClientV2;
import io.milvus.v2.common.IndexParam;
import io.milvus.v2.service.collection.request.AddFieldReq;
import io.milvus.v2.service.collection.request.CreateCollectionReq;
import io.milvus.v2.service.vector.request.QueryReq;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.testkit.Rows;
import sqlrec.testkit.server.MilvusLite;
import sqlrec.testkit.server.RedisProcess;
import sqlrec.testkit.server.TestServer;

/** Each part of the jar in a job of one release of Flink, beside the engine's connectors. */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class JobSuite {
  static final String DOCS =
      "id STRING PRIMARY KEY NOT ENFORCED, Rank_ INT, vec ARRAY<DOUBLE>, tags ARRAY<INT>, seen DATE, note STRING";

  Flink flink;
  RedisProcess redis;
  TestServer milvus;
  MilvusClientV2 milvusClient;
  EngineTables engine;

  abstract String release();

  @BeforeAll
  void start() throws IOException {
    flink = new Flink(release());
    redis = RedisProcess.start(null);
    milvus = MilvusLite.start();
    milvusClient =
        new MilvusClientV2(ConnectConfig.builder().uri("http://" + milvus.address()).build());
    engine = new EngineTables();
    flink.run("CREATE DATABASE shop");
    flink.run("USE shop");
    Map.of(
            "ip", "scalar.IpFunction",
            "l2_norm", "scalar.L2NormFunction",
            "random_vec", "scalar.RandomVecFunction",
            "new_id", "scalar.UuidFunction",
            "batch_call_service", "udtf.BatchCallServiceUDTF")
        .forEach(
            (name, type) ->
                flink.run("CREATE TEMPORARY FUNCTION %s AS 'com.sqlrec.udf.%s'", name, type));
  }

  @AfterAll
  void stop() throws InterruptedException {
    flink.close();
    engine.close();
    milvusClient.close();
    milvus.close();
    redis.close();
  }

  @Test
  void aRowInRedisIsSpelledAsTheEngineSpellsItWhateverTheJdk() {
    createInRedis(
        "Basket",
        "id DOUBLE PRIMARY KEY NOT ENFORCED, name STRING, gone INT, share FLOAT, price DECIMAL(6, 2), bought TIMESTAMP(6), skus ARRAY<BIGINT>",
        "'cache-ttl' = '5', 'unheard-of' = 'x'");

    flink.run(
        """
        INSERT INTO Basket VALUES (CAST('2E23' AS DOUBLE), '茶😀<"', CAST(NULL AS INT),
          CAST('1.1E10' AS FLOAT), 9.5,
          TIMESTAMP '1970-01-01 00:00:01.234567', ARRAY[9007199254740993, CAST(NULL AS BIGINT)])
        """);

    engine.redis(
        "twin",
        Schema.of(
            new Field("id", DataType.DOUBLE),
            new Field("name", DataType.VARCHAR),
            new Field("gone", DataType.INTEGER),
            new Field("share", DataType.FLOAT),
            new Field("price", DataType.decimal(6, 2)),
            new Field("bought", DataType.TIMESTAMP),
            new Field("skus", DataType.array(DataType.BIGINT))),
        Map.of("url", redisUrl()),
        List.of(row(2e23, "茶😀<\"", null, 1.1e10f, "9.5", 1234, row(9007199254740993L, null))));
    assertThat(redis.call("GET shop:Basket:2.0E23"))
        .startsWith("{\"id\":2.0E23,")
        .isEqualTo(redis.call("GET shop:twin:2.0E23"));
  }

  @Test
  void aLookupGivesAllOfAListsRowsThatMeetTheJoinsOtherConditions() {
    engine.redis(
        "likes",
        Schema.of(
            new Field("uid", DataType.BIGINT),
            new Field("shelf", DataType.VARCHAR),
            new Field("vec", DataType.array(DataType.FLOAT)),
            new Field("counts", DataType.map(DataType.VARCHAR, DataType.INTEGER))),
        Map.of("url", redisUrl(), "data-structure", "list"),
        List.of(
            row(1, "tea", List.of(0.5, 1), Map.of("a", 1)),
            row(1, "cups", List.of(2), null),
            row(1, "tea", null, Map.of())));
    createInRedis(
        "likes",
        "uid BIGINT PRIMARY KEY NOT ENFORCED, shelf STRING, vec ARRAY<FLOAT>, counts MAP<STRING, INT>",
        "'data-structure' = 'list'");

    assertThat(
            flink.run(
                """
                SELECT v.uid, l.vec, l.counts
                FROM (SELECT CAST(n AS BIGINT) AS uid, PROCTIME() AS now_
                      FROM (VALUES (1), (2), (CAST(NULL AS INT))) AS t (n)) AS v
                LEFT JOIN likes FOR SYSTEM_TIME AS OF v.now_ AS l ON l.uid = v.uid AND l.shelf = 'tea'
                """))
        .containsExactly(
            "+I[1, null, {}]",
            "+I[1, [0.5, 1.0], {a=1}]",
            "+I[2, null, null]",
            "+I[null, null, null]");
  }

  @Test
  void anEntityInMilvusIsTheOneThatTheEngineWrites() {
    createInMilvus("docs", DOCS, true);
    createCollection("twin", true);

    flink.run(
        """
        INSERT INTO docs VALUES ('a"b', 1, ARRAY[9, 9], ARRAY[9], CAST(NULL AS DATE), 'old'),
          ('a"b', 7, ARRAY[0.1, 2], ARRAY[1, 2], DATE '2024-02-29', '茶'),
          ('c', CAST(NULL AS INT), ARRAY[0, 1], ARRAY[3], CAST(NULL AS DATE), CAST(NULL AS STRING))
        """);

    Schema schema =
        Schema.of(
            new Field("id", DataType.VARCHAR),
            new Field("Rank_", DataType.INTEGER),
            new Field("vec", DataType.array(DataType.DOUBLE)),
            new Field("tags", DataType.array(DataType.INTEGER)),
            new Field("seen", DataType.DATE),
            new Field("note", DataType.VARCHAR));
    String url = "http://" + milvus.address();
    StoredTable twin =
        engine.milvus(
            schema,
            Map.of("url", url, "collection", "twin"),
            List.of(
                row("a\"b", 7, List.of(0.1, 2), List.of(1, 2), "2024-02-29", "茶"),
                row("c", null, List.of(0, 1), List.of(3), null, null)));
    assertThat(entities("docs")).hasSize(2).containsExactlyInAnyOrderElementsOf(entities("twin"));
    assertThat(
            Rows.scan(engine.milvus(schema, Map.of("url", url, "collection", "docs"), List.of())))
        .isEqualTo(Rows.scan(twin));
  }

  @Test
  void aServiceIsCalledInBatchesAndItsAnswersJoinTheArguments() throws IOException {
    try (Scorer scorer =
        new Scorer(
            200,
            "{\"probs\":[0.25,1],\"emb\":[[1,0.5],[2,3]],\"brand\":[\"won\",true],\"v\":\"x\"}",
            "{\"probs\":[null],\"emb\":[[]]}")) {
      List<String> rows =
          flink.run(
              """
              SELECT o.long_map['sku'], o.double_map['probs'], o.long_map['probs'], o.string_map['brand'],
                o.string_map['v'], o.double_array_map['emb'], o.long_array_map['emb'], o.string_array_map['tags']
              FROM (VALUES (1, 'a', ARRAY['t']), (2, 'b', ARRAY['u']), (3, CAST(NULL AS STRING), ARRAY['w']))
                AS stock (sku, brand, tags),
              LATERAL TABLE(batch_call_service('%s', 2, 'sku', sku, 'brand', brand, 'tags', tags)) AS o
              """,
              scorer.url());

      assertThat(scorer.requests)
          .containsExactly(
              "[{\"sku\":1,\"brand\":\"a\",\"tags\":[\"t\"]},{\"sku\":2,\"brand\":\"b\",\"tags\":[\"u\"]}]",
              "[{\"sku\":3,\"tags\":[\"w\"]}]");
      assertThat(rows)
          .containsExactly(
              "+I[1, 0.25, null, won, x, [1.0, 0.5], null, [t]]",
              "+I[2, null, 1, null, x, null, [2, 3], [u]]",
              "+I[3, null, null, null, null, null, null, [w]]");
    }
  }

  @Test
  void theScalarFunctionsTakeArraysOfAnyNumbers() {
    assertThat(
            flink.run(
                """
                SELECT ip(f, ARRAY[2, 1]), ip(ARRAY[0.5, 2.0], f), l2_norm(f), l2_norm(ARRAY[0, 0]),
                  l2_norm(CAST(NULL AS ARRAY<DOUBLE>)), CARDINALITY(random_vec('8')),
                  ROUND(ip(random_vec('1'), ARRAY[1]), 9), random_vec(CAST(NULL AS STRING)),
                  CHAR_LENGTH(new_id())
                FROM (VALUES (CAST(ARRAY[3, 4] AS ARRAY<FLOAT>)), (CAST(NULL AS ARRAY<FLOAT>))) AS t (f)
                """))
        .containsExactlyInAnyOrder(
            "+I[10.0, 9.5, [0.6, 0.8], [0.0, 0.0], null, 8, 1.0, null, 36]",
            "+I[null, null, null, [0.0, 0.0], null, 8, 1.0, null, 36]");
  }

  String redisUrl() {
    return "redis://" + PASSWORD + "@" + redis.address();
  }

  void createInRedis(String table, String columns, String options) {
    flink.run(
        "CREATE TABLE %s (%s) WITH ('connector' = 'redis', 'url' = '%s', %s)",
        table, columns, redisUrl(), options);
  }

  void createInMilvus(String table, String columns, boolean isDynamic) {
    createCollection(table, isDynamic);
    flink.run(
        """
        CREATE TABLE %s (%s) WITH ('connector' = 'milvus', 'url' = 'http://%s', 'token' = '',
          'collection' = '%1$s', 'pool.max-total' = '3')
        """,
        table, columns, milvus.address());
  }

  List<Map<String, Object>> entities(String collection) {
    QueryReq all =
        QueryReq.builder()
            .collectionName(collection)
            .filter("id != ''")
            .outputFields(List.of("*"))
            .build();
    return milvusClient.query(all).getQueryResults().stream().map(hit -> hit.getEntity()).toList();
  }

  private void createCollection(String name, boolean isDynamic) {
    CreateCollectionReq.CollectionSchema schema = MilvusClientV2.CreateSchema();
    schema.setEnableDynamicField(isDynamic);
    schema.addField(field("id", "VarChar").isPrimaryKey(true).build());
    schema.addField(field("rank_", "Int64").isNullable(true).build());
    schema.addField(field("vec", "FloatVector").dimension(2).build());
    schema.addField(field("seen", "VarChar").isNullable(true).build());
    schema.addField(
        field("tags", "Array")
            .elementType(io.milvus.v2.common.DataType.Int64)
            .maxCapacity(9)
            .isNullable(true)
            .build());
    IndexParam index =
        IndexParam.builder()
            .fieldName("vec")
            .indexType(IndexParam.IndexType.FLAT)
            .metricType(IndexParam.MetricType.IP)
            .build();
    milvusClient.createCollection(
        CreateCollectionReq.builder()
            .collectionName(name)
            .collectionSchema(schema)
            .enableDynamicField(isDynamic)
            .indexParams(List.of(index))
            .build());
  }

  private static AddFieldReq.AddFieldReqBuilder<?> field(String name, String type) {
    return AddFieldReq.builder()
        .fieldName(name)
        .dataType(io.milvus.v2.common.DataType.valueOf(type));
  }
}
