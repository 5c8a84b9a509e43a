package sqlrec.testkit.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A self-signed certificate for 127.0.0.1 and its key, as PEM files. It is its own authority. */
public record Certificate(Path file, Path keyFile) {
  /** Writes {@code cert.pem}, {@code key.pem}, and {@code store} with the password "secret". */
  public static Certificate writeTo(Path folder) throws IOException, GeneralSecurityException {
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(
        List.of(
            "-genkeypair -alias a -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -keystore store -storepass secret"
                .split(" ")));
    TestServer.runToEnd(keytool, folder);
    char[] password = "secret".toCharArray();
    KeyStore store = KeyStore.getInstance(folder.resolve("store").toFile(), password);
    return new Certificate(
        writePem(folder.resolve("cert.pem"), "CERTIFICATE", store.getCertificate("a").getEncoded()),
        writePem(
            folder.resolve("key.pem"), "PRIVATE KEY", store.getKey("a", password).getEncoded()));
  }

  private static Path writePem(Path file, String kind, byte[] content) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(kind, Base64.getMimeEncoder().encodeToString(content)));
  }
}
