package sqlrec.catalog.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.Settings;
import sqlrec.testkit.server.TestServer;

@Timeout(60)
class OpeningTest {
  private final HiveCatalogStore store = new HiveCatalogStore();

  @AutoClose
  private final ServerSocket port =
      new ServerSocket(0, 5, InetAddress.ofLiteral(TestServer.LOOPBACK));

  private final String uri = "thrift://127.0.0.1:" + port.getLocalPort();

  OpeningTest() throws IOException {}

  @Test
  void itAppliesOnlyWithItsSettingAndNeverToAFolderOfSql() {
    assertThat(store.appliesTo(Settings.of(Map.of()))).isFalse();
    assertThat(store.appliesTo(Settings.of(Map.of("HIVE_METASTORE_URI", uri)))).isTrue();
    assertThat(
            store.appliesTo(Settings.of(Map.of("HIVE_METASTORE_URI", uri, "SQL_SCHEMA_DIR", "s"))))
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1:%d",
        "http://127.0.0.1:%d",
        "thrift://127.0.0.1:%d,",
        "thrift://127.0.0.1:99%d",
        "thrift://me:secret@127.0.0.1:%d",
        "thrift:// 127.0.0.1:%d"
      })
  void aMalformedAddressNamesTheSettingAndNotItsValue(String address) {
    assertThatThrownBy(() -> open(address.formatted(port.getLocalPort()), 5000))
        .hasMessage(
            "HIVE_METASTORE_URI must be thrift://host:port, or several of those with commas");
  }

  @Test
  void aClosedPortIsNamed() throws IOException {
    port.close();

    assertThatThrownBy(() -> open(uri, 5000))
        .hasMessageStartingWith("the Hive Metastore at " + uri + " cannot be reached: ");
  }

  @Test
  void aSilentServerIsGivenUp() {
    assertThatThrownBy(() -> open(uri, 100))
        .hasMessage("the Hive Metastore at " + uri + " does not answer in time");
  }

  @Test
  void anotherKindOfServerIsToldApart() throws Exception {
    CompletableFuture<?> opening = CompletableFuture.runAsync(() -> open(uri, 30_000));
    try (Socket client = port.accept()) {
      client.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));

      assertThatThrownBy(opening::join).hasMessageEndingWith("does not speak plain, binary Thrift");
    }
  }

  private void open(String address, int timeout) {
    store
        .open(
            Settings.of(
                Map.of("HIVE_METASTORE_URI", address, "HIVE_METASTORE_TIMEOUT", "" + timeout)))
        .close();
  }
}
