package sqlrec.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RowCacheTest extends EngineFixture {
  @BeforeEach
  void publishApis() {
    publish("fetch_v", "RETURN SELECT v FROM keys JOIN kv ON kv.k = keys.k");
    publish("put_v", "INSERT INTO kv SELECT k, 'x' FROM keys; RETURN");
  }

  @Test
  void cachedReadEndsOnTheCallingThread() throws Exception {
    var first = call("fetch_v", 1, 2, 1);
    HeldStore.Read read = store.reads.take();
    assertThat(read.keys().size()).isEqualTo(2);
    read.answer("a");
    assertThat(finish(first)).containsExactly("a", "a", "a");

    assertThat(call("fetch_v", 2, 1)).isCompleted();
    assertThat(store.reads).isEmpty();
  }

  @Test
  void concurrentMissesShareOneLoad() throws Exception {
    var first = call("fetch_v", 1);
    var second = call("fetch_v", 1, 2);
    store.reads.take().answer("a");
    HeldStore.Read rest = store.reads.take();
    assertThat(rest.keys().size()).isEqualTo(1);
    rest.answer("b");

    assertThat(finish(first)).containsExactly("a");
    assertThat(finish(second)).containsExactly("a", "b");
  }

  @Test
  void readThatOverlapsWriteIsNotKept() throws Exception {
    var write = call("put_v", 1);
    var overlapping = call("fetch_v", 1);
    store.writes.take().complete(null);
    store.reads.take().answer("old");
    finish(write);
    finish(overlapping);

    var later = call("fetch_v", 1);
    store.reads.take().answer("new");
    assertThat(finish(later)).containsExactly("new");
  }

  @Test
  void failedLoadNamesTheTableAndIsTriedAgain() throws Exception {
    var failing = call("fetch_v", 1);
    store.reads.take().fail("refused");
    assertThatThrownBy(() -> finish(failing))
        .hasMessageContaining("table `kv`: refused; in fetch_v:return:1");

    var later = call("fetch_v", 1);
    store.reads.take().answer("a");
    assertThat(finish(later)).containsExactly("a");
  }

  @Test
  void cacheStaysWarmAcrossUnrelatedChanges() throws Exception {
    var first = call("fetch_v", 1);
    store.reads.take().answer("a");
    finish(first);

    publish("other", "RETURN keys");

    assertThat(call("fetch_v", 1)).isCompleted();
    assertThat(store.opened).hasValue(1);
  }
}
