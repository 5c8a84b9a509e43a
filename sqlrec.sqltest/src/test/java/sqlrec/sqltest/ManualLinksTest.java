package sqlrec.sqltest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualLinksTest {
  private static final Pattern LINK = Pattern.compile("]\\((?!https?://)([^)\\s]+)\\)");

  @ParameterizedTest
  @MethodSource("sqlrec.sqltest.Page#all")
  void everyLinkLeadsToAFileAndAHeading(Page page) {
    assertThat(links(page))
        .filteredOn(link -> !resolves(page, link))
        .as("the broken links of " + page.name())
        .isEmpty();
  }

  @Test
  void theReadmeLinksToEveryPage() throws IOException {
    Page readme = new Page("README.md");
    List<Path> linked = links(readme).stream().map(link -> target(readme, link)).toList();

    assertThat(Page.all())
        .filteredOn(page -> !page.equals(readme) && !linked.contains(page.file()))
        .as("pages that the README leaves out")
        .isEmpty();
  }

  private static List<String> links(Page page) {
    return page.prose().stream()
        .map(line -> line.replaceAll("(`+).+?\\1", ""))
        .flatMap(line -> LINK.matcher(line).results())
        .map(link -> link.group(1))
        .toList();
  }

  private static Path target(Page page, String link) {
    String path = link.replaceFirst("#.*", "");
    return path.isEmpty() ? page.file() : page.file().resolveSibling(path).normalize();
  }

  private static boolean resolves(Page page, String link) {
    Path target = target(page, link);
    int hash = link.indexOf('#');
    return Files.exists(target)
        && (hash < 0 || anchors(Page.at(target)).contains(link.substring(hash + 1)));
  }

  /** As GitHub makes them from headings. A repeated one gets a number. */
  private static Set<String> anchors(Page page) {
    Set<String> anchors = new HashSet<>();
    for (String line : page.prose()) {
      if (line.matches("#+ .*")) {
        String anchor =
            line.replaceFirst("#+ ", "")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                .replace(' ', '-');
        String unique = anchor;
        for (int repeat = 1; !anchors.add(unique); repeat++) {
          unique = anchor + "-" + repeat;
        }
      }
    }
    return anchors;
  }
}
