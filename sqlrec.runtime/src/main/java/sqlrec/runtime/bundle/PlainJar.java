package sqlrec.runtime.bundle;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.osgi.framework.Constants;

/**
 * Makes a bundle of a jar that has no OSGi headers. It exports nothing, so its libraries are its
 * own.
 */
final class PlainJar {
  private static final Pattern SIGNATURE = Pattern.compile("(?i)/META-INF/[^/]*\\.(SF|RSA|DSA|EC)");

  private static final Set<String> LOG_BINDINGS =
      Set.of(
          "/META-INF/services/org.slf4j.spi.SLF4JServiceProvider",
          "/org/slf4j/impl/StaticLoggerBinder.class");

  private PlainJar() {}

  /** Rewrites the file in place. */
  static void wrap(Path file, String name, Collection<String> apiPackages) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(file)) {
      List<String> entries;
      try (Stream<Path> tree = Files.walk(jar.getPath("/"))) {
        entries = tree.map(Path::toString).sorted().toList();
      }
      Path manifestFile = jar.getPath(JarFile.MANIFEST_NAME);
      Manifest manifest = new Manifest();
      if (Files.exists(manifestFile)) {
        manifest.read(new ByteArrayInputStream(Files.readAllBytes(manifestFile)));
      }
      declare(manifest.getMainAttributes(), name, apiPackages, entries);
      Files.createDirectories(jar.getPath("META-INF"));
      try (OutputStream out = Files.newOutputStream(manifestFile)) {
        manifest.write(out);
      }
      addActivator(jar);
      // A signature covers the manifest as it was.
      for (String signature : entries.stream().filter(SIGNATURE.asMatchPredicate()).toList()) {
        Files.delete(jar.getPath(signature));
      }
    }
  }

  private static void addActivator(FileSystem jar) throws IOException {
    Path file = jar.getPath(JdbcDrivers.class.getName().replace('.', '/') + ".class");
    Files.createDirectories(requireNonNull(file.getParent()));
    try (InputStream bytes = requireNonNull(JdbcDrivers.class.getResourceAsStream("/" + file))) {
      Files.copy(bytes, file, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  /**
   * The API comes from the engine even if the jar has a copy, as does SLF4J if it has no binding.
   */
  private static void declare(
      Attributes headers, String name, Collection<String> apiPackages, List<String> entries) {
    headers
        .keySet()
        .removeIf(key -> key.toString().matches("(?i)(Bundle|Export|Require|Provide|Service)-.*"));
    headers.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    headers.putValue(Constants.BUNDLE_MANIFESTVERSION, "2");
    headers.putValue(Constants.BUNDLE_SYMBOLICNAME, name);
    headers.putValue(Constants.BUNDLE_ACTIVATOR, JdbcDrivers.class.getName());
    headers.putValue(
        Constants.IMPORT_PACKAGE,
        String.join(",", apiPackages)
            + ",org.osgi.framework"
            + (entries.stream().anyMatch(LOG_BINDINGS::contains)
                ? ""
                : ",org.slf4j,org.slf4j.event,org.slf4j.helpers,org.slf4j.spi"));
    headers.putValue(Constants.DYNAMICIMPORT_PACKAGE, "*;bundle-symbolic-name=system.bundle");
    headers.putValue(
        Constants.BUNDLE_CLASSPATH,
        Stream.concat(
                Stream.of("."),
                entries.stream()
                    .filter(entry -> entry.endsWith(".jar") || entry.equals("/BOOT-INF/classes"))
                    .map(entry -> entry.substring(1)))
            .collect(joining(",")));
  }
}
