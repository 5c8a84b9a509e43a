package sqlrec.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.itest.Shell.Outcome;
import sqlrec.testkit.server.Certificate;

/** Logins, roles and TLS on the Thrift port, as {@code sqlrec sql --url} meets them. */
@Timeout(300)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ThriftAccessTest {
  private Shell shell;
  private Shell client;
  private Server server;
  private String developerToken;
  private String callerToken;

  @BeforeAll
  void startServer(@TempDir Path folder) throws Exception {
    shell = Shell.in(folder);
    Certificate.writeTo(folder);
    developerToken = shell.sqlrec("user", "add", "dev", "--role", "developer").out().strip();
    callerToken =
        shell.sqlrec("user", "add", "web", "--role", "caller", "--api", "*").out().strip();
    server = new Server(shell.with("TLS_CERT_FILE", "cert.pem").with("TLS_KEY_FILE", "key.pem"));
    client =
        shell.with(
            "SQLREC_JAVA_OPTS",
            "-XX:TieredStopAtLevel=1 -Djavax.net.ssl.trustStore=store -Djavax.net.ssl.trustStorePassword=secret");
  }

  @AfterAll
  void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void aTokenLogsInAndARefusalNamesTheRole() throws Exception {
    Outcome developer =
        sql(
            client.with("SQLREC_TOKEN", developerToken),
            "SELECT 6 * 7; UNINSTALL BUNDLE sqlrec.udf");

    assertThat(developer.out()).as(developer.err()).contains("42");
    assertThat(developer.err()).contains("needs the role `admin`");
    assertThat(sql(client.with("SQLREC_TOKEN", callerToken), "SELECT 1").err())
        .contains("needs the role `developer`");
  }

  @Test
  void aUserNeedsTheRightPassword() throws Exception {
    assertThat(
            sql(client.with("SQLREC_PASSWORD", developerToken), "SELECT 6 * 7", "--user=dev").out())
        .contains("42");
    assertThat(sql(client.with("SQLREC_PASSWORD", "hunter2"), "SELECT 1", "--user=dev").err())
        .contains("password is wrong")
        .doesNotContain("hunter2");
    assertThat(sql(client, "SELECT 1").err()).contains("needs a token");
  }

  @Test
  void saslLogsInOrIsRefusedInWords() throws Exception {
    assertThat(handshake(developerToken))
        .as("COMPLETE, with nothing to add")
        .isEqualTo("\5\0\0\0\0");
    assertThat(handshake("hunter2")).startsWith("\3").endsWith("the user or the password is wrong");
  }

  @Test
  void aClientWithNoTlsOrNoTrustIsToldSo() throws Exception {
    assertThat(
            client
                .sqlrec("sql", "-e", "SELECT 1", "--url", server.thriftAddress().toString())
                .err())
        .contains("without TLS");
    assertThat(sql(shell, "SELECT 1").err()).contains("trusted certificate");
  }

  private Outcome sql(Shell as, String script, String... options) throws Exception {
    Stream<String> line =
        Stream.of("sql", "-e", script, "--url", server.thriftAddress() + ";ssl=true");
    return as.sqlrec(Stream.concat(line, Stream.of(options)).toArray(String[]::new));
  }

  private String handshake(String password) throws Exception {
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(
        KeyStore.getInstance(shell.folder().resolve("store").toFile(), "secret".toCharArray()));
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    URI address = server.thriftAddress();
    try (Socket socket =
        tls.getSocketFactory().createSocket(address.getHost(), address.getPort())) {
      String login = "\0dev\0" + password;
      socket
          .getOutputStream()
          .write(("\1\0\0\0\5PLAIN\5\0\0\0" + (char) login.length() + login).getBytes(UTF_8));
      byte[] header = socket.getInputStream().readNBytes(5);
      return new String(header, UTF_8)
          + new String(socket.getInputStream().readNBytes(header[4]), UTF_8);
    }
  }
}
