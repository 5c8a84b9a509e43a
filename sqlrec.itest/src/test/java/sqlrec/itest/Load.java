package sqlrec.itest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import java.util.function.Predicate;

/**
 * Steady requests on several keep-alive connections. It speaks HTTP itself, since the JDK's client
 * would hide a dropped connection by trying again.
 */
final class Load implements AutoCloseable {
  private static final int CONNECTIONS = 6;

  private final Queue<String> faults = new ConcurrentLinkedQueue<>();
  private final AtomicLong sent = new AtomicLong();
  private final List<Thread> clients = new ArrayList<>();
  private volatile boolean stopped;

  /** Each request's body is made from its number, which counts from 1. */
  Load(URI api, LongFunction<String> body, Predicate<String> isRight) {
    for (int i = 0; i < CONNECTIONS; i++) {
      clients.add(Thread.ofPlatform().start(() -> run(api, body, isRight)));
    }
  }

  long sent() {
    return sent.get();
  }

  Collection<String> faults() {
    return faults;
  }

  @Override
  public void close() throws InterruptedException {
    stopped = true;
    for (Thread client : clients) {
      client.join();
    }
  }

  private void run(URI api, LongFunction<String> body, Predicate<String> isRight) {
    while (!stopped && faults.size() < CONNECTIONS) {
      try (Socket socket = new Socket(api.getHost(), api.getPort())) {
        InputStream in = new BufferedInputStream(socket.getInputStream());
        String head = "";
        while (!stopped && !head.contains("connection: close")) {
          String content = body.apply(sent.incrementAndGet());
          socket
              .getOutputStream()
              .write(
                  "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s"
                      .formatted(api.getPath(), content.length(), content)
                      .getBytes(UTF_8));
          head = readHead(in);
          int length = Integer.parseInt(head.replaceFirst("(?s).*content-length: (\\d+).*", "$1"));
          String answer = new String(in.readNBytes(length), UTF_8);
          if (!head.startsWith("HTTP/1.1 200") || !isRight.test(answer)) {
            faults.add(answer);
          }
          LockSupport.parkNanos(2_000_000);
        }
      } catch (IOException e) {
        faults.add(e.toString());
      }
    }
  }

  private static String readHead(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException("the server closed the connection");
      }
      head.append((char) next);
    }
    return head.toString();
  }
}
