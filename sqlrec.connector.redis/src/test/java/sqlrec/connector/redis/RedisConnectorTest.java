package sqlrec.connector.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.KillArgs;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.api.connector.KeyedRows;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;
import sqlrec.api.table.Column;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;
import sqlrec.lib.netty.EventLoops;
import sqlrec.portable.redis.Security;
import sqlrec.portable.redis.ServerAddress;
import sqlrec.testkit.server.RedisProcess;
import sqlrec.testkit.server.RedisServer;

@Timeout(60)
class RedisConnectorTest {
  private static final Schema CLICKS =
      Schema.of(new Field("uid", DataType.BIGINT), new Field("sku", DataType.INTEGER));

  private static RedisServer server;
  private static RedisClient client;
  private static RedisCommands<String, String> bare;
  private static EventLoops loops;

  private final List<StoredTable> opened = new ArrayList<>();
  private RedisConnector connector = new RedisConnector(loops);

  @BeforeAll
  static void start() {
    server = RedisServer.start();
    client = RedisClient.create(server.url());
    bare = client.connect().sync();
    loops = new EventLoops();
  }

  @AfterAll
  static void stop() {
    loops.close();
    client.shutdown(Duration.ZERO, Duration.ofSeconds(2));
    server.close();
  }

  @AfterEach
  void empty() {
    opened.forEach(StoredTable::close);
    bare.flushall();
    until(() -> connections() == 0);
  }

  @Test
  void jsonRowsAreStoredAndFoundUnderTheirKeys() {
    RedisTable table = open("t", CLICKS);
    table.insert(rows(1, 10, 2, null, 1, 11)).join();
    bare.set("default:t:3", "{ \"sku\": \"30\", \"uid\": 3, \"more\": [] }");

    assertThat(bare.get("default:t:1")).isEqualTo("{\"uid\":1,\"sku\":11}");
    assertThat(bare.get("default:t:2")).isEqualTo("{\"uid\":2}");
    assertThat(bare.ttl("default:t:1")).isBetween(2_591_000L, 2_592_000L);
    assertThat(skus(table, 3, 9, 1)).containsExactly(List.of(30), List.of(), List.of(11));
  }

  @Test
  void anUnreadableJsonValueIsAnErrorThatNamesItsKey() {
    bare.set("default:t:2", "{\"sku\":\"many\"}");
    assertThatThrownBy(() -> skus(open("t", CLICKS), 1, 2))
        .hasMessageContaining("Redis key default:t:2: column `sku`: cannot convert 'many'");
  }

  @Test
  void updatingKeysMovesRowsWithoutLosingAny() {
    RedisTable table = open("t", CLICKS, "ttl", "0");
    table.insert(rows(1, 10, 2, 20, 5, 50)).join();
    table.update(rows(1, 10, 2, 20), rows(2, 10, 3, 20)).join();
    table.delete(rows(5, 50)).join();

    assertThat(skus(table, 1, 2, 3, 5))
        .containsExactly(List.of(), List.of(10), List.of(20), List.of());
    assertThat(bare.ttl("default:t:2")).isEqualTo(-1);
  }

  @Test
  void aStringHoldsTheOtherColumnAsPlainText() {
    Schema schema =
        Schema.of(new Field("hits", DataType.BIGINT), new Field("page", DataType.VARCHAR));
    RedisTable table =
        track(new TableDefinition("Shop", "Hits", schema, 1, options("data-structure", "string")));
    table.insert(new TableBuilder(schema, 1).addRow(9007199254740993L, "é *").build()).join();

    assertThat(bare.get("Shop:Hits:é *")).isEqualTo("9007199254740993");
    assertThat(scan(table)).containsExactly(List.of(9007199254740993L, "é *"));
    assertThatThrownBy(
            () ->
                table
                    .insert(new TableBuilder(schema, 2).addRow(1L, "a").addRow(null, "b").build())
                    .join())
        .hasMessageContaining("`hits` is NULL");
    assertThat(bare.dbsize()).isEqualTo(1);
  }

  @Test
  void aListTakesOnePushPerKeyAndKeepsTheNewest() {
    RedisTable table =
        open("t", CLICKS, "data-structure", "list", "max-list-size", "3", "ttl", "100");
    bare.configResetstat();
    table.insert(rows(1, 1, 1, 2, 2, 9, 1, 3, 1, 4)).join();

    assertThat(bare.info("commandstats")).contains("cmdstat_lpush:calls=2,");
    assertThat(bare.lrange("default:t:1", 0, -1))
        .containsExactly("{\"uid\":1,\"sku\":4}", "{\"uid\":1,\"sku\":3}", "{\"uid\":1,\"sku\":2}");
    assertThat(bare.ttl("default:t:2")).isBetween(1L, 100L);
    assertThat(skus(table, 2, 7, 1)).containsExactly(List.of(9), List.of(), List.of(4, 3, 2));
  }

  @Test
  void listsSkipUnreadableElementsAndDeleteByValue() {
    RedisTable table = open("t", CLICKS, "data-structure", "list");
    bare.rpush(
        "default:t:1",
        "oops",
        "{\"sku\": 5, \"uid\": 1}",
        "{\"uid\":1,\"sku\":6}",
        "{\"uid\":1,\"sku\":5.0}");
    bare.rpush("default:t:2", "{\"uid\":2,\"sku\":7}", "{");
    assertThat(skus(table, 1, 2)).containsExactly(List.of(5, 6, 5), List.of(7));

    table.delete(rows(1, 5)).join();

    assertThat(bare.lrange("default:t:1", 0, -1)).containsExactly("oops", "{\"uid\":1,\"sku\":6}");
  }

  @Test
  void aListUpdateReplacesEachElementOnceAndInPlace() {
    RedisTable table = open("t", CLICKS, "data-structure", "list");
    table.insert(rows(1, 9, 1, 8, 1, 2, 1, 1, 1, 7, 1, 1)).join();
    table.update(rows(1, 1, 1, 1, 1, 2, 1, 8, 1, 9), rows(1, 2, 1, 2, 1, 3, 2, 8, 2, 9)).join();

    assertThat(skus(table, 1, 2)).containsExactly(List.of(2, 7, 2, 3), List.of(8, 9));
  }

  @Test
  void aScanReadsEveryKeyOfItsTableAndNoOther() {
    TableBuilder many = new TableBuilder(CLICKS, 0);
    IntStream.range(0, 2500).forEach(i -> many.addRow((long) i, i));
    Table rows = many.build();
    RedisTable table = open("t*", CLICKS);
    table.insert(rows).join();
    open("two", CLICKS).insert(rows(1, 1)).join();

    assertThat(scan(table)).hasSize(2500).doesNotHaveDuplicates();
    assertThat(table.lookup(rows.column(0)).join().end(2499)).isEqualTo(2500);
  }

  @Test
  void aScanOfMoreKeysThanItRemembersGivesEachOnceWhileTheServerShrinks() {
    int kept = RecentKeys.MOST + 5000;
    String forEach = "for i = %s, %s do redis.call(%s) end";
    String key = "'default:t:' .. i";
    bare.eval(
        forEach.formatted(1, 6 * kept, "'SET', " + key + ", '{\"uid\":' .. i .. '}'"),
        ScriptOutputType.STATUS);
    List<Long> uids = new ArrayList<>();

    open("t", CLICKS)
        .scan(
            batch -> {
              if (uids.isEmpty()) {
                bare.eval(
                    forEach.formatted(kept + 1, 6 * kept, "'DEL', " + key),
                    ScriptOutputType.STATUS);
              }
              IntStream.range(0, batch.rowCount())
                  .forEach(row -> uids.add(batch.column(0).getLong(row)));
            });

    assertThat(uids.stream().filter(uid -> uid <= kept).sorted().toList())
        .isEqualTo(LongStream.rangeClosed(1, kept).boxed().toList());
  }

  @Test
  void aKeyOfAnotherTypeFailsOnlyItsOwnRead() {
    RedisTable table = open("t", CLICKS, "data-structure", "list");
    bare.set("default:t:1", "x");

    assertThatThrownBy(() -> skus(table, 1, 2)).hasMessageContaining("WRONGTYPE");
    assertThat(skus(table, 2)).containsExactly(List.of());
  }

  @Test
  void aReadOnAnEventLoopCompletesOnThatLoop() throws Exception {
    RedisTable table = open("t", CLICKS);
    EventLoop loop = loops.group().next();
    assertThat(
            loop.submit(() -> table.lookup(rows(1, 1).column(0)).thenApply(_ -> loop.inEventLoop()))
                .get()
                .get())
        .isTrue();
  }

  @Test
  void tablesShareAConnectionUntilTheLastIsClosed() {
    RedisTable first = open("a", CLICKS);
    RedisTable second = open("b", CLICKS);
    assertThat(connections()).isZero();
    skus(first, 1);
    skus(second, 1);
    assertThat(connections()).isEqualTo(1);

    opened.removeFirst().close();
    assertThat(skus(second, 1)).containsExactly(List.of());
    opened.removeFirst().close();
    until(() -> connections() == 0);
  }

  @Test
  void aLostConnectionFailsItsPushAndNeverRepeatsIt() {
    RedisTable table = open("t", CLICKS, "data-structure", "list");
    table.insert(rows(1, 1)).join();
    clientCommand("PAUSE", "30000", "WRITE");
    CompletableFuture<Void> lost = table.insert(rows(1, 2));
    until(() -> bare.clientList().contains("flags=b"));
    bare.clientKill(KillArgs.Builder.typeNormal().skipme());
    clientCommand("UNPAUSE");

    assertThatThrownBy(lost::join).hasMessageContaining("was lost");
    table.insert(rows(1, 3)).join();
    assertThat(skus(table, 1)).containsExactly(List.of(3, 1));
  }

  @Test
  void aSilentServerIsGivenUpOnAtTheLimit() {
    connector = new RedisConnector(loops, Duration.ofSeconds(2));
    RedisTable table = open("t", CLICKS);
    clientCommand("PAUSE", "30000", "WRITE");
    try {
      assertThatThrownBy(() -> table.insert(rows(1, 1)).join())
          .hasMessageContaining("did not answer within 2 s");
    } finally {
      clientCommand("UNPAUSE");
    }
    assertThat(skus(table, 2)).containsExactly(List.of());
  }

  @Test
  void credentialsAndDatabaseComeFromTheUrlAndStayOutOfErrors() {
    bare.aclSetuser(
        "shop", AclSetuserArgs.Builder.on().addPassword("s3cret/").allKeys().allCommands());
    open("t", CLICKS, "url", server.url().replace("//", "//shop:s3cret%2F@").replace("/0", "/2"))
        .insert(rows(1, 1))
        .join();
    RedisTable refused = open("t", CLICKS, "url", server.url().replace("//", "//shop:s3cret@"));

    assertThat(bare.info("keyspace")).contains("db2:keys=1");
    assertThatThrownBy(() -> skus(refused, 1))
        .hasMessageContainingAll("cannot connect to Redis at", "WRONGPASS")
        .hasMessageNotContaining("s3cret");
    for (String url :
        List.of(
            "redis://s3cret#x@127.0.0.1",
            "redis://s3cret x@127.0.0.1",
            "s3cret@127.0.0.1",
            "redis://s3cret@127.0.0.1/x",
            "redis://user:s3cret")) {
      assertThatThrownBy(() -> open("t", CLICKS, "url", url))
          .hasMessageContaining("'url'")
          .hasMessageNotContaining("s3cret")
          .hasNoCause();
    }
  }

  @Test
  void aServerThatHasBecomeAReplicaIsConnectedToAnew() {
    RedisTable table = open("t", CLICKS);
    table.insert(rows(1, 1)).join();
    try (RedisProcess successor = RedisProcess.start(null)) {
      bare.replicaof("127.0.0.1", successor.port());
      assertThatThrownBy(() -> table.insert(rows(1, 2)).join()).hasMessageContaining("READONLY");
      until(() -> connections() == 0);
    } finally {
      bare.replicaofNoOne();
    }
    table.insert(rows(1, 3)).join();
    assertThat(skus(table, 1)).containsExactly(List.of(3));
  }

  @Test
  void eachKeyTellsHowLongItHasLeft() {
    RedisTable table = open("t", CLICKS, "ttl", "100");
    table.insert(rows(1, 1)).join();
    bare.set("default:t:2", "{}");

    long[] left = table.millisLeft(rows(1, 0, 2, 0, 3, 0).column(0)).join();

    assertThat(table.timeToLive()).isEqualTo(Duration.ofSeconds(100));
    assertThat(left[0]).isBetween(1L, 100_000L);
    assertThat(left).endsWith(Long.MAX_VALUE, 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          redis://my_redis:7000          | Redis at my_redis:7000
          rediss://u:p@a@[::1]/3         | Redis at ::1:6379
          redis://p@a:1,b                | Redis at a:1,b:6379
          redis-sentinel://p@a,b:1/0#m   | Redis master m
          redis-sentinel://a?sentinelMasterId=m | Redis master m
          """)
  void aUrlNamesItsServers(String url, String shown) {
    assertThat(ServerAddress.parse(url, new Security("", "", "", "", ""))).hasToString(shown);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          redis://127.0.0.1/1          | redis-mode    | cluster | only database 0
          redis-sentinel://127.0.0.1#m | redis-mode    | cluster | has no Sentinels
          redis-sentinel://127.0.0.1   | redis-mode    | single  | names no master
          redis://127.0.0.1,127.0.0.1  | redis-mode    | single  | several hosts
          redis://127.0.0.1            | redis-mode    | ring    | expected single or cluster
          redis://127.0.0.1            | tls.ca-file   | ca.pem  | starts with rediss://
          rediss://127.0.0.1           | tls.cert-file | me.pem  | go together
          """)
  void optionsThatDoNotFitTheUrlAreRefused(String url, String option, String value, String cause) {
    assertThatThrownBy(() -> open("t", CLICKS, "url", url, option, value))
        .hasMessageContaining(cause);
  }

  @Test
  void onlyATableThatNamesAFileNeedsAnAdmin() {
    assertThat(connector.needsAdmin(new TableDefinition("default", "t", CLICKS, 0, options())))
        .isFalse();
    assertThat(
            connector.needsAdmin(
                new TableDefinition("default", "t", CLICKS, 0, options("tls.key-file", "k"))))
        .isTrue();
  }

  @Test
  void badDefinitionsAreRefusedByName() {
    assertThatThrownBy(() -> open("t", CLICKS, "data-structure", "hash"))
        .hasMessageContaining("data-structure is 'hash'");
    assertThatThrownBy(() -> open("t", CLICKS, "url", "")).hasMessageContaining("'url'");
    assertThatThrownBy(
            () -> open("t", CLICKS.with(new Field("x", DataType.DATE)), "data-structure", "string"))
        .hasMessageContaining("two columns");
    assertThatThrownBy(() -> track(new TableDefinition("default", "t", CLICKS, -1, options())))
        .hasMessageContaining("PRIMARY KEY");
  }

  private RedisTable open(String name, Schema schema, String... options) {
    return track(new TableDefinition("default", name, schema, 0, options(options)));
  }

  private RedisTable track(TableDefinition definition) {
    opened.add(connector.open(definition, null));
    return (RedisTable) opened.getLast();
  }

  private static Map<String, String> options(String... pairs) {
    Map<String, String> options = new HashMap<>(Map.of("url", server.url()));
    for (int i = 0; i < pairs.length; i += 2) {
      options.put(pairs[i], pairs[i + 1]);
    }
    return options;
  }

  /** Rows from pairs of uid and sku. */
  private static Table rows(Integer... cells) {
    TableBuilder table = new TableBuilder(CLICKS, 0);
    for (int i = 0; i < cells.length; i += 2) {
      table.addRow(cells[i].longValue(), cells[i + 1]);
    }
    return table.build();
  }

  private static List<List<Object>> skus(RedisTable table, long... users) {
    KeyedRows found =
        table.lookup(Column.ofLongs(DataType.BIGINT, users, null, users.length)).join();
    return IntStream.range(0, users.length)
        .mapToObj(
            key ->
                IntStream.range(found.start(key), found.end(key))
                    .mapToObj(found.rows().column(1)::get)
                    .toList())
        .toList();
  }

  private static List<List<Object>> scan(RedisTable table) {
    List<List<Object>> rows = new ArrayList<>();
    table.scan(
        batch ->
            IntStream.range(0, batch.rowCount())
                .forEach(row -> rows.add(Arrays.asList(batch.row(row)))));
    return rows;
  }

  private static long connections() {
    return bare.clientList().lines().count() - 1;
  }

  private static void clientCommand(String... words) {
    bare.dispatch(
        CommandType.CLIENT,
        new StatusOutput<>(StringCodec.UTF8),
        new CommandArgs<>(StringCodec.UTF8).addValues(words));
  }

  /** The class's time limit interrupts the Redis call in a condition that never holds. */
  private static void until(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      Thread.yield();
    }
  }
}
