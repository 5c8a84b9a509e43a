package sqlrec.flink.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.codec.StringCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.flink.Cells;
import sqlrec.flink.EngineTables;
import sqlrec.testkit.Rows;
import sqlrec.testkit.server.RedisServer;
import sqlrec.testkit.server.Relay;

class RedisTablesTest {
  static final Schema CLICKS =
      Schema.of(new Field("user", DataType.BIGINT), new Field("sku", DataType.VARCHAR));

  private static RedisServer server;
  private static EngineTables engine;
  private static RedisClient client;
  private static RedisAsyncCommands<String, String> redis;

  @BeforeAll
  static void start() {
    server = RedisServer.start();
    engine = new EngineTables();
    client = RedisClient.create(server.url());
    // One character for each byte.
    redis = client.connect(new StringCodec(ISO_8859_1)).async();
  }

  @AfterAll
  static void stop() {
    client.shutdown();
    engine.close();
    server.close();
  }

  @BeforeEach
  void empty() throws Exception {
    redis.flushall().get();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "list", "string"})
  void flinkAndTheEngineWriteTheSameBytesAndReadTheSameRows(String structure) throws Exception {
    Random random = new Random(structure.hashCode());
    Map<String, String> options = options(structure, "max-list-size", "3");
    for (DataType keyType : Cells.KEY_TYPES) {
      Schema schema = Schema.of(new Field("k", keyType));
      for (int i = structure.equals("string") ? 1 : 12; i > 0; i--) {
        schema = schema.with(new Field("Column " + i, Cells.randomType(random, 2)));
      }
      List<List<Object>> rows = new ArrayList<>();
      for (int i = 0; i < 40; i++) {
        List<Object> row = new ArrayList<>();
        for (Field column : schema.fields()) {
          boolean takesNull = !row.isEmpty() && !structure.equals("string");
          row.add(
              takesNull
                  ? Cells.randomOrNull(column.type(), random)
                  : Cells.random(column.type(), random));
        }
        if (i > 0 && random.nextBoolean()) {
          row.set(0, rows.getLast().getFirst());
        }
        rows.add(row);
      }

      StoredTable theirs = engine.redis("t", schema, options, rows);
      Map<String, Object> written = takeAll(structure);
      try (FlinkTable ours = new FlinkTable("t", schema, options)) {
        rows.forEach(row -> ours.write(row.toArray()));
        ours.send();

        for (List<Object> row : rows) {
          assertThat(ours.find(row.getFirst()))
              .as("%s", schema)
              .isNotEmpty()
              .containsExactlyElementsOf(
                  Rows.lookup(theirs, keyType, List.of(row.getFirst())).getFirst().stream()
                      .map(found -> ours.row(found.toArray()))
                      .toList());
        }
        assertThat(takeAll(structure)).as("%s", schema).isEqualTo(written);
      }
    }
  }

  @Test
  void changesToOneKeyKeepTheirOrderWithinABatch() throws Exception {
    try (FlinkTable rows = new FlinkTable("rows", CLICKS, options("json"));
        FlinkTable lists = new FlinkTable("lists", CLICKS, options("list"))) {
      for (FlinkTable table : List.of(rows, lists)) {
        table.write(1L, "a").write(1L, "b").write(1L, "a").remove(1L, "a").write(1L, "c");
        table.write(1L, "a").write(2L, "x").remove(2L, "x").send();
        assertThat(table.find(2L)).isEmpty();
      }

      assertThat(rows.find(1L)).containsExactly(rows.row(1L, "a"));
      assertThat(lists.find(1L))
          .containsExactly(lists.row(1L, "a"), lists.row(1L, "c"), lists.row(1L, "b"));
    }
  }

  @Test
  void aListsRemovalFindsAnotherWritersSpellingAndALookupSkipsWhatIsNoRow() throws Exception {
    redis.rpush("shop:t:1", "{ \"sku\": \"\\u003c\", \"user\": \"1\" }", "junk", "null").get();
    redis.rpush("shop:t:1", "{\"sku\":\"kept\"}").get();
    try (FlinkTable table = new FlinkTable("t", CLICKS, options("list"))) {
      table.remove(1L, "<").send();

      assertThat(table.find(1L)).containsExactly(table.row(1L, "kept"));
      assertThat(redis.llen("shop:t:1").get()).isEqualTo(3);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "list", "string"})
  void eachWriteSetsTheTimeToLiveAnew(String structure) throws Exception {
    try (FlinkTable brief = new FlinkTable("t", CLICKS, options(structure, "ttl", "900"));
        FlinkTable lasting = new FlinkTable("t", CLICKS, options(structure, "ttl", "0"))) {
      brief.write(1L, "a").send();
      assertThat(redis.ttl("shop:t:1").get()).isBetween(1L, 900L);

      lasting.write(1L, "a").send();
      assertThat(redis.ttl("shop:t:1").get()).isEqualTo(-1);
    }
  }

  @Test
  void aValueThatCannotBeStoredOrReadIsAnErrorThatSaysWhere() throws Exception {
    Schema scores = CLICKS.with(new Field("score", DataType.DOUBLE));
    redis.set("shop:t:1", "{\"score\":\"high\"}").get();
    try (FlinkTable json = new FlinkTable("t", scores, options("json"));
        FlinkTable string = new FlinkTable("t", CLICKS, options("string"))) {
      assertThatThrownBy(() -> json.write(1L, "a", Double.NaN))
          .hasMessage("column `score`: JSON cannot hold NaN");
      assertThatThrownBy(() -> json.write(null, "a", 1.0)).hasMessageContaining("`user` is NULL");
      assertThatThrownBy(() -> string.write(1L, null)).hasMessageContaining("`sku` is NULL");
      assertThatThrownBy(() -> json.find(1L))
          .hasMessageContaining("shop:t:1: column `score`: cannot convert 'high' to DOUBLE");
    }
  }

  @Test
  void aBrokenConnectionIsMadeAgainWithNoFailure() throws Exception {
    try (Relay relay = new Relay(server.url().replaceAll("redis://|/0", ""));
        FlinkTable table =
            new FlinkTable("t", CLICKS, Map.of("url", "redis://127.0.0.1:" + relay.port()))) {
      relay.cut();
      relay.mend();

      table.write(1L, "a").send();

      assertThat(table.find(1L)).containsExactly(table.row(1L, "a"));
    }
  }

  /** Gives what Redis holds, and empties it. */
  private static Map<String, Object> takeAll(String structure) throws Exception {
    Map<String, Object> stored = new TreeMap<>();
    for (String key : redis.keys("*").get()) {
      stored.put(key, (structure.equals("list") ? redis.lrange(key, 0, -1) : redis.get(key)).get());
    }
    redis.flushall().get();
    return stored;
  }

  private static Map<String, String> options(String structure) {
    return Map.of("url", server.url(), "data-structure", structure);
  }

  private static Map<String, String> options(String structure, String option, String value) {
    return Map.of("url", server.url(), "data-structure", structure, option, value);
  }
}
