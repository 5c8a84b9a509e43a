package sqlrec.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * What a jar holds, with the jars inside it.
 *
 * @param code the names of other projects' classes and native libraries
 * @param notices the texts of licences and notices, by their names
 * @param poms the texts of the POMs that Maven leaves in a jar, by their names
 */
record Jar(Map<Checksum, String> code, Map<String, String> notices, Map<String, String> poms) {
  /** Flink's parser is packed as {@code .bytes}. */
  private static final Pattern CODE =
      Pattern.compile("(?!sqlrec/|(.*/)?module-info).*\\.(class|bytes|so|dll|dylib|jnilib)");

  private static final Pattern NOTICE =
      Pattern.compile(
          "(?i)(META-INF/)?([^/]*(licen[cs]e|notice|copying)[^/]*/)?[^/]*(licen[cs]e|notice|copying)[^/]*");
  private static final Pattern POM = Pattern.compile("META-INF/maven/.*/pom\\.(xml|properties)");

  /** Tells a file by its content, wherever a bundle has put it. */
  record Checksum(long crc, long size) {}

  static Jar read(Path file) throws IOException {
    Jar jar = new Jar(new HashMap<>(), new TreeMap<>(), new TreeMap<>());
    jar.add(file);
    return jar;
  }

  private void add(Path file) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String name = entry.getName();
        if (CODE.matcher(name).matches()) {
          code.put(new Checksum(entry.getCrc(), entry.getSize()), name);
        } else if (name.endsWith(".jar")) {
          addNested(zip, entry);
        } else if (NOTICE.matcher(name).matches()) {
          notices.put(name, text(zip, entry));
        } else if (POM.matcher(name).matches()) {
          poms.put(name, text(zip, entry));
        }
      }
    }
  }

  private void addNested(ZipFile zip, ZipEntry entry) throws IOException {
    Path copy = Files.createTempFile("nested", ".jar");
    try {
      Files.copy(zip.getInputStream(entry), copy, StandardCopyOption.REPLACE_EXISTING);
      add(copy);
    } finally {
      Files.delete(copy);
    }
  }

  private static String text(ZipFile zip, ZipEntry entry) throws IOException {
    return new String(zip.getInputStream(entry).readAllBytes(), UTF_8);
  }
}
