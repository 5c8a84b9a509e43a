package sqlrec.itest;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.itest.Shell.Outcome;

@Timeout(120)
class ExamplesTest {
  @TempDir Path folder;

  @Test
  void theDemoPrintsTwoPagesWithNoRepeatAndExits() throws Exception {
    Outcome outcome = Shell.in(folder).sqlrec("demo");

    assertThat(outcome.err()).isEmpty();
    assertThat(outcome.out())
        .containsSubsequence("Page 1", "Page 2", "curl ", "/api/v1/demo_rec", "/ui/static/");
    assertThat(numbers("(?m)^\\| +(\\d+) ", outcome.out())).hasSize(10).doesNotHaveDuplicates();
    assertThat(outcome.exitCode()).isZero();
  }

  @Test
  @Tag("heavy")
  void theClickModelLearnsWhatEachAgeLikes() throws Exception {
    String python = requireNonNull(System.getenv("GBDT_PYTHON"), "bin/test --all sets GBDT_PYTHON");
    String script = Installation.HOME.resolve("examples/clicks/clicks.sql").toString();

    Outcome outcome =
        Shell.in(folder)
            .with("MODEL_PYTHON", python)
            .sqlrec("sql", "--format", "csv", "-f", script);

    assertThat(outcome.err()).contains("Wrote 10000 rows", "Metrics: ").doesNotContain("error");
    assertThat(outcome.out())
        .containsSubsequence("title,probs\nChess set,0.", "title,probs\nSpade,0.");
  }

  private static List<Integer> numbers(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(match -> Integer.valueOf(match.group(1)))
        .toList();
  }
}
