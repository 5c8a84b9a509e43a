package sqlrec.sqltest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual, named by its path from the repository's root. */
record Page(String name) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Pattern FENCE =
      Pattern.compile("(?ms)^ *```(\\w*) *([^\\n]*)\\n(.*?)^ *```$");

  /** Fenced code. Its marks follow the language, and its line is that of the opening fence. */
  record Block(int line, String marks, String text) {}

  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>(List.of(new Page("README.md"), new Page("CONTRIBUTING.md")));
    for (String folder : List.of("docs", "examples")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
        files
            .filter(file -> file.toString().endsWith(".md"))
            .sorted()
            .forEach(file -> pages.add(at(file)));
      }
    }
    return pages;
  }

  static Page at(Path file) {
    return new Page(ROOT.relativize(file).toString());
  }

  Path file() {
    return ROOT.resolve(name);
  }

  List<Block> blocks(String language) {
    String text = text();
    return FENCE
        .matcher(text)
        .results()
        .filter(fence -> fence.group(1).equals(language))
        .map(
            fence ->
                new Block(
                    (int) text.substring(0, fence.start()).lines().count() + 1,
                    fence.group(2),
                    fence.group(3)))
        .toList();
  }

  /** The page's lines, with blank ones in place of fenced code. */
  List<String> prose() {
    Matcher fences = FENCE.matcher(text());
    return fences.replaceAll(fence -> fence.group().replaceAll("[^\\n]", "")).lines().toList();
  }

  private String text() {
    try {
      return Files.readString(file());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
