package sqlrec.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import sqlrec.api.SqlText;
import sqlrec.api.engine.Change;

class GenerationsTest extends EngineFixture {
  private static final String READ =
      "CACHE TABLE found AS SELECT v FROM keys JOIN kv ON kv.k = keys.k; ";

  @Test
  void requestRunsWhollyOnTheGenerationItBeganOn() throws Exception {
    publish("edition", "RETURN SELECT 1");
    publish(
        "front", READ + "RETURN CALL GET_OR_DEFAULT('f', 'edition')(keys) LIKE FUNCTION 'edition'");
    var before = call("front", 1);

    publish("edition", "RETURN SELECT 2");
    store.reads.take().answer("a");

    assertThat(finish(before)).containsExactly(1);
    assertThat(finish(call("front", 1))).containsExactly(2);
  }

  @Test
  void droppedTableStaysOpenUntilTheLastAsyncCallEnds() throws Exception {
    sql(
        "CREATE SQL FUNCTION save; DEFINE INPUT TABLE t (k INT); INSERT INTO kv SELECT k, 'x' FROM t; RETURN");
    publish("front", "CALL save(keys) ASYNC; RETURN keys");
    assertThat(call("front", 1)).isCompleted();

    sql("DROP API front; DROP TABLE kv");
    loop.take().run();
    CompletableFuture<Void> write = store.writes.take();
    assertThat(store.closed).isEmpty();

    write.complete(null);
    loop.take().run();
    assertThat(store.closed.take()).isEqualTo("kv");
  }

  @Test
  void changeThatBreaksAnApiIsRefusedByName() throws Exception {
    publish("front", READ + "RETURN found");

    assertThatThrownBy(() -> sql("DROP TABLE kv"))
        .hasMessageContaining("would break API `front`")
        .hasMessageContaining("no table `kv`");

    var request = call("front", 1);
    store.reads.take().answer("a");
    assertThat(finish(request)).containsExactly("a");
  }

  @Test
  void callerAndCalleeChangeTogetherInOneScript() throws Exception {
    String callee = "CREATE OR REPLACE SQL FUNCTION callee; RETURN SELECT 2 AS renamed;";
    sql("CREATE SQL FUNCTION callee; RETURN SELECT 1 AS original");
    publish("front", "CACHE TABLE t AS CALL callee(); RETURN SELECT original FROM t");
    List<SqlText> both =
        List.of(
            SqlText.of(
                definition(
                    "front", "CACHE TABLE t AS CALL callee(); RETURN SELECT renamed FROM t")),
            SqlText.of(callee));

    assertThatThrownBy(() -> sql(callee)).hasMessageContaining("API `front`");
    assertThat(engine.apply(both, true)).hasSize(2);
    assertThat(finish(call("front"))).containsExactly(1);
    assertThat(engine.apply(both, false)).hasSize(2).allMatch(Change::replaced);
    assertThat(finish(call("front"))).containsExactly(2);
    assertThat(engine.apply(both, false)).isEmpty();
  }

  @Test
  void changeThatCannotBeStoredChangesNothing() throws Exception {
    publish("front", "RETURN SELECT 1");
    diskIsFull = true;

    assertThatThrownBy(() -> publish("front", "RETURN SELECT 2"))
        .hasMessageContaining("the disk is full");
    assertThatThrownBy(() -> sql("CREATE TABLE more (k INT) WITH ('connector' = 'held')"))
        .hasMessageContaining("the disk is full");

    assertThat(finish(call("front"))).containsExactly(1);
    assertThat(store.closed.take()).isEqualTo("more");
  }

  @Test
  void replacementThatClosesCycleIsRefused() {
    sql("CREATE SQL FUNCTION a; RETURN; CREATE SQL FUNCTION b; CALL a(); RETURN");

    assertThatThrownBy(() -> sql("CREATE OR REPLACE SQL FUNCTION a; CALL b(); RETURN"))
        .hasMessageContaining("recursion is not allowed: a calls b calls a");
  }
}
