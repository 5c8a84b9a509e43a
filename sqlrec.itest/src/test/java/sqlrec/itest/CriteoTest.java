package sqlrec.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sqlrec.itest.Shell.Outcome;

@Tag("heavy")
@Timeout(600)
class CriteoTest {
  private static final Path RUN = Installation.HOME.resolve("examples/criteo/run");
  private static final Pattern QUALITY =
      Pattern.compile("held_out,auc,log_loss,baseline_log_loss\n2000,(.+),(.+),(.+)");

  @TempDir Path folder;

  @Test
  void itLearnsThePlantedSignalAndServesItUnderLoad() throws Exception {
    Outcome outcome =
        Shell.in(folder)
            .with("MODEL_PYTHON", Clicks.python().toString())
            .run(RUN, "--rows", "10000", "--seconds", "3");

    assertThat(outcome.exitCode()).as(outcome.out() + outcome.err()).isZero();
    MatchResult quality = QUALITY.matcher(outcome.out()).results().findFirst().orElseThrow();
    assertThat(Double.valueOf(quality.group(1))).isBetween(0.65, 0.85);
    assertThat(Double.valueOf(quality.group(2))).isLessThan(Double.valueOf(quality.group(3)));
    assertThat(outcome.out())
        .contains("generated data", "{\"data\":[{\"ad_id\":")
        .containsPattern("[1-9]\\d* requests, 0 failed");
  }

  @Test
  void aBadRowIsNamedBeforeAnyTraining() throws Exception {
    Shell shell = Shell.in(folder);
    String empty = "\t".repeat(38) + "\n";
    shell.write("Ada's day.txt", "1\t5" + empty + "0\tmany" + empty);

    Outcome outcome = shell.run(RUN, "Ada's day.txt");

    assertThat(outcome.err()).contains("Ada's day.txt, line 2", "`i1`", "many");
    assertThat(outcome.out()).doesNotContain("Training");
    assertThat(outcome.exitCode()).isOne();
  }

  @Test
  void aRowWithNoLabelIsRefused() throws Exception {
    Shell shell = Shell.in(folder);
    shell.write("day.txt", "\t5" + "\t".repeat(38) + "\n");

    Outcome outcome = shell.run(RUN, "day.txt");

    assertThat(outcome.err()).contains("must be 0 or 1, and in 1 row(s)");
    assertThat(outcome.exitCode()).isOne();
  }
}
