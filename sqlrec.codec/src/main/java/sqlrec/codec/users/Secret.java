package sqlrec.codec.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** The salted PBKDF2-HMAC-SHA256 hash of a password or token. */
public record Secret(int rounds, String salt, String hash) {
  private static final int PASSWORD_ROUNDS = 600_000;
  private static final int RANDOM_BYTES = 24;
  private static final int HASH_BITS = 256;

  public static Secret ofPassword(String password) {
    return of(password, PASSWORD_ROUNDS);
  }

  /** For text that nobody can guess, or a hash that never leaves memory. */
  public static Secret quick(String text) {
    return of(text, 1);
  }

  public static String newToken() {
    return "sqlrec_" + random();
  }

  static Secret parse(String text) {
    List<String> parts = List.of(text.strip().split(":", -1));
    if (!text.strip().matches("pbkdf2-sha256:[1-9]\\d{0,7}:[\\w-]+:[\\w-]+")) {
      throw new IllegalArgumentException("a hash is malformed");
    }
    return new Secret(Integer.parseInt(parts.get(1)), parts.get(2), parts.get(3));
  }

  public boolean matches(String text) {
    return MessageDigest.isEqual(hash.getBytes(UTF_8), derive(text, salt, rounds).getBytes(UTF_8));
  }

  String print() {
    return "pbkdf2-sha256:" + rounds + ":" + salt + ":" + hash;
  }

  private static Secret of(String text, int rounds) {
    String salt = random();
    return new Secret(rounds, salt, derive(text, salt, rounds));
  }

  private static String derive(String text, String salt, int rounds) {
    try {
      PBEKeySpec key = new PBEKeySpec(text.toCharArray(), salt.getBytes(UTF_8), rounds, HASH_BITS);
      return encode(
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(key).getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JDK has no PBKDF2", e);
    }
  }

  private static String random() {
    byte[] bytes = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(bytes);
    return encode(bytes);
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
