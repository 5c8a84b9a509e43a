package sqlrec.frontend.thrift;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.apache.thrift.transport.layered.TFramedTransport;
import sqlrec.api.SqlRecException;

/**
 * The server's side of Thrift's SASL handshake, for the mechanism PLAIN. Libthrift's own needs a
 * security provider in the JVM, which would keep this bundle loaded for good.
 */
final class SaslPlain {
  static final byte START = 1;

  private static final byte OK = 2;
  private static final byte BAD = 3;
  private static final byte COMPLETE = 5;
  private static final int HEADER_BYTES = 5;
  private static final int MAX_PAYLOAD_BYTES = 16 << 10;

  private SaslPlain() {}

  /**
   * Gives the transport for the calls that follow.
   *
   * @param login takes the user and the password, and throws {@link SqlRecException} to refuse them
   */
  static TTransport accept(TTransport socket, BiConsumer<String, String> login)
      throws TTransportException {
    if (!receive(socket).equals("PLAIN")) {
      throw refuse(socket, "the only SASL mechanism of this server is PLAIN");
    }
    String[] parts = receive(socket).split("\0", -1);
    if (parts.length != 3) {
      throw refuse(socket, "expected a SASL PLAIN message with a user and a password");
    }
    try {
      login.accept(parts[1], parts[2]);
    } catch (SqlRecException refusal) {
      throw refuse(socket, refusal.getMessage());
    }
    send(socket, COMPLETE, "");
    return new TFramedTransport(socket, socket.getConfiguration().getMaxFrameSize());
  }

  private static String receive(TTransport socket) throws TTransportException {
    ByteBuffer header = ByteBuffer.wrap(read(socket, HEADER_BYTES));
    byte status = header.get();
    int length = header.getInt();
    if ((status != START && status != OK && status != COMPLETE)
        || length < 0
        || length > MAX_PAYLOAD_BYTES) {
      throw new TTransportException(TTransportException.CORRUPTED_DATA, "not a SASL message");
    }
    return new String(read(socket, length), UTF_8);
  }

  private static byte[] read(TTransport socket, int length) throws TTransportException {
    byte[] bytes = new byte[length];
    socket.readAll(bytes, 0, length);
    return bytes;
  }

  private static TTransportException refuse(TTransport socket, String reason)
      throws TTransportException {
    send(socket, BAD, reason);
    return new TTransportException(reason);
  }

  private static void send(TTransport socket, byte status, String text) throws TTransportException {
    byte[] payload = text.getBytes(UTF_8);
    socket.write(ByteBuffer.allocate(HEADER_BYTES).put(status).putInt(payload.length).array());
    socket.write(payload);
    socket.flush();
  }
}
