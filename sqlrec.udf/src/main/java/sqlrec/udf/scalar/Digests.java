package sqlrec.udf.scalar;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import sqlrec.api.ErrorCode;
import sqlrec.api.SqlRecException;

/** The JDK's message digests. */
final class Digests {
  private Digests() {}

  static byte[] of(String algorithm, byte[] message) {
    try {
      return MessageDigest.getInstance(algorithm).digest(message);
    } catch (NoSuchAlgorithmException e) {
      throw new SqlRecException(ErrorCode.UNSUPPORTED, "this Java runtime has no " + algorithm, e);
    }
  }
}
