package sqlrec.frontend.cli.sql;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** A server's Thrift port, written as for a Hive JDBC driver. */
public record ServerUrl(String host, int port, String database, boolean isTls) {
  private static final int DEFAULT_PORT = 30_000;
  private static final int CONNECT_MILLISECONDS = 10_000;
  private static final Pattern FORM =
      Pattern.compile(
          "(?:jdbc:)?hive2://([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?(?:/([^;?#/]*))?(?:;auth=noSasl|(;ssl=true))*");

  /** The text is not repeated in the error, since it may hold a password. */
  public static ServerUrl parse(String text) {
    Matcher url = FORM.matcher(text);
    int port =
        !url.matches() ? 0 : url.group(2) == null ? DEFAULT_PORT : Integer.parseInt(url.group(2));
    if (port < 1 || port > 65_535) {
      throw new SqlRecException(
          ErrorCode.BAD_SETTING,
          "--url must be the server's Thrift address, like hive2://127.0.0.1:30000[/database][;ssl=true]");
    }
    return new ServerUrl(
        url.group(1), port, requireNonNullElse(url.group(3), ""), url.group(4) != null);
  }

  Socket connect() throws IOException {
    Socket socket = isTls ? SSLSocketFactory.getDefault().createSocket() : new Socket();
    try {
      if (socket instanceof SSLSocket tls) {
        SSLParameters parameters = tls.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        tls.setSSLParameters(parameters);
      }
      socket.connect(new InetSocketAddress(host, port), CONNECT_MILLISECONDS);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
