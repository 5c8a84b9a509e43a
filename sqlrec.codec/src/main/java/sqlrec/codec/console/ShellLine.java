package sqlrec.codec.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import sqlrec.api.Settings;

/** One end of a connection to the shell: commands go one way, and a reply to each the other. */
public final class ShellLine implements AutoCloseable {
  private final SocketChannel channel;
  private final DataInputStream in;
  private final DataOutputStream out;

  /** What a command printed, and why it failed; the error is empty if it did not. */
  public record Reply(String output, String error) {}

  public ShellLine(SocketChannel channel) {
    this.channel = channel;
    in = new DataInputStream(Channels.newInputStream(channel));
    out = new DataOutputStream(Channels.newOutputStream(channel));
  }

  /** Its folder is open to the server's user alone. */
  public static Path socketFile(Settings settings) {
    return settings.get(Settings.DATA_DIR).resolve("shell").resolve("socket");
  }

  public Reply ask(String command) throws IOException {
    write(command);
    return new Reply(read(), read());
  }

  /** Throws {@link java.io.EOFException} once the client has left. */
  public String nextCommand() throws IOException {
    return read();
  }

  public void answer(Reply reply) throws IOException {
    write(reply.output());
    write(reply.error());
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private String read() throws IOException {
    return new String(in.readNBytes(in.readInt()), UTF_8);
  }

  private void write(String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }
}
