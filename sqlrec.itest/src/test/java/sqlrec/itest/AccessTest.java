package sqlrec.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static sqlrec.itest.BundleFixture.eventually;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlrec.testkit.server.Certificate;

/** One server that starts open, and gets its users while it runs. */
@Timeout(300)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AccessTest {
  /** From least to most; "" is a client with no credentials. */
  private static final List<String> ROLES = List.of("", "caller", "developer", "admin");

  private static final Map<String, String> LEAST_ROLE =
      Map.of(
          "GET /health", "",
          "GET /ready", "",
          "GET /metrics", "caller",
          "GET /openapi.json", "caller",
          "POST /api/v1/granted", "caller",
          "POST /api/v1/other", "developer",
          "GET /dump/v1", "developer",
          "POST /sql/v1", "developer",
          "POST /apply/v1", "developer");
  private static final String ANY_BODY =
      "{\"data\":{\"who\":[]},\"sqls\":[\"SELECT 1\"],\"scripts\":[{\"sql\":\"\"}]}";

  private final Map<String, String> logins = new HashMap<>(Map.of("", ""));
  private Shell shell;
  private Server server;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    shell = Shell.in(folder).with("ALLOWED_HOSTS", "rec.test");
    server = new Server(shell);
    server.run(
        """
        CREATE SQL FUNCTION echo;
        DEFINE INPUT TABLE who (id BIGINT, tags ARRAY<STRING>);
        RETURN SELECT id, 0.5e0 AS score FROM who;
        CREATE API granted WITH echo;
        CREATE API other WITH echo;
        """);
    logins.put("caller", bearer(user("add", "web", "--role", "caller", "--api", "Granted")));
    logins.put("admin", bearer(user("add", "ops", "--role", "admin")));
    shell.run(
        Path.of("sh"),
        "-c",
        "echo 'pässword 1' | \"$0\" user add dev --role developer --password",
        Shell.SQLREC.toString());
    logins.put("developer", basic("dev:pässword 1"));
    eventually(
        () ->
            assertThat(send("GET /metrics", "", ""))
                .startsWith("HTTP/1.1 401")
                .contains("www-authenticate: Bearer"));
  }

  @AfterAll
  void stop() {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void everyRouteHasARuleAndKeepsIt() throws Exception {
    List<String> described =
        Pattern.compile("\"(/[^\"]*)\":\\{\"(get|post)\"")
            .matcher(send("GET /openapi.json", logins.get("admin"), ""))
            .results()
            .map((MatchResult path) -> path.group(2).toUpperCase(Locale.ROOT) + " " + path.group(1))
            .toList();
    assertThat(described).containsExactlyInAnyOrderElementsOf(LEAST_ROLE.keySet());

    for (String route : described) {
      for (String role : ROLES) {
        String answer = send(route, logins.get(role), ANY_BODY);
        if (ROLES.indexOf(role) >= ROLES.indexOf(LEAST_ROLE.get(route))) {
          assertThat(answer).as(route + " as " + role).startsWith("HTTP/1.1 200");
        } else if (role.isEmpty()) {
          assertThat(answer).as(route).startsWith("HTTP/1.1 401");
        } else {
          assertThat(answer)
              .startsWith("HTTP/1.1 403")
              .contains("needs the role `" + LEAST_ROLE.get(route) + "`");
        }
      }
    }
  }

  @Test
  void theOpenApiDocumentHasTheColumnsOfTheApisThatOneMayCall() throws Exception {
    assertThat(send("GET /openapi.json", logins.get("caller"), ""))
        .contains(
            "\"id\":{\"description\":\"BIGINT\",\"format\":\"int64\",\"type\":\"integer\"}",
            "\"tags\":{\"items\":{\"nullable\":true,\"type\":\"string\"},\"type\":\"array\"}",
            "\"score\":{\"description\":\"DOUBLE\"",
            "\"required\":[\"who\"]")
        .doesNotContain("/api/v1/other");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'connector' = 'filesystem', 'path' = 'mine.csv'",
        "'connector' = 'jdbc', 'table-name' = 't', 'url' = 'jdbc:h2:mem:x'",
        "'connector' = 'jdbc', 'table-name' = 't', 'url' = 'jdbc:postgresql://127.0.0.1/d?sslkey=mine.pem'"
      })
  void onlyAnAdminDefinesATableThatReachesTheServer(String options) throws Exception {
    String create = "CREATE TABLE near (a INT) WITH (" + options + ")";
    String statements = "{\"sqls\":[\"" + create + "\",\"DROP TABLE near\"]}";

    assertThat(send("POST /sql/v1", logins.get("developer"), statements))
        .contains("needs the role `admin`");
    assertThat(
            send(
                "POST /apply/v1",
                logins.get("developer"),
                "{\"scripts\":[{\"sql\":\"" + create + "\"}]}"))
        .startsWith("HTTP/1.1 403");
    assertThat(send("POST /sql/v1", logins.get("admin"), statements))
        .contains("drop table success");
  }

  @Test
  void aRevokedTokenStopsWorkingAndNoSecretIsWrittenDown() throws Exception {
    String first = user("add", "batch", "--role", "developer");
    assertThat(
            send(
                "POST /sql/v1", basic("batch:" + first), "{\"sqls\":[\"CREATE TABLE b (a INT)\"]}"))
        .contains("success");
    assertThat(send("GET /metrics", bearer(first), "")).startsWith("HTTP/1.1 200");

    String second = user("token", "batch");

    eventually(
        () -> assertThat(send("GET /metrics", bearer(first), "")).contains("wrong or revoked"));
    assertThat(send("GET /metrics", bearer(second), "")).startsWith("HTTP/1.1 200");
    assertThat(send("GET /metrics", basic("dev:wrong"), "")).startsWith("HTTP/1.1 401");
    assertThat(read("logs/audit.log"))
        .contains(
            "(local) defined API `granted`",
            "batch defined table `b`",
            "(local) gave batch a new token");
    assertThat(read("users") + read("logs/audit.log") + read("logs/sqlrec.log"))
        .doesNotContain(first, second, "pässword");
  }

  @Test
  void aPageFromAnotherSiteIsRefusedWhateverItsCredentials() throws Exception {
    String admin = logins.get("admin");

    assertThat(send("POST /sql/v1", admin + "Origin: http://other.test\r\n", ANY_BODY))
        .startsWith("HTTP/1.1 403");
    assertThat(send("POST /sql/v1", admin + "Origin: null\r\n", ANY_BODY))
        .startsWith("HTTP/1.1 403");
    assertThat(send("GET /metrics", admin + "Host: other.test:80\r\n", ""))
        .contains("not in ALLOWED_HOSTS");
    assertThat(
            send(
                "POST /sql/v1", admin + "Host: rec.test\r\nOrigin: https://rec.test\r\n", ANY_BODY))
        .startsWith("HTTP/1.1 200");
  }

  @Test
  void takingTheAuthenticatorAwayIsRefused() throws Exception {
    assertThat(
            send(
                "POST /sql/v1",
                logins.get("admin"),
                "{\"sqls\":[\"UNINSTALL BUNDLE sqlrec.users\"]}"))
        .contains("would let clients in without logging in");
  }

  @Test
  void withACertificateThePortSpeaksTls(@TempDir Path folder) throws Exception {
    Shell secure =
        Shell.in(folder).with("TLS_CERT_FILE", "cert.pem").with("TLS_KEY_FILE", "key.pem");
    Certificate.writeTo(folder);

    try (Server tls = new Server(secure)) {
      assertThat(tls.address().getScheme()).isEqualTo("https");
      assertThat(
              secure
                  .run(
                      Path.of("curl"),
                      "-sS",
                      "--noproxy",
                      "*",
                      "--cacert",
                      "cert.pem",
                      tls.address() + "/health")
                  .out())
          .isEqualTo("{\"msg\":\"ok\"}");
    }
  }

  private String user(String... arguments) throws Exception {
    Shell.Outcome outcome =
        shell.sqlrec(Stream.concat(Stream.of("user"), Stream.of(arguments)).toArray(String[]::new));
    assertThat(outcome.exitCode()).as(outcome.err()).isZero();
    return outcome.out().strip();
  }

  private String read(String file) throws IOException {
    return Files.readString(shell.folder().resolve("data").resolve(file));
  }

  /** By hand, since the JDK's client will not send another Host. */
  private String send(String route, String headers, String body) throws IOException {
    String host =
        headers.contains("Host:") ? "" : "Host: " + server.address().getAuthority() + "\r\n";
    try (Socket socket = new Socket(server.address().getHost(), server.address().getPort())) {
      socket
          .getOutputStream()
          .write(
              (route
                      + " HTTP/1.1\r\nConnection: close\r\n"
                      + host
                      + headers
                      + "Content-Length: "
                      + body.length()
                      + "\r\n\r\n"
                      + body)
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static String bearer(String token) {
    return "Authorization: Bearer " + token + "\r\n";
  }

  private static String basic(String pair) {
    return "Authorization: Basic "
        + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8))
        + "\r\n";
  }
}
