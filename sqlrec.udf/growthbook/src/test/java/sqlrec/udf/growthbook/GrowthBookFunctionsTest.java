package sqlrec.udf.growthbook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.api.table.DataType.BIGINT;
import static sqlrec.api.table.DataType.INTEGER;
import static sqlrec.api.table.DataType.VARCHAR;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sqlrec.api.function.Argument;
import sqlrec.api.function.Arguments;
import sqlrec.api.function.FunctionContext;
import sqlrec.api.meter.Meters;
import sqlrec.api.table.DataType;
import sqlrec.api.table.Field;
import sqlrec.api.table.Schema;
import sqlrec.api.table.Table;
import sqlrec.api.table.TableBuilder;

class GrowthBookFunctionsTest {
  private static final String PAYLOAD =
      """
      {"status": 200, "dateUpdated": "2024-01-01T00:00:00Z", "savedGroups": {"staff": [7, 8]},
       "features": {
        "plain": {"defaultValue": "x"},
        "forced": {"defaultValue": 1, "rules": [{"force": 2}]},
        "ranker": {"defaultValue": "old",
          "rules": [{"key": "ranker-test", "variations": ["old", "new"], "weights": [0.5, 0.5]}]},
        "boost": {"rules": [{"key": "boost-test", "hashAttribute": "device", "weights": [0, 1],
          "condition": {"age": {"$gte": 18}, "tier": 2, "tags": {"$elemMatch": {"$eq": "tea"}},
                        "id": {"$inGroup": "staff"}},
          "variations": [{}, {"by": 1.5, "on": [true]}]}]},
        "cleared": {"rules": [{"key": "clear-test", "variations": ["a", null], "weights": [0, 1]}]}
      }}
      """;
  private static final Schema USER =
      Schema.of(
          new Field("id", BIGINT),
          new Field("device", VARCHAR),
          new Field("age", INTEGER),
          new Field("tier", BIGINT),
          new Field("tags", DataType.array(VARCHAR)));

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final Map<String, String> variables = new HashMap<>();
  private GrowthBookFunctions pack = new GrowthBookFunctions();
  private HttpServer server;
  private volatile String payload = PAYLOAD;
  private volatile int status = 200;

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          byte[] body = payload.getBytes(UTF_8);
          exchange.sendResponseHeaders(status, body.length);
          requests.add(exchange.getRequestURI().toString());
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
  }

  @AfterEach
  void stop() {
    pack.close();
    server.stop(0);
  }

  @Test
  void onlyExperimentsSetVariablesAndGiveRows() {
    variables.put("cleared", "stale");
    assertThat(call(user(7, 30), "plain", "forced", "unknown", "boost", "cleared"))
        .containsExactly(List.of("boost-test", "1", "phone"), List.of("clear-test", "1", "7"));
    assertThat(variables).isEqualTo(Map.of("boost", "{\"by\":1.5,\"on\":[true]}"));
  }

  @Test
  void usersOutsideTheConditionAreInNoExperiment() {
    assertThat(call(user(7, 17), "boost")).isEmpty();
    assertThat(call(user(7, null), "boost")).isEmpty();
    assertThat(call(user(9, 30), "boost")).isEmpty();
  }

  @Test
  void usersAreSplitByGrowthBooksPublishedHashWithOneDownload() {
    for (long id : new long[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 9007199254740993L}) {
      int fnv = 0x811c9dc5;
      for (byte character : (id + "ranker-test").getBytes(UTF_8)) {
        fnv = (fnv ^ character) * 0x01000193;
      }
      int variation = Integer.remainderUnsigned(fnv, 1000) / 500;
      assertThat(call(user(id, 30), "ranker"))
          .containsExactly(List.of("ranker-test", "" + variation, "" + id));
      assertThat(variables).containsEntry("ranker", variation == 0 ? "old" : "new");
    }
    assertThat(requests).containsExactly("/api/features/sdk-secret");
  }

  @Test
  void aFailedStartIsAnErrorWithoutTheKeyAndIsTriedAgain() {
    status = 404;
    assertThatThrownBy(() -> call(user(1, 1), "ranker"))
        .hasMessageContaining("HTTP status 404")
        .hasMessageNotContaining("sdk-secret");
    status = 200;
    for (String bad :
        List.of("<html>", "{}", "{\"features\": {}, \"encryptedFeatures\": \"abc\"}")) {
      payload = bad;
      assertThatThrownBy(() -> call(user(1, 1), "ranker"))
          .hasMessageContaining("not an unencrypted features payload");
    }
    payload = PAYLOAD;
    assertThat(call(user(1, 1), "ranker")).hasSize(1);
  }

  @Test
  @Timeout(20)
  void oldFeaturesServeUntilARefreshSucceeds() {
    pack = new GrowthBookFunctions(Duration.ofMillis(20));
    call(user(1, 1), "ranker");
    status = 500;
    while (requests.size() < 3) {
      assertThat(call(user(1, 1), "ranker")).hasSize(1);
    }
    payload = PAYLOAD.replace("ranker-test", "second-test");
    status = 200;
    while (!call(user(1, 1), "ranker").getFirst().contains("second-test")) {
      Thread.yield();
    }
  }

  @Test
  void closingForgetsTheClients() {
    call(user(1, 1), "ranker");
    pack.close();
    call(user(1, 1), "ranker");
    assertThat(requests).hasSize(2);
  }

  @Test
  void badArgumentsAreRefusedBeforeAnyRequest() {
    assertThatThrownBy(() -> call(Table.empty(USER), "ranker"))
        .hasMessageContaining("exactly one row");
    assertThatThrownBy(() -> call(user(1, 1))).hasMessageContaining("feature_key...");
    assertThatThrownBy(() -> call(user(1, 1), " "))
        .hasMessageContaining("`feature_key` is NULL or empty");
    assertThat(requests).isEmpty();
  }

  private static Table user(long id, Integer age) {
    return new TableBuilder(USER, 1).addRow(id, "phone", age, 2L, List.of("jam", "tea")).build();
  }

  private List<List<Object>> call(Table user, String... keys) {
    List<Argument> arguments = new ArrayList<>();
    arguments.add(new Argument.Constant("http://127.0.0.1:" + server.getAddress().getPort() + "/"));
    arguments.add(new Argument.Constant("sdk-secret"));
    arguments.add(new Argument.CacheTable("who", USER));
    Stream.of(keys).map(Argument.Constant::new).forEach(arguments::add);
    Run run = new Run(arguments, user, variables);
    Table rows = pack.tableFunctions().getFirst().bind(arguments).body().run(run, run);
    return IntStream.range(0, rows.rowCount()).mapToObj(row -> List.of(rows.row(row))).toList();
  }

  private record Run(List<Argument> arguments, Table user, Map<String, String> variables)
      implements FunctionContext, Arguments {
    @Override
    public Table table(int position) {
      return user;
    }

    @Override
    public String text(int position) {
      return ((Argument.Constant) arguments.get(position)).value();
    }

    @Override
    public String variable(String name) {
      return variables.get(name);
    }

    @Override
    public void setMetricTag(String name, String value) {
      throw new AssertionError("no built-in function sets metric tags");
    }

    @Override
    public void cancel() {
      throw new AssertionError("no built-in function cancels its request");
    }

    @Override
    public void setVariable(String name, String value) {
      variables.compute(name, (_, _) -> value);
    }

    @Override
    public Map<String, String> metricTags() {
      return Map.of();
    }

    @Override
    public Meters meters() {
      throw new UnsupportedOperationException();
    }

    @Override
    public long statementTime() {
      return 0;
    }

    @Override
    public void checkCancelled() {}
  }
}
