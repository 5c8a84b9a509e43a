package sqlrec.lib.netty;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.File;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The server's side of TLS, the same on every port. */
public final class Tls {
  private Tls() {}

  /**
   * Reads PEM files. With both paths empty, it gives null.
   *
   * @throws IOException with a one-line cause
   */
  public static @Nullable SslContext of(String certificateFile, String keyFile) throws IOException {
    if (certificateFile.isEmpty() && keyFile.isEmpty()) {
      return null;
    }
    if (certificateFile.isEmpty() || keyFile.isEmpty()) {
      throw new IOException("TLS needs both TLS_CERT_FILE and TLS_KEY_FILE");
    }
    try {
      return SslContextBuilder.forServer(new File(certificateFile), new File(keyFile)).build();
    } catch (IllegalArgumentException e) {
      throw new IOException(
          e.getMessage() + "; TLS_CERT_FILE must be PEM, and TLS_KEY_FILE unencrypted PKCS #8 PEM",
          e);
    }
  }
}
