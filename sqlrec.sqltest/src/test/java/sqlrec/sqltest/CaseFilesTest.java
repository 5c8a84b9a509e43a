package sqlrec.sqltest;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.testkit.server.RedisServer;

/**
 * Runs the files in {@code resources/cases}, whose form {@link Case} describes. They share one
 * catalog, which starts with {@code tables.sql}. In them, {@code ${REDIS_URL}} is a running server
 * and {@code ${STOPPED_URL}} one that has stopped.
 */
class CaseFilesTest {
  private static final Path RESOURCES = Path.of("src/test/resources");

  @AutoClose private final RedisServer redis = RedisServer.start();
  private final String stoppedUrl = stoppedUrl();

  @TestFactory
  Stream<DynamicNode> everyCaseGivesItsExpectedRows(@TempDir Path folder) throws IOException {
    TestEngine engine = new TestEngine(folder);
    read(RESOURCES.resolve("tables.sql")).forEach(tables -> tables.run(engine));
    List<DynamicNode> tests = new ArrayList<>();
    try (Stream<Path> files = Files.list(RESOURCES.resolve("cases"))) {
      for (Path file : files.sorted().toList()) {
        tests.add(
            dynamicContainer(
                file.getFileName().toString(),
                read(file).stream().map(each -> dynamicTest(each.name(), () -> each.run(engine)))));
      }
    }
    return tests.stream().onClose(engine::close);
  }

  private List<Case> read(Path file) throws IOException {
    String text =
        Files.readString(file)
            .replace("${REDIS_URL}", redis.url())
            .replace("${STOPPED_URL}", stoppedUrl);
    return Case.read(file.getFileName().toString(), text.lines().toList());
  }

  private static String stoppedUrl() {
    try (RedisServer stopped = RedisServer.start()) {
      return stopped.url();
    }
  }
}
