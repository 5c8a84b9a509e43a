package sqlrec.connector.jdbc.lane;

import static java.util.Objects.requireNonNull;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.SslMode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** A JDBC URL and its properties, for a client that must connect just as the driver would. */
public final class Login {
  /** Those that a lane follows, and those that say nothing of a brief read. */
  private static final Set<String> UNDERSTOOD =
      Set.of(
          "PGHOST",
          "PGPORT",
          "PGDBNAME",
          "user",
          "password",
          "currentSchema",
          "ApplicationName",
          "sslmode",
          "sslrootcert",
          "connectTimeout",
          "loginTimeout",
          "socketTimeout",
          "tcpKeepAlive",
          "reWriteBatchedInserts");

  private final Properties given;

  /** How to connect. Each has the one TLS mode that it is to end up with. */
  record Ways(PgConnectOptions first, @Nullable PgConnectOptions ifServerHasNoTls) {}

  /** It may read the user's password file. */
  public Login(String url, Map<String, String> properties) {
    Properties defaults = new Properties();
    defaults.putAll(properties);
    given = requireNonNull(Driver.parseURL(url, defaults));
  }

  /** What only the driver can follow, if anything. */
  public Optional<String> obstacle() {
    if (given.getProperty("PGHOST").contains(",")) {
      return Optional.of("its URL has several hosts");
    }
    if (mode().startsWith("verify") && given.getProperty("sslrootcert") == null) {
      return Optional.of("it has no sslrootcert");
    }
    return given.stringPropertyNames().stream()
        .filter(name -> !UNDERSTOOD.contains(name))
        .findFirst()
        .map(_ -> "it has a driver property that lanes do not follow");
  }

  String server() {
    return given.getProperty("PGHOST") + ":" + given.getProperty("PGPORT");
  }

  /** It blocks, to find the host as the driver does and to read the certificates. */
  Ways ways() throws IOException {
    InetSocketAddress server =
        new InetSocketAddress(
            InetAddress.getByName(given.getProperty("PGHOST")),
            Integer.parseInt(given.getProperty("PGPORT")));
    return switch (mode()) {
      case "prefer" -> new Ways(options(server, SslMode.REQUIRE), options(server, SslMode.DISABLE));
      case "allow" -> new Ways(options(server, SslMode.DISABLE), null);
      default -> new Ways(options(server, SslMode.of(mode())), null);
    };
  }

  private PgConnectOptions options(InetSocketAddress server, SslMode mode) throws IOException {
    PgConnectOptions options =
        new PgConnectOptions() {
          @Override
          public SocketAddress getSocketAddress() {
            return SocketAddress.inetSocketAddress(server);
          }
        };
    options
        .setUser(given.getProperty("user", System.getProperty("user.name")))
        .setPassword(given.getProperty("password", ""))
        .setDatabase(given.getProperty("PGDBNAME"))
        .setCachePreparedStatements(true)
        .setPreparedStatementCacheSqlFilter(_ -> true)
        .setSslMode(mode)
        .setSslOptions(tls())
        .addProperty("application_name", given.getProperty("ApplicationName", "SQLRec lane"))
        .addProperty("TimeZone", "UTC");
    String schemas = given.getProperty("currentSchema");
    return schemas == null ? options : options.addProperty("search_path", schemas);
  }

  private ClientSSLOptions tls() throws IOException {
    if (!mode().startsWith("verify")) {
      return new ClientSSLOptions().setTrustAll(true);
    }
    byte[] authorities = Files.readAllBytes(Path.of(given.getProperty("sslrootcert")));
    return new ClientSSLOptions()
        .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(authorities)))
        .setHostnameVerificationAlgorithm(mode().equals("verify-full") ? "HTTPS" : "");
  }

  private String mode() {
    return given.getProperty("sslmode", "prefer").toLowerCase(Locale.ROOT);
  }
}
