package sqlrec.testkit.server;

import java.util.List;

/** Milvus's own server for one machine, which is a Python program. It takes anyone. */
public final class MilvusLite {
  private MilvusLite() {}

  public static TestServer start() {
    return TestServer.start(
        (_, port) ->
            List.of(
                List.of(
                    "env",
                    "PYTHONUNBUFFERED=1",
                    "milvus-lite",
                    "server",
                    "--data-dir=data",
                    "--host=" + TestServer.LOOPBACK,
                    "--port=" + port)),
        "server listening on");
  }
}
