package sqlrec.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** A jar as a vendor would build it. Its classes are in the package {@code shop}. */
final class Jar {
  private static final String IMPORTS =
      "package shop; import java.nio.file.*; import java.util.*; import sqlrec.api.*;"
          + " import sqlrec.api.engine.*; import sqlrec.api.function.*; import sqlrec.api.table.*;";

  private final Map<String, byte[]> entries = new TreeMap<>();
  private Manifest manifest = new Manifest();

  /** Each source is one public class. Libraries are compiled against, and not included. */
  static Jar of(List<Path> libraries, String... sources) throws IOException {
    Path folder = Files.createTempDirectory(Path.of("target"), "jar");
    String classPath =
        Stream.concat(libraries.stream(), Stream.of(Installation.bundle("sqlrec.api")))
            .map(Path::toString)
            .collect(joining(File.pathSeparator));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none", "-nowarn", "-cp", classPath, "-d", folder.resolve("out").toString()));
    for (String source : sources) {
      String name = source.replaceFirst("(?s).*?class (\\w+).*", "$1");
      arguments.add(Files.writeString(folder.resolve(name + ".java"), IMPORTS + source).toString());
    }
    StringWriter log = new StringWriter();
    PrintWriter out = new PrintWriter(log);
    int exitCode =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(out, out, arguments.toArray(String[]::new));
    assertThat(exitCode).as(log.toString()).isZero();
    Jar jar = new Jar();
    try (Stream<Path> classes = Files.list(folder.resolve("out/shop"))) {
      for (Path file : classes.toList()) {
        jar.with("shop/" + file.getFileName(), Files.readAllBytes(file));
      }
    }
    return jar;
  }

  static Jar of(String... sources) throws IOException {
    return of(List.of(), sources);
  }

  /** A built-in bundle, to be changed into another version of it. */
  static Jar builtIn(String name) throws IOException {
    return read(Installation.bundle(name));
  }

  static Jar read(Path bundle) throws IOException {
    Jar jar = new Jar().unpacking(bundle);
    try (JarFile file = new JarFile(bundle.toFile())) {
      jar.manifest = file.getManifest();
    }
    return jar;
  }

  Jar with(String name, byte[] content) {
    entries.put(name, content);
    return this;
  }

  Jar without(String name) {
    assertThat(entries.remove(name)).isNotNull();
    return this;
  }

  byte[] entry(String name) {
    return entries.get(name);
  }

  Jar unpacking(Path library) throws IOException {
    try (JarFile file = new JarFile(library.toFile())) {
      for (JarEntry entry : Collections.list(file.entries())) {
        if (!entry.isDirectory() && !entry.getName().equals(JarFile.MANIFEST_NAME)) {
          with(entry.getName(), file.getInputStream(entry).readAllBytes());
        }
      }
    }
    return this;
  }

  Jar header(String name, String value) {
    manifest.getMainAttributes().putValue(name, value);
    return this;
  }

  Jar asBundle(String name, String version) {
    return header("Bundle-ManifestVersion", "2")
        .header("Bundle-SymbolicName", name)
        .header("Bundle-Version", version)
        .header(
            "Import-Package", "sqlrec.api,sqlrec.api.engine,sqlrec.api.function,sqlrec.api.table");
  }

  /** Declares a class as a component, as bnd does for {@code @Component}. */
  Jar component(String name, Class<?> service, boolean isImmediate, int ranking) {
    String xml =
        """
        <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.4.0" name="shop.%s" immediate="%s">
          <property name="service.ranking" type="Integer" value="%d"/>
          <service><provide interface="%s"/></service>
          <implementation class="shop.%1$s"/>
        </scr:component>
        """
            .formatted(name, isImmediate, ranking, service.getName());
    return with("OSGI-INF/" + name + ".xml", xml.getBytes(UTF_8))
        .header("Service-Component", "OSGI-INF/*.xml");
  }

  byte[] bytes() throws IOException {
    header("Manifest-Version", "1.0");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JarOutputStream out = new JarOutputStream(bytes, manifest)) {
      out.setLevel(1);
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        out.putNextEntry(new JarEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    return bytes.toByteArray();
  }

  Path writeTo(Path file) throws IOException {
    return Files.write(file, bytes());
  }
}
