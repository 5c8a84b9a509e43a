package sqlrec.sqltest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sqlrec.api.SqlText;
import sqlrec.connector.embedded.EmbeddedConnector;
import sqlrec.sqltest.Page.Block;

/**
 * Runs the manual's examples: {@code sql} blocks in the form of a {@link Case}, and the rows of
 * tables whose last columns are Example and Result. Blocks with a mark, such as {@code
 * needs=redis}, and shell commands are only parsed here; {@code ManualCommandsTest} runs those that
 * the packed product can.
 */
class ManualTest {
  private static final Pattern EXAMPLE = Pattern.compile(".*\\| (`+) ?(.+?) ?\\1 \\| `(.+)` \\|");
  private static final Pattern OUR_PROGRAM =
      Pattern.compile(
          "(?m)^(?:\\w+=\\S+ )*((?:bin|benchmarks|examples|distribution(?!/target))/\\S+)");

  /** What a page takes its reader to have already. */
  private static final Map<String, String> GIVEN =
      Map.of(
          "docs/offline.md",
          "SELECT 1 AS user_id, CURRENT_TIMESTAMP AS ts, 1 AS clicked"
              + " INTO OUTFILE '/data/views/monday.parquet'");

  static Stream<Page> pagesWithExamples() throws IOException {
    return Page.all().stream().filter(page -> !examples(page).isEmpty());
  }

  @ParameterizedTest
  @MethodSource("pagesWithExamples")
  void everyExampleGivesTheResultShown(Page page, @TempDir Path folder) {
    List<Step> steps = new ArrayList<>(examples(page));
    String given = GIVEN.get(page.name());
    if (given != null) {
      steps.addFirst(new Step(page.name(), given, Step.Expectation.SUCCESS, ""));
    }
    steps.replaceAll(step -> withRealPaths(step, folder));
    try (TestEngine engine = new TestEngine(folder.resolve("engine"), new EmbeddedConnector())) {
      new Case(page.name(), steps).run(engine);
    }
  }

  @Test
  void theSqlThatCannotRunHereParses() throws IOException {
    for (Page page : Page.all()) {
      for (Block block : page.blocks("sql")) {
        if (!block.marks().isEmpty()) {
          assertThat(block.marks()).as(place(page, block)).matches("(needs|file)=\\S+");
          SqlText script = SqlText.of(block.text());
          assertThatCode(() -> TestEngine.DIALECT.split(script).forEach(TestEngine.DIALECT::parse))
              .as(place(page, block))
              .doesNotThrowAnyException();
        }
      }
    }
  }

  @Test
  void shellCommandsParseAndNameProgramsThatExist() throws Exception {
    for (Page page : Page.all()) {
      for (Block block : page.blocks("sh")) {
        Process bash =
            new ProcessBuilder("bash", "-n", "-c", block.text()).redirectErrorStream(true).start();
        String complaint = new String(bash.getInputStream().readAllBytes(), UTF_8);

        assertThat(bash.waitFor()).as("%s: %s", place(page, block), complaint).isZero();
        assertThat(OUR_PROGRAM.matcher(block.text()).results())
            .as(place(page, block))
            .allSatisfy(program -> assertThat(Page.ROOT.resolve(program.group(1))).isExecutable());
      }
    }
  }

  @Test
  void noExampleEscapesByNamingNoLanguage() throws IOException {
    assertThat(Page.all()).allSatisfy(page -> assertThat(page.blocks("")).isEmpty());
  }

  @Test
  void everyFunctionIsInTheReference(@TempDir Path folder) throws IOException {
    String reference = Files.readString(new Page("docs/functions.md").file());
    try (TestEngine engine = new TestEngine(folder);
        Client client = engine.connect()) {
      assertThat(client.rows("SHOW FUNCTIONS"))
          .map(List::getFirst)
          .isNotEmpty()
          .filteredOn(name -> !Pattern.compile("(?i)`" + name + "\\b").matcher(reference).find())
          .as("functions that the reference leaves out")
          .isEmpty();
    }
  }

  private static List<Step> examples(Page page) {
    List<String> script = new ArrayList<>();
    for (Block block : page.blocks("sql")) {
      if (block.marks().isEmpty()) {
        // Blank lines stand for the prose, so that a failure names its line of the page.
        script.addAll(Collections.nCopies(block.line() - script.size(), ""));
        script.addAll(block.text().lines().toList());
      }
    }
    List<Step> steps = new ArrayList<>();
    Case.read(page.name(), script).forEach(each -> steps.addAll(each.steps()));
    List<String> prose = page.prose();
    boolean inTable = false;
    for (int number = 1; number <= prose.size(); number++) {
      String line = prose.get(number - 1);
      inTable &= line.startsWith("|");
      if (inTable && !line.startsWith("|-")) {
        steps.add(expression(page.name() + ":" + number, line));
      }
      inTable |= line.endsWith("| Example | Result |");
    }
    return steps;
  }

  private static Step expression(String place, String row) {
    Matcher cells = EXAMPLE.matcher(row);
    assertThat(cells.matches()).as("%s has an example and a result in backticks", place).isTrue();
    return new Step(
        place,
        "SELECT " + cells.group(2).replace("\\|", "|"),
        Step.Expectation.ROWS,
        "[[" + cells.group(3).replace("\\|", "|") + "]]");
  }

  /** The reader stands in the repository's root, and keeps files under {@code /data}. */
  private static Step withRealPaths(Step step, Path folder) {
    String sql =
        step.sql().replace("'/data/", "'" + folder + "/").replace("'examples/", "'../examples/");
    return new Step(step.place(), sql, step.expectation(), step.expected());
  }

  private static String place(Page page, Block block) {
    return page.name() + ":" + block.line();
  }
}
