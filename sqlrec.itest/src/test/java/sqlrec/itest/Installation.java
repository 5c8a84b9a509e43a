package sqlrec.itest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The product as the build has packed it. */
final class Installation {
  static final Path HOME = Path.of(System.getProperty("sqlrec.home")).normalize();

  private Installation() {}

  /** The bundles of our own code, which leaves out the two library bundles. */
  static List<Path> ourBundles() throws IOException {
    try (Stream<Path> jars = Files.list(HOME.resolve("distribution/target/export/sqlrec"))) {
      return jars.filter(jar -> jar.getFileName().toString().matches("sqlrec\\.(?!lib\\.).*"))
          .sorted()
          .toList();
    }
  }
}
