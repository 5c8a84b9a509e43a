package sqlrec.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Session;

class ReplayTest extends EngineFixture {
  @Test
  void anApiCanReplayOnItsLoopWithNoWriteAndNoMetricOfTheCallee() throws Exception {
    publish("note", "INSERT INTO kv SELECT k, 'seen' FROM keys; RETURN SELECT -k AS n FROM keys");
    publish("front", "CACHE TABLE found AS CALL note(keys) REPLAY; RETURN SELECT n FROM found");

    assertThat(finish(call("front", 3, 1, 2))).containsExactly(-3, -1, -2);
    assertThat(store.writes).isEmpty();
    assertThat(engine.meters().scrape()).contains("front:found").doesNotContain("note:");
  }

  @Test
  void cancellingEndsTheRequestUnderWayAndStartsNoOther() throws Exception {
    publish("source", "RETURN SELECT kv.v FROM keys JOIN kv ON kv.k = keys.k");
    try (Session session = engine.openSession(Map.of(), Map.of())) {
      session.execute(SqlText.of("CACHE TABLE keys AS SELECT * FROM (VALUES (1), (2)) AS t (k)"));
      var replay =
          CompletableFuture.supplyAsync(
              () -> session.execute(SqlText.of("CALL source(keys) REPLAY")),
              Thread::startVirtualThread);
      var _ = store.reads.take();
      sql("DROP API source");

      session.cancel();

      assertThatThrownBy(replay::get).hasMessageContaining("cancelled");
      // The generation that it ran on goes only when its last lease does.
      while (session.execute(SqlText.of("SHOW GENERATIONS")).rowCount() > 1) {
        Thread.sleep(10);
      }
      assertThat(store.reads).isEmpty();
    }
  }
}
