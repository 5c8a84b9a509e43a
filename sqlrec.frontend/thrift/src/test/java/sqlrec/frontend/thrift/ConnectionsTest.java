package sqlrec.frontend.thrift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.hive.service.rpc.thrift.TCancelOperationReq;
import org.apache.hive.service.rpc.thrift.TCloseOperationReq;
import org.apache.hive.service.rpc.thrift.TCloseSessionReq;
import org.apache.hive.service.rpc.thrift.TExecuteStatementReq;
import org.apache.hive.service.rpc.thrift.TFetchOrientation;
import org.apache.hive.service.rpc.thrift.TFetchResultsReq;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusReq;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationState;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TMemoryBuffer;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.api.Settings;
import sqlrec.api.engine.FrontEnd;

class ConnectionsTest extends ThriftFixture {
  /** {@code START PLAIN}, then the user {@code a} with the password {@code b}. */
  private static final String HANDSHAKE = "0100000005504c41494e" + "050000000400610062";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "474554202f20485454502f312e310d0a0d0a", // GET / HTTP/1.1
        "ffffffffffffffff",
        "80ff00010000000141", // An unknown version.
        "800100017fffffff", // A method name of 2 GiB.
        "017fffffff", // A SASL message of 2 GiB.
        HANDSHAKE + "7fffffff", // A frame of 2 GiB.
        HANDSHAKE + "ffffffff",
        HANDSHAKE + "000000080102030405060708"
      })
  void badBytesCloseThatConnectionOnly(String hex) throws Exception {
    assertThat(answerTo(HexFormat.of().parseHex(hex)).length).isLessThanOrEqualTo(5);
    assertThat(client.run("SELECT 1")).containsExactly("1");
  }

  @Test
  void anotherSaslMechanismIsRefusedInWords() throws Exception {
    assertThat(new String(answerTo("\1\0\0\0\6GSSAPI".getBytes(UTF_8)), UTF_8))
        .endsWith("the only SASL mechanism of this server is PLAIN");
  }

  @Test
  void damagedCallsLeaveNothingBehind() throws Exception {
    TMemoryBuffer buffer = new TMemoryBuffer(0);
    TOpenSessionReq request = new TOpenSessionReq();
    request.setConfiguration(Map.of("use:database", "default"));
    new TCLIService.Client(new TBinaryProtocol(buffer)).send_OpenSession(request);
    Random random = new Random(1);
    for (int i = 0; i < 200; i++) {
      byte[] call = Arrays.copyOf(buffer.getArray(), buffer.length() - random.nextInt(2));
      call[random.nextInt(call.length)] = (byte) random.nextInt();
      try (Socket socket = new Socket(listener.address().getHost(), listener.address().getPort())) {
        socket.getOutputStream().write(call);
      }
    }

    assertThat(client.run("SELECT 1")).containsExactly("1");
    awaitActive(1, 0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theSizeLimitIsForEachCall(boolean isSasl) throws Exception {
    listen(Map.of("THRIFT_MAX_MESSAGE_BYTES", "4096"));
    Client limited = isSasl ? connect("a", "b") : connect();
    for (int i = 0; i < 3; i++) {
      assertThat(limited.run("SELECT REPEAT('x', 9000)" + " ".repeat(3000)))
          .containsExactly("x".repeat(9000));
    }

    assertThatThrownBy(() -> limited.run("SELECT 1" + " ".repeat(5000)))
        .isInstanceOf(TTransportException.class);
    awaitActive(0, 0);
  }

  @Test
  void aStatementLargerThanTheReadAheadArrives() throws Exception {
    assertThat(client.run("SELECT 1 /*" + "x".repeat(1 << 20) + "*/")).containsExactly("1");
  }

  @Test
  void oneClientCannotReachAnothersSessionOrOperation() throws Exception {
    TOperationHandle operation = client.start("SELECT 'mine'");
    TCLIService.Client other = connect().calls;

    assertThat(
            List.of(
                other.ExecuteStatement(new TExecuteStatementReq(client.session, "SELECT 1"))
                    .getStatus(),
                other.FetchResults(new TFetchResultsReq(operation, TFetchOrientation.FETCH_NEXT, 1))
                    .getStatus(),
                other.GetOperationStatus(new TGetOperationStatusReq(operation)).getStatus(),
                other.CancelOperation(new TCancelOperationReq(operation)).getStatus(),
                other.CloseOperation(new TCloseOperationReq(operation)).getStatus(),
                other.CloseSession(new TCloseSessionReq(client.session)).getStatus()))
        .allSatisfy(status -> assertThat(status.getErrorMessage()).contains("another connection"));
    assertThat(client.rows(operation)).containsExactly("mine");
  }

  @Test
  void closingASessionClosesItsOperationsAndWorksOnce() throws Exception {
    client.start(ENDLESS);
    awaitActive(1, 1);

    Client.check(client.calls.CloseSession(new TCloseSessionReq(client.session)).getStatus());

    awaitActive(0, 0);
    assertThat(
            client.calls.CloseSession(new TCloseSessionReq(client.session))
                .getStatus()
                .getErrorMessage())
        .contains("unknown session");
  }

  @Test
  void aClientThatVanishesDuringABlockingCallLeavesNothingBehind() throws Exception {
    client.calls.send_ExecuteStatement(new TExecuteStatementReq(client.session, ENDLESS));
    awaitActive(1, 1);

    client.close();

    awaitActive(0, 0);
  }

  @Test
  void anIdleSessionExpiresAndOneThatRunsAStatementDoesNot() throws Exception {
    listen(Map.of("SESSION_CHECK_INTERVAL", "20", "SESSION_IDLE_TIMEOUT", "1500"));
    Client busy = connect();
    TOperationHandle running = busy.start(ENDLESS);
    Client idle = connect();

    awaitActive(1, 1);

    assertThatThrownBy(() -> idle.run("SELECT 1")).hasMessageContaining("SESSION_IDLE_TIMEOUT");
    assertThat(busy.status(running).getOperationState()).isEqualTo(TOperationState.RUNNING_STATE);
    assertThat(answerTo(new byte[0])).as("a connection that never speaks is closed").isEmpty();
  }

  @Test
  void aSessionGoesOnWhileANewVersionTakesThePort() throws Exception {
    client.run("CACHE TABLE kept AS SELECT 5 AS n");
    FrontEnd.Listener old = listener;
    listener =
        own(
            new ThriftFrontEnd(loops)
                .start(engine, Settings.of(Map.of("THRIFT_SERVER_PORT", "0"))));
    Thread retiring = Thread.startVirtualThread(() -> old.retire(Duration.ofHours(1)));

    assertThat(listener.address()).isEqualTo(old.address());
    assertThat(connect().run("SELECT 1")).containsExactly("1");
    assertThat(client.run("SELECT n FROM kept")).containsExactly("5");
    client.close();
    retiring.join();
  }

  @Test
  void aPortThatWasAskedForAndIsTakenIsAnError() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();

      assertThatThrownBy(() -> listen(Map.of("THRIFT_SERVER_PORT", String.valueOf(port))))
          .hasMessageContaining("THRIFT_SERVER_PORT");
    }
  }

  @Test
  void aFreeRestPortMeansAFreeThriftPort() throws Exception {
    listen(Map.of("THRIFT_SERVER_PORT", "", "REST_SERVER_PORT", "0"));

    assertThat(listener.address().getPort()).isNotEqualTo(30_000);
  }

  /** All that the server sends until it closes the connection. */
  private byte[] answerTo(byte[] bytes) throws IOException {
    try (Socket socket = new Socket(listener.address().getHost(), listener.address().getPort())) {
      socket.setSoTimeout(30_000);
      socket.getOutputStream().write(bytes);
      return socket.getInputStream().readAllBytes();
    }
  }
}
