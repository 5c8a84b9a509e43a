package sqlrec.testkit.server;

import java.util.List;
import java.util.Map;

/** An empty Redis. */
public final class RedisServer implements AutoCloseable {
  private final TestServer server;

  private RedisServer(TestServer server) {
    this.server = server;
  }

  /** Returns once the server takes connections, and fails if there is no way to run one. */
  public static RedisServer start() {
    return new RedisServer(
        TestServer.start(
            new TestServer.Image("redis:8-alpine", 6379, Map.of(), 1),
            (_, port) ->
                List.of(
                    List.of(
                        "redis-server",
                        "--bind",
                        TestServer.LOOPBACK,
                        "--port",
                        Integer.toString(port),
                        "--save",
                        "")),
            "Ready to accept connections"));
  }

  /** Such as {@code redis://127.0.0.1:41234/0}. */
  public String url() {
    return "redis://" + server.address() + "/0";
  }

  @Override
  public void close() {
    server.close();
  }
}
