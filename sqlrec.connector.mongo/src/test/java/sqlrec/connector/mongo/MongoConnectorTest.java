package sqlrec.connector.mongo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.testkit.Rows.row;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Collation;
import com.mongodb.client.model.CollationStrength;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.Projections;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.Filter;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.connector.Writable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.testkit.ConnectorSuite;
import sqlrec.testkit.Rows;
import sqlrec.testkit.server.Servers;
import sqlrec.testkit.server.TestServer;

@Tag("heavy")
class MongoConnectorTest extends ConnectorSuite {
  private static final Schema ITEMS =
      Schema.of(new Field("id", DataType.BIGINT), new Field("title", DataType.VARCHAR));

  private static TestServer server;
  private static MongoClient client;

  @BeforeAll
  static void start() {
    server = Servers.mongo();
    client = MongoClients.create("mongodb://" + server.address());
  }

  @AfterAll
  static void stop() {
    client.close();
    server.close();
  }

  @Override
  protected Class<? extends Connector> connectorClass() {
    return MongoConnector.class;
  }

  /** The collection ignores case, which must never show. */
  @Override
  protected Map<String, String> createInStore(TableDefinition table) {
    Collation caseless =
        Collation.builder().locale("en").collationStrength(CollationStrength.SECONDARY).build();
    client
        .getDatabase("shop")
        .createCollection(table.name(), new CreateCollectionOptions().collation(caseless));
    if (table.keyColumn() >= 0 && !table.schema().name(table.keyColumn()).equals("_id")) {
      bare(table).createIndex(Indexes.ascending(table.schema().name(table.keyColumn())));
    }
    return Map.of(
        "uri", "mongodb://" + server.address(), "database", "shop", "collection", table.name());
  }

  @Override
  protected Map<String, String> optionsForServerAt(int port, String password) {
    String uri =
        "mongodb://me:" + password + "@127.0.0.1:" + port + "/?serverSelectionTimeoutMS=200";
    return Map.of("uri", uri, "database", "shop", "collection", "items");
  }

  @Test
  void aRowIsADocumentOfNativeTypesWithExplicitNulls() throws Exception {
    Schema schema =
        ITEMS
            .with(new Field("n", DataType.INTEGER))
            .with(new Field("v", DataType.array(DataType.FLOAT)))
            .with(new Field("at", DataType.TIMESTAMP));
    TableDefinition table = define(schema, 0);
    store(table, "{id: '1', undeclared: true}");

    fill(table, Rows.table(schema, List.of(row(1, null, 2, List.of(0.5), 3))));

    assertThat(documents(table))
        .containsExactly(
            BsonDocument.parse(
                "{id: NumberLong(1), title: null, n: 2, v: [0.5], at: new Date(3)}"));
  }

  @Test
  void valuesOfOtherTypesAreConvertedAndFiltersStillFindThem() throws Exception {
    Schema schema =
        ITEMS
            .with(new Field("score", DataType.FLOAT))
            .with(new Field("day", DataType.DATE))
            .with(new Field("tags", DataType.array(DataType.INTEGER)));
    TableDefinition definition = define(schema, 0);
    store(
        definition,
        "{id: '7', title: 10, score: 0.1, day: new Date(5000), tags: ['3']}",
        "{id: 8.0, title: [null, {a: 1}], score: NaN, day: 1}",
        "{id: 9}");
    StoredTable table = open(definition);
    List<List<Object>> all = Rows.scan(table);

    assertThat(all)
        .containsExactly(
            row(7L, "10", 0.1f, 0, List.of(3)),
            row(8L, "[null, {\"a\": 1}]", Float.NaN, 1, null),
            row(9L, null, null, null, null));
    List<Filter> filters =
        new ArrayList<>(List.of(new Filter.Contains(4, 3), new Filter.IsNotNull(1)));
    for (Filter.Relation relation : Filter.Relation.values()) {
      for (int column = 0; column < 4; column++) {
        filters.add(new Filter.Comparison(column, relation, all.getFirst().get(column)));
      }
    }
    for (Filter filter : filters) {
      assertThat(Rows.scan(table, filter))
          .as(filter.toString())
          .containsAll(Rows.passing(filter, all));
    }
    assertThat(Rows.lookup(table, DataType.BIGINT, List.of(7, 8))).noneMatch(List::isEmpty);
  }

  @Test
  void anIdDeclaredAsTextMayBeAnObjectIdOrText() throws Exception {
    Schema schema = Schema.of(new Field("_id", DataType.VARCHAR), new Field("n", DataType.INTEGER));
    String a = "a".repeat(24);
    String b = "b".repeat(24);
    TableDefinition table = define(schema, 0);
    store(table, "{_id: ObjectId('" + a + "')}", "{_id: '" + b + "'}");

    fill(table, Rows.table(schema, List.of(row(a, 1), row(b, 2))));

    assertThat(Rows.lookup(open(table), DataType.VARCHAR, List.of(a, b)))
        .containsExactly(List.of(row(a, 1)), List.of(row(b, 2)));
  }

  @Test
  void changesReachOnlyTheMatchedDocumentsOfAKeyAndKeepUndeclaredFields() throws Exception {
    TableDefinition definition = define(ITEMS, 0);
    store(
        definition,
        "{id: 1, title: 'a'}",
        "{id: 1, title: 'b', own: 5}",
        "{id: 1, title: 'c'}",
        "{title: 'd'}");
    Writable table = (Writable) open(definition);

    table.delete(item(1, "c")).join();
    table.delete(item(null, "d")).join();
    table.update(item(1, "b"), item(1, "$x")).join();

    assertThat(documents(definition))
        .containsExactly(
            BsonDocument.parse("{id: 1, title: 'a'}"),
            BsonDocument.parse("{id: 1, title: '$x', own: 5}"));
  }

  @Test
  void changingOnlyTheCaseOfAKeyKeepsTheRow() throws Exception {
    TableDefinition definition = define(ITEMS, 1);
    fill(definition, item(1, "a"));

    ((Writable) open(definition)).update(item(1, "a"), item(1, "A")).join();

    assertThat(contents(definition)).containsExactly(row(1L, "A"));
  }

  @Test
  void aValueThatDoesNotConvertIsAnErrorThatNamesItsDocument() throws Exception {
    TableDefinition table = define(ITEMS, 0);
    store(table, "{_id: 5, id: 'many'}");

    assertThatThrownBy(() -> contents(table))
        .hasMessageStartingWith("document {\"_id\": 5}, field `id`: cannot convert 'many'");
  }

  @Test
  void aTableRecoversByItselfFromAnOutage() throws Exception {
    assertRecovers(
        server.address(),
        options -> {
          options.compute(
              "uri", (_, uri) -> uri + "/?timeoutMS=2000&serverSelectionTimeoutMS=1000");
          return options;
        });
  }

  @Test
  void keysAndFiltersBeyondTheSizeOrDepthOfACommandStillFindTheirRows() throws Exception {
    TableDefinition definition = define(ITEMS, 1);
    List<Object> keys =
        IntStream.range(0, 20).<Object>mapToObj(i -> i + "x".repeat(1 << 20)).toList();
    fill(definition, Rows.table(ITEMS, List.of(row(1, "a"))));
    StoredTable table = open(definition);
    List<Object> withOne = Stream.concat(keys.stream(), Stream.of("a")).toList();
    Filter deep = new Filter.IsNotNull(0);
    for (int level = 0; level < 150; level++) {
      deep = new Filter.And(List.of(deep, new Filter.IsNotNull(1)));
    }

    assertThat(Rows.lookup(table, DataType.VARCHAR, withOne).getLast())
        .containsExactly(row(1L, "a"));
    assertThat(Rows.scan(table, new Filter.In(1, withOne))).containsExactly(row(1L, "a"));
    assertThat(Rows.scan(table, deep)).containsExactly(row(1L, "a"));
  }

  @Test
  void aRowTooLargeForADocumentFailsBeforeAnyIsStored() throws Exception {
    TableDefinition table = define(ITEMS, 0);
    List<List<Object>> rows =
        IntStream.rangeClosed(1, 1500)
            .mapToObj(id -> row(id, "x".repeat(id == 1500 ? 16 << 20 : 1)))
            .toList();

    assertThatThrownBy(() -> fill(table, Rows.table(ITEMS, rows)))
        .hasMessageContaining("row 1500 is larger than a MongoDB document's 16 MiB");
    assertThat(documents(table)).isEmpty();
  }

  @Test
  void compressorsThatAreNotThereAreLeftOut() throws Exception {
    TableDefinition table = withUriOptions(define(ITEMS, 0), "compressors=zstd,snappy,zlib");

    fill(table, Rows.table(ITEMS, List.of(row(1, "a"))));

    assertThat(contents(table)).containsExactly(row(1L, "a"));
  }

  @Test
  void theTimeLimitOfAUriIsForEachBatchOfAScan() throws Exception {
    TableDefinition plain = define(ITEMS, -1);
    fill(plain, Rows.table(ITEMS, IntStream.range(0, 6000).mapToObj(id -> row(id, "x")).toList()));
    List<Table> batches = new ArrayList<>();

    open(withUriOptions(plain, "timeoutMS=4000"))
        .scan(
            batch -> {
              batches.add(batch);
              if (batches.size() == 1) {
                // A reader that is slower than the limit.
                CompletableFuture.runAsync(
                        () -> {}, CompletableFuture.delayedExecutor(4, TimeUnit.SECONDS))
                    .join();
              }
            });

    assertThat(Table.concat(ITEMS, batches).rowCount()).isEqualTo(6000);
  }

  @Test
  void aUserLogsInAndAWrongPasswordIsNotShown() throws Exception {
    TableDefinition table = define(ITEMS, 0);
    client
        .getDatabase("admin")
        .runCommand(BsonDocument.parse("{createUser: 'ann', pwd: 'p@ss', roles: ['root']}"));
    UnaryOperator<String> uri = password -> "mongodb://ann:" + password + "@" + server.address();

    assertThat(contents(withUri(table, uri.apply("p%40ss")))).isEmpty();
    assertThatThrownBy(() -> contents(withUri(table, uri.apply("mistyped"))))
        .hasMessageContaining("authenticating")
        .hasMessageNotContaining("mistyped");
  }

  @Test
  void aMalformedUriIsNotShown() {
    Map<String, String> options = optionsForServerAt(1, "se:cr@et");

    assertThatThrownBy(() -> contents(new TableDefinition("default", "t", ITEMS, 0, options)))
        .hasMessageContaining("percent-encoded")
        .hasNoCause();
  }

  private static Table item(Integer id, String title) {
    return Rows.table(ITEMS, List.of(row(id, title)));
  }

  private static TableDefinition withUriOptions(TableDefinition table, String query) {
    return withUri(table, table.options().get("uri") + "/?" + query);
  }

  private static TableDefinition withUri(TableDefinition table, String uri) {
    Map<String, String> options = new HashMap<>(table.options());
    options.put("uri", uri);
    return new TableDefinition("default", table.name(), table.schema(), table.keyColumn(), options);
  }

  private static void store(TableDefinition table, String... documents) {
    bare(table).insertMany(Stream.of(documents).map(BsonDocument::parse).toList());
  }

  private static List<BsonDocument> documents(TableDefinition table) {
    return bare(table).find().projection(Projections.excludeId()).into(new ArrayList<>());
  }

  private static MongoCollection<BsonDocument> bare(TableDefinition table) {
    return client.getDatabase("shop").getCollection(table.name(), BsonDocument.class);
  }
}
