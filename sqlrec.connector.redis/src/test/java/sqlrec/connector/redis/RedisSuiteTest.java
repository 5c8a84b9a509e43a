package sqlrec.connector.redis;

import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import sqlrec.testkit.server.RedisServer;

class RedisSuiteTest {
  private static RedisServer server;

  @BeforeAll
  static void start() {
    server = RedisServer.start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Nested
  class Json extends RedisSuite {
    Json() {
      super("json");
    }

    @Override
    Map<String, String> place() {
      return Map.of("url", server.url());
    }

    @Test
    void aTableRecoversByItselfFromAnOutage() throws Exception {
      assertRecovers(server.url().split("/")[2], options -> options);
    }
  }

  @Nested
  class Lists extends RedisSuite {
    Lists() {
      super("list");
    }

    @Override
    Map<String, String> place() {
      return Map.of("url", server.url());
    }
  }
}
