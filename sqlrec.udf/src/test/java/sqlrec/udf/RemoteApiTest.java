package sqlrec.udf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sqlrec.udf.Request.list;
import static sqlrec.udf.Request.table;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sqlrec.api.table.Table;

class RemoteApiTest {
  private final Request request = new Request();
  private final Table who = table("uid", list(5L), "city", list((Object) null));
  private HttpServer server;
  private volatile String received;
  private volatile String reply;
  private volatile int status = 200;

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/api/v1/pick",
        exchange -> {
          received = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          exchange.sendResponseHeaders(status, 0);
          exchange.getResponseBody().write(reply.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
  }

  @AfterEach
  void stop() {
    request.pack.close();
    server.stop(0);
  }

  private Table call(String body) {
    reply = body;
    return request.call(
        "call_sqlrec_api",
        "http://127.0.0.1:" + server.getAddress().getPort() + "/api/v1/pick?token=secret",
        who);
  }

  @Test
  void tablesVariablesAndTagsAreSentAndTheRowsComeBackTyped() {
    request.variables.put("n", "é");
    request.metricTags.put("scene", "home");
    Table rows =
        call(
            """
        {"data": [{"sku": 1, "ids": []}, {"sku": 2, "ids": [7], "deep": [{"a": 1}], "pts": 0.5}],
         "params": {"n": "other"}}""");
    assertThat(received)
        .isEqualTo(
            "{\"data\":{\"t1\":[{\"uid\":5}]},\"params\":{\"n\":\"é\"},\"metricTags\":{\"scene\":\"home\"}}");
    assertThat(rows.schema())
        .hasToString("(`sku` BIGINT, `ids` ARRAY<BIGINT>, `deep` VARCHAR, `pts` DOUBLE)");
    assertThat(rows.row(1)).containsExactly(2L, list(7L), "[{\"a\":1}]", 0.5);
    assertThat(request.variables).isEqualTo(Map.of("n", "é"));
  }

  @Test
  void noRowsIsATableWithNoColumns() {
    assertThat(call("{\"data\": []}")).hasToString("() with 0 rows");
  }

  @Test
  void failuresGiveTheOtherServersReasonAndNoSecret() {
    assertThatThrownBy(() -> call("{\"msg\": \"function return null\"}"))
        .hasMessageEndingWith("no `data`: function return null");
    status = 502;
    assertThatThrownBy(() -> call("<html>"))
        .hasMessageEndingWith("/api/v1/pick: HTTP status 502")
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> request.bind("call_sqlrec_api", "pick", who))
        .hasMessageContaining("http or https");
  }
}
