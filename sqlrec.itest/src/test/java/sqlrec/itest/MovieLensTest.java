package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sqlrec.itest.Shell.Outcome;

@Timeout(900)
class MovieLensTest {
  private static final Path EXAMPLE = Installation.HOME.resolve("examples/movielens");
  private static final Path RUN = EXAMPLE.resolve("run");

  @TempDir Path folder;

  @Test
  @Tag("heavy")
  void thePipelineLearnsTastesAndServesTwoPagesWithNoRepeat() throws Exception {
    MovieLensFiles.write100k(folder.resolve("Ada's ml-100k"));

    Outcome outcome =
        Shell.in(folder)
            .with("MODEL_PYTHON", pythonForBothFamilies().toString())
            .run(RUN, "--split", "published", "Ada's ml-100k", "7");

    assertThat(outcome.exitCode()).as(outcome.err()).isZero();
    // A cell of a printed table: the lists' name and users come before NDCG, and a count before
    // AUC.
    double chart = numbers("most_rated *\\| *200 *\\| *([\\d.]+)", outcome).getFirst();
    assertThat(numbers("feed *\\| *200 *\\| *([\\d.]+)", outcome).getFirst())
        .isGreaterThan(2 * chart);
    assertThat(numbers("log_loss\\D+\\d+ *\\| *([\\d.]+)", outcome).getFirst())
        .isBetween(0.8, 0.93);
    assertThat(numbers("\"movie_id\":(\\d+)", outcome)).hasSize(20).doesNotHaveDuplicates();
    assertThat(outcome.out()).contains("\"title\":\"Café, Le: Part ", "\"genres\":[\"Genre 18\"]");
  }

  @ParameterizedTest
  @CsvSource({
    "time, (SELECT MAX(rated_at) FROM training) < MIN(asked_at) AND COUNT(*) / (0.2 * total) BETWEEN 0.98 AND 1",
    "random, ABS(COUNT(*) - 0.1 * total) < 1 AND ABS((SELECT COUNT(*) FROM training) - 0.8 * total) < 8"
  })
  @Tag("heavy")
  void theLayoutOf1mLoadsAndIsSplit(String split, String holds) throws Exception {
    MovieLensFiles.write1m(folder.resolve("ml-1m"));
    StringBuilder script = new StringBuilder();
    for (String file : List.of("tables.sql", "load/1m.sql", "splits/" + split + ".sql")) {
      script.append(Files.readString(EXAMPLE.resolve(file)));
    }
    script.append(
        """
        ASSERT SELECT %s FROM held_out;
        ASSERT SELECT COUNT(*) = 0 FROM training JOIN held_out USING (user_id, movie_id);
        SELECT title, released, genres[1], age, gender FROM movies, users WHERE movie_id = 3 AND user_id = 3;
        """
            .formatted(holds.replace("total", Integer.toString(MovieLensFiles.RATINGS.size()))));
    Shell shell =
        Shell.in(folder)
            .with("MOVIELENS_DIR", "ml-1m")
            .with("COMMENT_LINES", "0")
            .with("SCORED", "test");
    shell.write("script.sql", script.toString());

    Outcome outcome = shell.sqlrec("sql", "--format", "tsv", "-f", "script.sql");

    assertThat(outcome.exitCode()).as(outcome.err()).isZero();
    assertThat(outcome.out()).contains("Café, Le: Part 3 (1995)\t1995\tGenre 18\t25\tF");
  }

  @ParameterizedTest
  @CsvSource({
    "., there is no u.data",
    "--split published ml-1m, holds 1M",
    "--split latest ml-1m, usage",
    "ml-1m Ada, usage"
  })
  void aMistakeInTheArgumentsIsNamed(String arguments, String cause) throws Exception {
    MovieLensFiles.write1m(folder.resolve("ml-1m"));

    Outcome outcome = Shell.in(folder).run(RUN, arguments.split(" "));

    assertThat(outcome.err()).hasLineCount(1).contains(cause);
    assertThat(outcome.exitCode()).isOne();
  }

  /** The tests have an environment for each model family, and a job names its trainer's module. */
  private Path pythonForBothFamilies() throws IOException {
    String script =
        """
        #!/bin/sh
        case "$*" in *sqlrec_tzrec*) exec '%s' "$@" ;; *) exec '%s' "$@" ;; esac
        """
            .formatted(Clicks.python("TORCH_PYTHON"), Clicks.python());
    return Files.setPosixFilePermissions(
        Files.writeString(folder.resolve("python"), script),
        PosixFilePermissions.fromString("rwx------"));
  }

  private static List<Double> numbers(String pattern, Outcome outcome) {
    return Pattern.compile(pattern)
        .matcher(outcome.out())
        .results()
        .map(match -> Double.valueOf(match.group(1)))
        .toList();
  }
}
