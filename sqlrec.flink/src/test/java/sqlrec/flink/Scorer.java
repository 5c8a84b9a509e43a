package sqlrec.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static sqlrec.testkit.server.TestServer.LOOPBACK;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A model server that gives set replies in turn, and keeps the requests. */
final class Scorer implements AutoCloseable {
  final List<String> requests = new CopyOnWriteArrayList<>();

  private final HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);

  Scorer(int status, String... replies) throws IOException {
    server.createContext(
        "/predict",
        exchange -> {
          try (exchange) {
            byte[] reply = replies[requests.size()].getBytes(UTF_8);
            requests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(status, reply.length);
            exchange.getResponseBody().write(reply);
          }
        });
    server.start();
  }

  String url() {
    return "http://" + LOOPBACK + ":" + server.getAddress().getPort() + "/predict";
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
