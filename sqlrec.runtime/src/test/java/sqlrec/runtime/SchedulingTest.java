package sqlrec.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;
import sqlrec.api.engine.ApiRequest;
import sqlrec.api.function.Argument;
import sqlrec.api.function.FunctionPack;
import sqlrec.api.function.TableCall;
import sqlrec.api.function.TableFunction;

class SchedulingTest extends EngineFixture {
  private static final String TWO_READS =
      "CACHE TABLE a AS SELECT v FROM kv WHERE k = 1; CACHE TABLE b AS SELECT v FROM kv WHERE k = 2; ";

  @Test
  void independentReadsAreInFlightTogether() throws Exception {
    publish("front", TWO_READS + "RETURN SELECT a.v || b.v FROM a, b");
    var request = call("front");

    HeldStore.Read first = store.reads.take();
    store.reads.take().answer("2");
    first.answer("1");

    assertThat(finish(request)).containsExactly("12");
  }

  @Test
  void readWaitsForAnEarlierWriteToItsTable() throws Exception {
    publish(
        "front",
        "INSERT INTO kv VALUES (1, 'x'); CACHE TABLE a AS SELECT v FROM `default`.KV AS t WHERE k = 1; RETURN a");
    var request = call("front");
    assertThat(store.reads).isEmpty();

    store.writes.take().complete(null);
    loop.take().run();
    store.reads.take().answer("x");

    assertThat(finish(request)).containsExactly("x");
  }

  @Test
  void firstFailureEndsTheCallWithoutWaitingForTheRest() throws Exception {
    publish("front", TWO_READS + "RETURN SELECT a.v || b.v FROM a, b");
    var request = call("front");

    store.reads.take().fail("refused");

    assertThatThrownBy(() -> finish(request)).hasMessageContaining("refused; in front:a");
  }

  @Test
  void failedSourceOfUnionIsEmptyAndCounted() throws Exception {
    publish("front", TWO_READS + "RETURN SELECT v FROM a UNION ALL SELECT v FROM b");
    var request = call("front");

    store.reads.take().fail("refused");
    store.reads.take().answer("2");

    assertThat(finish(request)).containsExactly("2");
    assertThat(engine.meters().scrape())
        .contains("sqlrec_cache_table_ignore_exception_total{name=\"front:a\"} 1");
  }

  @Test
  void failedWriteInCalleeIsNeverDegraded() throws Exception {
    publish("source", "INSERT INTO kv VALUES (1, 'x'); RETURN keys");
    publish(
        "front",
        "CACHE TABLE a AS CALL source(keys); RETURN SELECT k FROM a UNION ALL SELECT k FROM keys");
    var request = call("front", 1);

    store.writes.take().completeExceptionally(new SqlRecException(ErrorCode.STORE, "read-only"));

    assertThatThrownBy(() -> finish(request)).hasMessageContaining("read-only");
  }

  @Test
  void failedScanForJoinCountsAsNoMatch() throws Exception {
    publish(
        "front",
        "RETURN SELECT keys.k FROM keys LEFT JOIN kv ON kv.v = CAST(keys.k AS STRING) WHERE kv.k IS NULL");

    assertThat(finish(call("front", 4))).containsExactly(4);
  }

  @Test
  void timeinFallsBackFromStoreThatHangs() throws Exception {
    publish(
        "front",
        "IF TIMEIN (SELECT 5) THEN (RETURN SELECT v FROM kv WHERE k = 1) ELSE (RETURN SELECT 'late' AS v); RETURN SELECT '' AS v");

    assertThat(finish(call("front"))).containsExactly("late");
  }

  @Test
  void heavyQueryLeavesTheLoopAndStopsWhenCancelled() throws Exception {
    publish("front", "RETURN SELECT COUNT(*) FROM keys a, keys b, keys c, keys d");
    ApiRequest endless = engine.request("front");
    var request = call(endless, IntStream.range(0, 5000).toArray());
    assertThat(request).isNotDone();

    endless.cancel();

    assertThatThrownBy(() -> finish(request)).hasMessageContaining("cancelled");
    sql("DROP TABLE kv");
    assertThat(store.closed.take())
        .as("closed once the loop has let go of its generation")
        .isEqualTo("kv");
  }

  @Test
  void slowFunctionIsRunAgainOffTheLoop() throws Exception {
    Thread loopThread = Thread.currentThread();
    TableFunction spin =
        new TableFunction() {
          @Override
          public String name() {
            return "spin";
          }

          @Override
          public boolean isNonBlocking() {
            return true;
          }

          @Override
          public TableCall bind(List<Argument> arguments) {
            return new TableCall(
                new TableCall.Columns(((Argument.CacheTable) arguments.getFirst()).schema()),
                (context, values) -> {
                  while (Thread.currentThread() == loopThread) {
                    context.checkCancelled();
                  }
                  return values.table(0);
                });
          }
        };
    packs.add(
        new FunctionPack() {
          @Override
          public List<TableFunction> tableFunctions() {
            return List.of(spin);
          }
        });
    closeEngine();
    startEngine();
    publish("front", "RETURN CALL spin(keys)");

    assertThat(finish(call("front", 7))).containsExactly(7);
  }
}
