package sqlrec.frontend.shell;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sqlrec.api.engine.FrontEnd;
import sqlrec.codec.console.ShellLine;
import sqlrec.codec.disk.FileAttributes;

/** A Unix socket in a private folder, with a thread for each client. */
final class ShellListener implements FrontEnd.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(ShellListener.class);

  private final Path file;
  private final Supplier<Conversation> conversations;
  private final ServerSocketChannel socket;
  private final Set<SocketChannel> clients = ConcurrentHashMap.newKeySet();

  ShellListener(Path file, Supplier<Conversation> conversations) throws IOException {
    this.file = file.toAbsolutePath();
    this.conversations = conversations;
    // The folder is closed first, since a socket cannot be bound with permissions of its own.
    FileAttributes.restrictToOwner(Files.createDirectories(requireNonNull(this.file.getParent())));
    if (answers(file)) {
      throw new IOException("another server on this SQLREC_DATA_DIR has it");
    }
    Files.deleteIfExists(file);
    socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      socket.bind(UnixDomainSocketAddress.of(file));
      FileAttributes.restrictToOwner(file);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
    Thread.ofPlatform().daemon().name("sqlrec-shell").start(this::accept);
  }

  @Override
  public URI address() {
    return URI.create("unix:" + file.toUri().getRawPath());
  }

  /** A running command still gets its reply, as it may be the one that replaces this bundle. */
  @Override
  public void close() {
    try {
      socket.close();
      Files.deleteIfExists(file);
      for (SocketChannel client : clients) {
        client.shutdownInput();
      }
    } catch (IOException e) {
      LOG.debug("The shell did not close cleanly", e);
    }
  }

  private void accept() {
    try {
      while (true) {
        SocketChannel client = socket.accept();
        clients.add(client);
        Thread.ofPlatform().daemon().name("sqlrec-shell-client").start(() -> serve(client));
      }
    } catch (IOException e) {
      LOG.debug("The shell takes no more clients", e);
    }
  }

  private void serve(SocketChannel client) {
    try (ShellLine line = new ShellLine(client);
        Conversation conversation = conversations.get()) {
      while (true) {
        line.answer(conversation.run(line.nextCommand()));
      }
    } catch (IOException e) {
      LOG.debug("A shell client has left", e);
    } finally {
      clients.remove(client);
    }
  }

  private static boolean answers(Path file) {
    try (SocketChannel _ = SocketChannel.open(UnixDomainSocketAddress.of(file))) {
      return true;
    } catch (IOException nobodyThere) {
      return false;
    }
  }
}
