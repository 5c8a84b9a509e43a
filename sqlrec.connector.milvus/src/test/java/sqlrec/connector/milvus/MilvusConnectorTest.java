package sqlrec.connector.milvus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.testkit.Rows.row;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.milvus.v2.client.ConnectConfig;
import io.milvus.v2.client.MilvusClientV2;
import io.milvus.v2.common.IndexParam;
import io.milvus.v2.service.collection.request.AddFieldReq;
import io.milvus.v2.service.collection.request.CreateCollectionReq;
import io.milvus.v2.service.vector.request.InsertReq;
import io.milvus.v2.service.vector.request.QueryReq;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.ErrorCode;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.connector.VectorSearch;
import sqlrec.api.connector.Writable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TypeKind;
import sqlrec.testkit.Capability;
import sqlrec.testkit.ConnectorSuite;
import sqlrec.testkit.Rows;
import sqlrec.testkit.server.MilvusLite;
import sqlrec.testkit.server.TestServer;

@Tag("heavy")
class MilvusConnectorTest extends ConnectorSuite {
  /** A column of this name is the collection's vector field, of two dimensions. */
  private static final String VECTOR = "vec";

  private static final Schema DOCS =
      Schema.of(
          new Field("id", DataType.BIGINT),
          new Field("lang", DataType.VARCHAR),
          new Field(VECTOR, DataType.array(DataType.FLOAT)));

  private static TestServer server;
  private static MilvusClientV2 client;

  @BeforeAll
  static void start() {
    server = MilvusLite.start();
    client = new MilvusClientV2(ConnectConfig.builder().uri("http://" + server.address()).build());
  }

  @AfterAll
  static void stop() {
    client.close();
    server.close();
  }

  @Override
  protected Class<? extends Connector> connectorClass() {
    return MilvusConnector.class;
  }

  @Override
  protected List<String> importedPackages() {
    return List.of("sqlrec.api", "sqlrec.codec", "org.slf4j");
  }

  @Override
  protected Set<Capability> lacks() {
    return Set.of(Capability.KEYLESS, Capability.KEYLESS_CHANGES);
  }

  @Override
  protected boolean holds(DataType type) {
    return !Set.of(TypeKind.VARBINARY, TypeKind.MAP, TypeKind.ROW).contains(type.kind());
  }

  @Override
  protected boolean holds(DataType type, Object value) {
    return !(value instanceof List<?> array) || array.stream().allMatch(Objects::nonNull);
  }

  @Override
  protected Map<String, String> createInStore(TableDefinition table) {
    create(table, false);
    return optionsFor(server.address(), table.name());
  }

  @Override
  protected Map<String, String> optionsForServerAt(int port, String password) {
    return Map.of(
        "url", "http://127.0.0.1:" + port, "token", "me:" + password, "collection", "items");
  }

  @Test
  void rowsPassBothWaysBetweenTheConnectorAndMilvussOwnClient() throws Exception {
    Schema schema = DOCS.with(new Field("tags", DataType.array(DataType.BIGINT)));
    TableDefinition table = define(schema, 0);
    long large = (1L << 53) + 1;
    store(table, "{id: 1, lang: 'é茶', vec: [0.5, 2], tags: [" + large + "]}");

    fill(table, Rows.table(schema, List.of(row(large, null, List.of(0.1, 1), List.of()))));

    assertThat(Rows.lookup(open(table), DataType.BIGINT, List.of(1)))
        .containsExactly(List.of(row(1L, "é茶", List.of(0.5f, 2f), List.of(large))));
    assertThat(entities(table, "id > 1").getFirst())
        .containsEntry("id", large)
        .containsEntry("lang", null)
        .containsEntry(VECTOR, List.of(0.1f, 1f))
        .containsEntry("tags", List.of());
  }

  @Test
  void aSearchFiltersBeforeItCutsAndFetchesOnlyWhatIsWanted() throws Exception {
    TableDefinition table = define(DOCS, 0);
    String odd = "x\" or lang != \"\\";
    fill(
        table,
        Rows.table(
            DOCS,
            IntStream.range(0, 50)
                .mapToObj(id -> row(id, id < 3 ? odd : "en", List.of(id, 1)))
                .toList()));
    Filter filter = new Filter.Comparison(1, Filter.Relation.EQUAL, odd);

    VectorSearch.Neighbours found = search(table, new float[] {2, 1}, filter);

    assertThat(Rows.of(found.rows())).containsExactly(row(2L, odd, null), row(1L, odd, null));
    assertThat(found.scores()).containsExactly(5, 3);
    assertThat(search(table, new float[] {2, 1}, new Filter.IsNull(1)).scores()).isEmpty();
    assertThatThrownBy(() -> search(table, new float[] {1}, filter))
        .hasMessageContaining("a vector has 1 dimensions, and those of `vec` have 2");
  }

  @Test
  void pagesFollowTextKeysThatNeedEscaping() throws Exception {
    TableDefinition table = define(DOCS, 1);
    List<List<Object>> rows =
        IntStream.range(0, 4100)
            .mapToObj(id -> row((long) id, "\"\\\n" + id, List.of(1f, 2f)))
            .toList();
    fill(table, Rows.table(DOCS, rows));

    assertThat(Set.copyOf(contents(table))).isEqualTo(Set.copyOf(rows));
  }

  @Test
  void theLeastAndGreatestKeysAreFoundAndDeleted() throws Exception {
    TableDefinition definition = define(DOCS, 0);
    Table ends =
        Rows.table(
            DOCS,
            List.of(
                row(Long.MIN_VALUE, "a", List.of(1, 2)), row(Long.MAX_VALUE, "b", List.of(3, 4))));
    fill(definition, ends);
    StoredTable table = open(definition);

    assertThat(Rows.scan(table)).isEqualTo(Rows.of(ends));
    assertThat(Rows.lookup(table, DataType.BIGINT, List.of(Long.MIN_VALUE, Long.MAX_VALUE)))
        .noneMatch(List::isEmpty);
    ((Writable) table).delete(ends).join();
    assertThat(Rows.scan(table)).isEmpty();
  }

  @Test
  void columnsOfOtherTypesAreConvertedAndFiltersStillFindThem() throws Exception {
    Schema stored =
        Schema.of(
            new Field("id", DataType.BIGINT),
            new Field("narrow", DataType.FLOAT),
            new Field("wide", DataType.DOUBLE),
            new Field("small", DataType.TINYINT),
            new Field("digits", DataType.VARCHAR));
    TableDefinition created = define(stored, 0);
    fill(
        created,
        Rows.table(stored, List.of(row(7, 0.1, 0.1, 5, "10"), row(10, 0.3, 0.3, -5, "9"))));
    TableDefinition definition =
        declaring(
            created,
            new Field("ID", DataType.VARCHAR),
            new Field("narrow", DataType.DOUBLE),
            new Field("wide", DataType.FLOAT),
            new Field("small", DataType.BIGINT),
            new Field("digits", DataType.INTEGER),
            new Field("absent", DataType.INTEGER));
    StoredTable table = open(definition);
    List<List<Object>> all = Rows.scan(table);

    assertThat(all.getFirst()).endsWith(0.1f, 5L, 10, null).startsWith("7");
    List<Filter> filters = new ArrayList<>(List.of(new Filter.In(3, List.of(5L, 1000L))));
    for (Filter.Relation relation : Filter.Relation.values()) {
      filters.add(new Filter.Comparison(3, relation, 1000L));
      for (int column = 0; column < 5; column++) {
        filters.add(new Filter.Comparison(column, relation, all.getFirst().get(column)));
      }
    }
    for (Filter filter : filters) {
      assertThat(Rows.scan(table, filter))
          .as(filter.toString())
          .containsAll(Rows.passing(filter, all));
    }
    assertThat(Rows.lookup(table, DataType.VARCHAR, List.of("7", "07", "7] or id > [0")))
        .containsExactly(List.of(all.getFirst()), List.of(), List.of());

    ((Writable) table)
        .update(
            Rows.table(definition.schema(), List.of(all.getFirst())),
            Rows.table(definition.schema(), List.of(row("7", 0.5, 0.1f, 5, 10, null))))
        .join();
    assertThat(contents(created)).contains(row(7L, 0.5f, 0.1, (byte) 5, "10"));
  }

  @Test
  void otherColumnsAreDynamicFieldsAndAnUpdateKeepsWhatIsNotDeclared() throws Exception {
    TableDefinition created =
        new TableDefinition("default", "open", DOCS, 0, optionsFor(server.address(), "open"));
    create(created, true);
    store(
        created,
        "{id: 1, lang: 'en', vec: [1, 2], colour: 'red', size: 9007199254740993}",
        "{id: 2, lang: 'de', vec: [3, 4], colour: 7}");
    TableDefinition definition =
        declaring(created, new Field("id", DataType.BIGINT), new Field("colour", DataType.VARCHAR));
    StoredTable table = open(definition);

    assertThat(Rows.scan(table, new Filter.In(1, List.of("red")))).containsExactly(row(1L, "red"));
    assertThat(Rows.scan(table, new Filter.In(1, List.of("7")))).contains(row(2L, "7"));
    ((Writable) table)
        .update(
            Rows.table(definition.schema(), List.of(row(1, "red"))),
            Rows.table(definition.schema(), List.of(row(5, "blue"))))
        .join();

    assertThat(entities(created, "id != 2"))
        .singleElement()
        .satisfies(
            entity ->
                assertThat(entity)
                    .containsEntry("id", 5L)
                    .containsEntry("lang", "en")
                    .containsEntry(VECTOR, List.of(1f, 2f))
                    .hasEntrySatisfying("colour", value -> assertThat(value).hasToString("blue"))
                    .hasEntrySatisfying(
                        "size", value -> assertThat(value).hasToString("9007199254740993")));
  }

  @Test
  void aValueThatCannotBeStoredNamesItsFieldAndChangesNothing() throws Exception {
    TableDefinition created = define(DOCS, 0);
    Map<String, String> options = new HashMap<>(created.options());
    options.put("batch-size", "1");
    Schema schema = DOCS.with(new Field("lnag", DataType.VARCHAR));
    TableDefinition table = new TableDefinition("default", "t", schema, 0, options);
    Map<String, List<Object>> refusals =
        Map.of(
            "field `vec`: a vector has 3 dimensions", row(2, "en", List.of(1, 2, 3), null),
            "field `vec`: element 2 of a vector is NULL", row(2, "en", row(1, null), null),
            "no field `lnag`", row(2, "en", List.of(1, 2), "x"));

    refusals.forEach(
        (message, bad) ->
            assertThatThrownBy(
                    () -> fill(table, Rows.table(schema, List.of(row(1, "en", null, null), bad))))
                .hasMessageContaining(message));
    assertThat(contents(created)).isEmpty();
  }

  @Test
  void aDefinitionThatDoesNotFitItsCollectionSaysWhy() throws Exception {
    Map<String, String> options = define(DOCS, 0).options();

    assertThatThrownBy(() -> contents(new TableDefinition("default", "t", DOCS, 1, options)))
        .hasMessageContaining("the collection's primary field is `id`");
    assertThatThrownBy(
            () ->
                contents(
                    new TableDefinition(
                        "default", "t", DOCS, 0, optionsFor(server.address(), "missing"))))
        .hasMessageStartingWith("collection `missing`: Milvus at 127.0.0.1")
        .hasFieldOrPropertyWithValue("code", ErrorCode.NOT_FOUND);
    assertThatThrownBy(() -> open(new TableDefinition("default", "t", DOCS, -1, options)))
        .hasMessageContaining("needs PRIMARY KEY");
    assertThatThrownBy(
            () ->
                open(
                    new TableDefinition(
                        "default", "t", DOCS, 0, optionsFor("me:secret@127.0.0.1", "t"))))
        .hasMessageContaining("a login goes in 'token'")
        .hasMessageNotContaining("secret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ann:pä:ss wörd", "an-api-key"})
  void aTokenLogsInAsItDoesInMilvussOwnClientAndAWrongOneIsNotShown(String token) throws Exception {
    TableDefinition table = define(DOCS, 0);
    store(table, "{id: 1, lang: 'en', vec: [1, 2]}");
    try (Doorkeeper door = new Doorkeeper(server, token)) {
      // It connects as it is made.
      new MilvusClientV2(ConnectConfig.builder().uri(door.url()).token(token).build()).close();

      assertThat(contents(through(door, token, table))).hasSize(1);
      for (String wrong : List.of("ann:mistyped", "")) {
        assertThatThrownBy(() -> contents(through(door, wrong, table)))
            .hasMessageEndingWith("the login was refused; check 'token'")
            .hasMessageNotContaining("mistyped");
      }
    }
  }

  @Test
  void aRateLimitIsWaitedOut() throws Exception {
    TableDefinition table = define(DOCS, 0);
    store(table, "{id: 1, lang: 'en', vec: [1, 2]}");
    try (Doorkeeper door = new Doorkeeper(server, "key")) {
      door.limitedQueries.set(3);

      assertThat(contents(through(door, "key", table))).hasSize(1);
      assertThat(door.limitedQueries).hasValue(0);
    }
  }

  @Test
  void aSilentServerFailsWithinTheDeadline() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.ofLiteral(TestServer.LOOPBACK))) {
      Map<String, String> options = new HashMap<>(optionsForServerAt(silent.getLocalPort(), ""));
      options.put("rpc-deadline-ms", "200");

      assertThatThrownBy(() -> contents(new TableDefinition("default", "t", DOCS, 0, options)))
          .hasMessageContaining("no answer within 200 ms");
    }
  }

  @Test
  void aTableRecoversFromAnOutage() throws Exception {
    assertRecovers(server.address(), options -> options);
  }

  private VectorSearch.Neighbours search(TableDefinition table, float[] vector, Filter filter)
      throws Exception {
    return ((VectorSearch) open(table))
        .search(new VectorSearch.Request(2, vector, 2, filter, Set.of(1)))
        .join();
  }

  private static TableDefinition declaring(TableDefinition created, Field... columns) {
    return new TableDefinition("default", "other", Schema.of(columns), 0, created.options());
  }

  private static TableDefinition through(Doorkeeper door, String token, TableDefinition table) {
    Map<String, String> options =
        Map.of("url", door.url(), "token", token, "collection", table.name());
    return new TableDefinition("default", table.name(), DOCS, 0, options);
  }

  private static Map<String, String> optionsFor(String address, String collection) {
    return Map.of("url", "http://" + address, "token", "", "collection", collection);
  }

  /** Every collection needs a vector field, whether or not its table declares it. */
  private static void create(TableDefinition table, boolean isDynamic) {
    CreateCollectionReq.CollectionSchema schema = MilvusClientV2.CreateSchema();
    schema.setEnableDynamicField(isDynamic);
    for (Field column : table.schema().fields()) {
      boolean isKey = table.schema().indexOf(column.name()) == table.keyColumn();
      var field =
          AddFieldReq.builder()
              .fieldName(column.name())
              .dataType(typeFor(column.type()))
              .isPrimaryKey(isKey)
              .isNullable(!isKey)
              .maxLength(100);
      if (column.type().kind() == TypeKind.ARRAY) {
        field.elementType(typeFor(column.type().element())).maxCapacity(100);
      }
      if (!column.name().equals(VECTOR)) {
        schema.addField(field.build());
      }
    }
    schema.addField(
        AddFieldReq.builder()
            .fieldName(VECTOR)
            .dataType(io.milvus.v2.common.DataType.FloatVector)
            .dimension(2)
            .isNullable(true)
            .build());
    IndexParam index =
        IndexParam.builder()
            .fieldName(VECTOR)
            .indexType(IndexParam.IndexType.FLAT)
            .metricType(IndexParam.MetricType.IP)
            .build();
    client.createCollection(
        CreateCollectionReq.builder()
            .collectionName(table.name())
            .collectionSchema(schema)
            .enableDynamicField(isDynamic)
            .indexParams(List.of(index))
            .build());
  }

  private static io.milvus.v2.common.DataType typeFor(DataType type) {
    return io.milvus.v2.common.DataType.valueOf(
        switch (type.kind()) {
          case BOOLEAN -> "Bool";
          case TINYINT -> "Int8";
          case SMALLINT -> "Int16";
          case INTEGER, DATE, TIME -> "Int32";
          case BIGINT, TIMESTAMP -> "Int64";
          case FLOAT -> "Float";
          case DOUBLE -> "Double";
          case ARRAY -> "Array";
          default -> "VarChar";
        });
  }

  private static void store(TableDefinition table, String... entities) {
    client.insert(
        InsertReq.builder()
            .collectionName(table.name())
            .data(
                Stream.of(entities)
                    .map(JsonParser::parseString)
                    .map(JsonElement::getAsJsonObject)
                    .toList())
            .build());
  }

  private static List<Map<String, Object>> entities(TableDefinition table, String filter) {
    return client
        .query(
            QueryReq.builder()
                .collectionName(table.name())
                .filter(filter)
                .outputFields(List.of("*"))
                .build())
        .getQueryResults()
        .stream()
        .map(result -> result.getEntity())
        .toList();
  }
}
