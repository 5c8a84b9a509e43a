package sqlrec.testkit.server;

import static sqlrec.testkit.server.TestServer.LOOPBACK;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.HashSet;
import java.util.Set;

/** A port on loopback that leads to a test's server, and can be cut as a network would be. */
public final class Relay implements AutoCloseable {
  private final URI server;
  private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.ofLiteral(LOOPBACK));

  // Guarded by this.
  private final Set<Socket> sockets = new HashSet<>();
  private boolean isCut;
  private boolean isFrozen;

  /** The address is such as {@code 127.0.0.1:41234}. */
  public Relay(String address) throws IOException {
    server = URI.create("tcp://" + address);
    Thread.startVirtualThread(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  public synchronized long openConnections() {
    return sockets.stream().filter(socket -> !socket.isClosed()).count() / 2;
  }

  /** Ends all connections, and each new one as it comes. */
  public synchronized void cut() throws IOException {
    isCut = true;
    notifyAll();
    for (Socket socket : sockets) {
      socket.close();
    }
    sockets.clear();
  }

  /** Keeps connections open and takes new ones, but passes nothing on. */
  public synchronized void freeze() {
    isFrozen = true;
  }

  public synchronized void mend() {
    isCut = false;
    isFrozen = false;
    notifyAll();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        join(listener.accept());
      } catch (IOException _) {
        // The relay or the server has closed.
      }
    }
  }

  private synchronized void join(Socket client) throws IOException {
    if (isCut) {
      client.close();
      return;
    }
    sockets.add(client);
    Socket far = new Socket(server.getHost(), server.getPort());
    sockets.add(far);
    Thread.startVirtualThread(() -> copy(client, far));
    Thread.startVirtualThread(() -> copy(far, client));
  }

  private synchronized void awaitThaw() throws InterruptedException {
    while (isFrozen && !isCut) {
      wait();
    }
  }

  private void copy(Socket from, Socket to) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 14];
      InputStream in = from.getInputStream();
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        awaitThaw();
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException | InterruptedException _) {
      // One side has gone, and the other is told by the closing.
    }
  }
}
