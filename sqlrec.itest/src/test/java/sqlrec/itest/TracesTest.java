package sqlrec.itest;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.testkit.server.Certificate;

/** The packed server sends its spans to a receiver of the test's own. */
@Tag("heavy")
class TracesTest extends BundleFixture {
  private static final String CALLER = "00f0000000000001";

  private final OtlpReceiver receiver;

  TracesTest() throws IOException {
    receiver = new OtlpReceiver();
  }

  @Override
  Shell configured(Shell plain) {
    return receiver
        .receivingFrom(plain)
        .with("DEBUG_TRACE", "true")
        .with("TRACE_SERVICE_NAME", "shop-rec");
  }

  @BeforeAll
  void defineApis() throws Exception {
    server.run(
        """
        CREATE SQL FUNCTION recall;
        RETURN SELECT * FROM (VALUES (1), (2), (3)) AS t (id);
        CREATE SQL FUNCTION feed;
        CACHE TABLE items AS CALL recall();
        ASSERT SELECT `get_or_default`('mood', 'good') = 'good';
        RETURN SELECT id FROM items LIMIT 2;
        CREATE API feed WITH feed;
        """);
    // The first batch may time out while both ends load their classes.
    eventually(
        () -> {
          server.rows("feed", "{}");
          assertThat(receiver.spans()).isNotEmpty();
        });
  }

  @AfterAll
  void stopReceiver() {
    server.close();
    receiver.close();
  }

  @Test
  void spansNestUnderTheCallersSpanAndCarryTheirAttributes() throws Exception {
    String trace = send("/api/v1/feed", "{\"params\":{\"log_id\":\"visit-7\"}}");

    Map<String, Span> spans = await(trace, 6);
    assertThat(parents(spans))
        .isEqualTo(
            Map.of(
                "feed", CALLER,
                "feed:items", "feed",
                "recall", "feed:items",
                "recall:return:1", "recall",
                "feed:assert:2", "feed",
                "feed:return:3", "feed"));
    Span feed = spans.get("feed");
    assertThat(feed.getKind()).isEqualTo(Span.SpanKind.SPAN_KIND_SERVER);
    assertThat(feed.getTraceState()).isEqualTo("shop=1,edge=2");
    assertThat(spans.values())
        .allMatch(span -> span.getStartTimeUnixNano() >= feed.getStartTimeUnixNano())
        .allMatch(span -> span.getEndTimeUnixNano() <= feed.getEndTimeUnixNano());
    Map<String, AnyValue> attributes = byKey(feed.getAttributesList());
    assertThat(attributes.get("log.id").getStringValue()).isEqualTo("visit-7");
    assertThat(attributes.get("data.count").getIntValue()).isEqualTo(2);
    assertThat(attributes.get("status").getStringValue()).isEqualTo("success");
    assertThat(attributes.get("duration.ms").getDoubleValue())
        .isEqualTo((double) (feed.getEndTimeUnixNano() - feed.getStartTimeUnixNano()) / 1e6);
    assertThat(byKey(receiver.received.getFirst().getResource().getAttributesList()))
        .hasEntrySatisfying(
            "service.name", name -> assertThat(name.getStringValue()).isEqualTo("shop-rec"));
  }

  @Test
  void aFailedStatementsSpanHasTheCause() throws Exception {
    String trace = send("/api/v1/feed", "{\"params\":{\"mood\":\"bad\"}}");

    Status status = await(trace, 5).get("feed:assert:2").getStatus();
    assertThat(status.getCode()).isEqualTo(Status.StatusCode.STATUS_CODE_ERROR);
    assertThat(status.getMessage()).startsWith("assert failed");
  }

  @Test
  void theTraceGoesOnThroughTheSqlRouteAndACallOfAnotherServersApi() throws Exception {
    server.run(
        """
        CREATE SQL FUNCTION gateway;
        CACHE TABLE shape AS SELECT CAST(0 AS BIGINT) AS id;
        CACHE TABLE remote AS CALL call_sqlrec_api('%s', shape) LIKE shape;
        RETURN remote;
        """
            .formatted(server.address().resolve("/api/v1/feed")));

    String trace = send("/sql/v1", "{\"sqls\":[\"CALL gateway()\"]}");

    assertThat(parents(await(trace, 10)))
        .containsEntry("gateway", CALLER)
        .containsEntry("feed", "gateway:remote");
  }

  @Test
  void aCollectorThatRefusesCostsOnlySpansAndTheLogSaysWhy() throws Exception {
    receiver.wantedKey = "another";
    try {
      assertThat(server.rows("feed", "{}")).isEqualTo("[{\"id\":1},{\"id\":2}]");
      eventually(
          () ->
              assertThat(Files.readString(file("data/logs/sqlrec.log")))
                  .contains("spans are being lost", "UNAUTHENTICATED, wrong key")
                  .doesNotContain(OtlpReceiver.KEY));
      assertThat(server.metric("sqlrec_trace_spans_total{result=\"failed\"}")).isPositive();
    } finally {
      receiver.wantedKey = OtlpReceiver.KEY;
    }
    await(send("/api/v1/feed", "{}"), 6);
  }

  @Test
  void theBundleIsSwappedWithNoSpanLostAndTheOldOneUnloads() throws Exception {
    await(send("/api/v1/feed", "{}"), 6);
    for (String version : List.of("9.0.0", "9.0.1")) {
      String before = send("/api/v1/feed", "{}");
      install("tracing.jar", Jar.builtIn("sqlrec.tracing").header("Bundle-Version", version));
      await(before, 6);
      await(send("/api/v1/feed", "{}"), 6);
    }

    assertThat(server.metric("sqlrec_bundle_active{bundle=\"sqlrec.tracing\"")).isEqualTo(1);
    assertThat(server.metric("sqlrec_bundle_active{bundle=\"sqlrec.tracing\",version=\"9.0.1\""))
        .isEqualTo(1);
    eventually(() -> assertThat(rowsOf("sqlrec.tracing")).hasSize(1));
  }

  @Test
  void aCommandLoadsNoLibraryUntilItTracesAndSendsItsSpansBeforeItEnds(@TempDir Path folder)
      throws Exception {
    Shell command =
        receiver
            .receivingFrom(Shell.in(folder))
            .with("SQLREC_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xlog:class+load:file=classes.log");
    String define = "CREATE OR REPLACE SQL FUNCTION brief; RETURN SELECT 1;";

    assertThat(command.sqlrec("sql", "-e", define + "CALL brief()").exitCode()).isZero();
    assertThat(Files.readAllLines(folder.resolve("classes.log")))
        .anyMatch(line -> line.contains("sqlrec.tracing.OtlpExporter"))
        .noneMatch(line -> line.contains(" io.opentelemetry.") || line.contains(" io.grpc."));

    assertThat(command.sqlrec("sql", "-e", "SET DEBUG_TRACE = 'true'; CALL brief()").err())
        .doesNotContain("spans");
    assertThat(receiver.spans()).filteredOn(span -> span.getName().equals("brief")).hasSize(1);
  }

  @Test
  void overTlsSpansGoOnlyToACollectorThatTheJvmTrusts(@TempDir Path folder) throws Exception {
    try (OtlpReceiver secure = new OtlpReceiver(Certificate.writeTo(folder))) {
      Shell command = secure.receivingFrom(Shell.in(folder)).with("DEBUG_TRACE", "true");
      String script = "CREATE OR REPLACE SQL FUNCTION brief; RETURN SELECT 1; CALL brief()";

      assertThat(command.sqlrec("sql", "-e", script).err()).contains("spans are being lost");
      assertThat(secure.spans()).isEmpty();

      command
          .with(
              "SQLREC_JAVA_OPTS",
              "-Djavax.net.ssl.trustStore=store -Djavax.net.ssl.trustStorePassword=secret")
          .sqlrec("sql", "-e", script);
      assertThat(secure.spans()).map(Span::getName).contains("brief");
    }
  }

  /** Gives the id of the trace that it makes up. */
  private String send(String path, String body) throws Exception {
    String trace = UUID.randomUUID().toString().replace("-", "");
    String parent = "00-" + trace + "-" + CALLER + "-01";
    server.post(path, body, "traceparent", parent, "tracestate", "shop=1", "tracestate", "edge=2");
    return trace;
  }

  private Map<String, Span> await(String trace, int count) {
    eventually(() -> assertThat(receiver.spansOf(trace)).hasSize(count));
    return receiver.spansOf(trace).stream().collect(toMap(Span::getName, span -> span));
  }

  /** For each span its parent's name, or the id of one from outside. */
  private static Map<String, String> parents(Map<String, Span> spans) {
    Map<ByteString, String> names =
        spans.values().stream().collect(toMap(Span::getSpanId, Span::getName));
    return spans.values().stream()
        .collect(
            toMap(
                Span::getName,
                span ->
                    names.getOrDefault(
                        span.getParentSpanId(),
                        HexFormat.of().formatHex(span.getParentSpanId().toByteArray()))));
  }

  private static Map<String, AnyValue> byKey(List<KeyValue> attributes) {
    return attributes.stream().collect(toMap(KeyValue::getKey, KeyValue::getValue));
  }
}
