package sqlrec.connector.redis;

import io.netty.util.internal.InternalThreadLocalMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.TableDefinition;
import sqlrec.lib.netty.EventLoops;
import sqlrec.testkit.Capability;
import sqlrec.testkit.ConnectorSuite;
import sqlrec.testkit.RedisServer;

class RedisSuiteTest {
  private static RedisServer server;
  private static EventLoops loops;

  @BeforeAll
  static void start() {
    server = RedisServer.start();
    loops = new EventLoops();
    // As in the framework, or Lettuce would find the class path's copy of itself.
    ClassLoader blind = ClassLoader.getPlatformClassLoader();
    loops
        .group()
        .forEach(loop -> loop.execute(() -> Thread.currentThread().setContextClassLoader(blind)));
  }

  @AfterAll
  static void stop() {
    loops.close();
    server.close();
  }

  @Nested
  class Json extends Structure {
    Json() {
      super("json", Set.of(Capability.FILTER, Capability.KEYLESS));
    }
  }

  @Nested
  class Lists extends Structure {
    Lists() {
      super("list", Set.of(Capability.FILTER, Capability.KEYLESS, Capability.UPSERT));
    }
  }

  private abstract static class Structure extends ConnectorSuite {
    private final String name;
    private final Set<Capability> lacks;

    Structure(String name, Set<Capability> lacks) {
      this.name = name;
      this.lacks = lacks;
    }

    @Override
    protected Class<? extends Connector> connectorClass() {
      return RedisConnector.class;
    }

    @Override
    protected Connector create(Class<? extends Connector> type) throws Exception {
      return type.getConstructor(EventLoops.class).newInstance(loops);
    }

    @Override
    protected List<String> importedPackages() {
      return List.of("sqlrec.api", "sqlrec.codec", "sqlrec.lib", "io.netty", "org.slf4j");
    }

    /** As {@link EventLoops} does in the framework. */
    @Override
    protected void afterUninstall() {
      Runnable forgetHandlerClasses =
          () -> {
            InternalThreadLocalMap.get().typeParameterMatcherFindCache().clear();
            InternalThreadLocalMap.get().typeParameterMatcherGetCache().clear();
          };
      loops.group().forEach(loop -> loop.execute(forgetHandlerClasses));
    }

    @Override
    protected Set<Capability> lacks() {
      return lacks;
    }

    @Override
    protected Map<String, String> createInStore(TableDefinition table) {
      return Map.of("url", server.url(), "data-structure", name);
    }

    @Override
    protected Map<String, String> optionsForServerAt(int port, String password) {
      return Map.of("url", "redis://" + password + "@127.0.0.1:" + port, "data-structure", name);
    }
  }
}
