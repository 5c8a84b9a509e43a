package sqlrec.testkit;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import sqlrec.api.connector.Connector;
import sqlrec.api.connector.StoredTable;
import sqlrec.api.connector.TableDefinition;

/**
 * Replaces a connector as the engine does: each version is opened, and used, beside the last. The
 * callers' threads outlive every version, as the engine's do.
 */
final class SwapUnderLoad implements AutoCloseable {
  private static final int VERSIONS = 3;
  private static final int CALLERS = 3;
  private static final int REQUESTS_EACH = 5;
  private static final Duration UNLOADING = Duration.ofSeconds(20);

  private final ConnectorFixture fixture;
  private final TableDefinition definition;
  private final ExecutorService callers =
      Executors.newFixedThreadPool(2 * CALLERS, SwapUnderLoad::caller);
  private final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
  private final AtomicInteger requests = new AtomicInteger();

  SwapUnderLoad(ConnectorFixture fixture, TableDefinition definition) {
    this.fixture = fixture;
    this.definition = definition;
  }

  /** Sends requests, numbered from 0, through each version, and gives their count. */
  int run(ObjIntConsumer<StoredTable> request) throws Exception {
    StoredTable live = openVersion();
    for (int version = 1; version < VERSIONS; version++) {
      CompletableFuture<Void> inFlight = load(live, request);
      StoredTable next = openVersion();
      CompletableFuture<Void> arriving = load(next, request);
      inFlight.join();
      live.close();
      arriving.join();
      live = next;
    }
    load(live, request).join();
    live.close();
    return requests.get();
  }

  void assertEveryVersionUnloads() throws InterruptedException {
    fixture.afterUninstall();
    Instant deadline = Instant.now().plus(UNLOADING);
    while (loaders.stream().anyMatch(loader -> !loader.refersTo(null))) {
      assertTrue(
          Instant.now().isBefore(deadline),
          () ->
              "a closed version's class loader is still reachable. Look for a JDBC driver, MBean, shutdown hook or ThreadLocal, and among the threads "
                  + Thread.getAllStackTraces().keySet().stream()
                      .map(Thread::getName)
                      .sorted()
                      .toList());
      System.gc();
      Thread.sleep(100);
    }
  }

  @Override
  public void close() {
    callers.shutdownNow();
  }

  /** As in the framework, its context class loader sees nothing of the connector. */
  private static Thread caller(Runnable work) {
    Thread thread = new Thread(work);
    thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
    return thread;
  }

  private CompletableFuture<Void> load(StoredTable table, ObjIntConsumer<StoredTable> request) {
    Runnable caller =
        () -> {
          for (int i = 0; i < REQUESTS_EACH; i++) {
            request.accept(table, requests.getAndIncrement());
          }
        };
    return CompletableFuture.allOf(
        Stream.generate(() -> CompletableFuture.runAsync(caller, callers))
            .limit(CALLERS)
            .toArray(CompletableFuture[]::new));
  }

  private StoredTable openVersion() throws Exception {
    Class<?> original = fixture.connectorClass();
    ClassLoader loader = new BundleLoader(original.getClassLoader(), fixture.importedPackages());
    loaders.add(new WeakReference<>(loader));
    return fixture
        .create(loader.loadClass(original.getName()).asSubclass(Connector.class))
        .open(definition, fixture.contextOf(definition));
  }
}
